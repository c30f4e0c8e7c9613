# Ports kernels as the tests are built. Those of a file that has some which C++ cannot express are named one by one.
set(cases ${PROJECT_SOURCE_DIR}/tests/cases)
file(GLOB sources CONFIGURE_DEPENDS ${cases}/kernels/*.py ${CMAKE_CURRENT_SOURCE_DIR}/kernels/*.py)
foreach(source IN ITEMS
    device_library.py host.py models.py numbers_.py packages.py products.py saved_as_latin1.py saved_on_windows.py
    windows.py
    compile_time.py:annotated compile_time.py:globals_ compile_time.py:ones compile_time.py:tuple_forms
    flow.py:binary_search flow.py:early_returns flow.py:helpers flow.py:loop_bound_changes flow.py:reassigned
    flow.py:static_returns flow.py:whiles moves.py:combining
    tuning.py:asserted tuning.py:hooked tuning.py:no_configs tuning.py:own_decorators tuning.py:partials tuning.py:reset)
  list(APPEND sources ${cases}/breadth/kernels/${source})
endforeach()
set(example ${PROJECT_SOURCE_DIR}/examples/rms_norm.py)
list(APPEND sources ${example})
file(GLOB_RECURSE python CONFIGURE_DEPENDS ${cases}/*.py ${CMAKE_CURRENT_SOURCE_DIR}/*.py ${example})

add_custom_command(OUTPUT ported.cpp VERBATIM
  COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:tegula_program> "-Dsources=${sources}" -Doutput=ported.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/port.cmake
  DEPENDS tegula_program port.cmake ${python})
# The linter sees the commands of a tree that is not built, in which there is no such file.
add_library(tegula_ported OBJECT ported.cpp)
set_target_properties(tegula_ported PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(tegula_ported PRIVATE tegula_test_support)
target_compile_options(tegula_ported PRIVATE -Wshadow)

tegula_add_test(porting command_test.cpp results_test.cpp)
target_link_libraries(porting_test PRIVATE tegula_ported tegula_recorded_case tegula_sandbox)
target_compile_definitions(porting_test PRIVATE TEGULA_TESTS="${PROJECT_SOURCE_DIR}/tests")
