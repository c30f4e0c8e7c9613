find_package(nlohmann_json 3.10 REQUIRED)

add_library(tegula_recorded_case STATIC recorded_case.cpp)
target_link_libraries(tegula_recorded_case PUBLIC tegula_formats tegula_test_support PRIVATE nlohmann_json::nlohmann_json)

tegula_add_device_test(cases cases_test.cpp)
target_link_libraries(cases_test PRIVATE tegula_recorded_case)
target_compile_definitions(cases_test PRIVATE TEGULA_CASES="${CMAKE_CURRENT_SOURCE_DIR}")

foreach(backend IN ITEMS interpreter emulator gpu)
  tegula_register_device_test(cases.breadth cases_test ${backend})
  set_property(TEST cases.breadth.${backend} APPEND PROPERTY ENVIRONMENT TEGULA_CASES=${CMAKE_CURRENT_SOURCE_DIR}/breadth)
endforeach()
