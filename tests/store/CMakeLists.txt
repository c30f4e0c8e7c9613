tegula_add_test(store bundles_test.cpp cache_test.cpp format_test.cpp)
