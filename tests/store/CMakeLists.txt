tegula_add_test(store bundles_test.cpp cache_test.cpp draft_test.cpp format_test.cpp)
tegula_add_device_test(processes child.cpp processes_test.cpp BACKENDS emulator gpu)
