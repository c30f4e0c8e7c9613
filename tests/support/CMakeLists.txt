add_library(tegula_test_support STATIC emulator_api.cpp errors.cpp main.cpp)
target_link_libraries(tegula_test_support
  PUBLIC tegula_layers tegula_internals GTest::gmock GTest::gtest
  PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(tegula_test_support PRIVATE TEGULA_EMULATOR_LIBRARY="$<TARGET_FILE:tegula_emulator>")
# Tests spend their time in the library, so optimising them would only slow the build.
target_compile_options(tegula_test_support PUBLIC -O0 $<$<NOT:$<CONFIG:Debug>>:-g0>)
add_dependencies(tegula_test_support tegula_emulator)
