find_package(GTest REQUIRED CONFIG)

# The emulator saves here each CUDA source that the tests compile, and the real NVRTC then compiles them too.
set(emitted_sources ${CMAKE_CURRENT_BINARY_DIR}/emitted_sources)
add_test(NAME clear_emitted_sources COMMAND ${CMAKE_COMMAND} -E rm -rf ${emitted_sources})
set_tests_properties(clear_emitted_sources PROPERTIES FIXTURES_SETUP no_emitted_sources)

# Builds tests/bin/<name>_test, a GoogleTest program.
function(tegula_add_test_program name)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE tegula_test_support)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

function(tegula_register_test test program)
  add_test(NAME ${test} COMMAND ${program} ${ARGN})
  set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

# tegula_add_test(name sources...): tests that need no device. The CPU is their default one.
function(tegula_add_test name)
  tegula_add_test_program(${name} ${ARGN})
  tegula_register_test(${name} ${name}_test)
endfunction()

# Runs a program, with any further arguments, as the test name.backend.
function(tegula_register_device_test name program backend)
  tegula_register_test(${name}.${backend} ${program} --backend=${backend} ${ARGN})
  set_tests_properties(${name}.${backend} PROPERTIES LABELS ${backend})
  if(backend STREQUAL "emulator")
    set_tests_properties(${name}.emulator PROPERTIES
      ENVIRONMENT TEGULA_EMULATOR_SOURCES=${emitted_sources}
      FIXTURES_REQUIRED no_emitted_sources
      FIXTURES_SETUP emitted_sources)
  endif()
endfunction()

# tegula_add_device_test(name sources... [BACKENDS backends...]): one program that runs as name.interpreter,
# name.emulator and name.gpu, or on the back ends listed.
function(tegula_add_device_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" BACKENDS)
  if(NOT arg_BACKENDS)
    set(arg_BACKENDS interpreter emulator gpu)
  endif()
  tegula_add_test_program(${name} ${arg_UNPARSED_ARGUMENTS})
  foreach(backend IN LISTS arg_BACKENDS)
    tegula_register_device_test(${name} ${name}_test ${backend})
  endforeach()
endfunction()

add_subdirectory(support)
add_subdirectory(emulator)
add_subdirectory(dsl)
add_subdirectory(codegen)
add_subdirectory(random)
add_subdirectory(runtime)
add_subdirectory(store)
add_subdirectory(kernels)
add_subdirectory(interchange)
add_subdirectory(tools)
add_subdirectory(cases)
add_subdirectory(porting)
add_subdirectory(docs)
add_subdirectory(compatibility)
add_subdirectory(package)

tegula_register_test(scripts.check_order bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_order_test.sh)
