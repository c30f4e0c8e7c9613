# One library stands in for both the CUDA driver and NVRTC.
add_library(tegula_emulator MODULE
  capture.cpp compiler.cpp control.cpp copiers.cpp descriptor.cpp driver.cpp driver_kernels.cpp entry_points.cpp
  fiber.cpp global_memory.cpp launch.cpp numbers.cpp nvrtc.cpp products.cpp program.cpp shared_memory.cpp state.cpp
  tensor_cores.cpp tensor_map.cpp)
set_target_properties(tegula_emulator PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(tegula_emulator PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tegula_emulator PRIVATE tegula_runtime tegula_internals Threads::Threads ${CMAKE_DL_LIBS})
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_options(tegula_emulator PRIVATE -fno-sanitize=thread,address)  # They cannot follow fibers.
endif()
set_property(SOURCE compiler.cpp PROPERTY COMPILE_DEFINITIONS
  TEGULA_HOST_COMPILER="${CMAKE_CXX_COMPILER}"
  TEGULA_STAND_IN_PRELUDE="${CMAKE_CURRENT_SOURCE_DIR}/device"
  TEGULA_EMULATOR_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")

tegula_add_test(emulator
  copiers_test.cpp driver_test.cpp execution_test.cpp hand_written.cpp in_flight_test.cpp tensor_cores_test.cpp)

tegula_add_test(real_nvrtc real_nvrtc_test.cpp)
target_compile_definitions(real_nvrtc_test PRIVATE TEGULA_EMITTED_SOURCES="${emitted_sources}")
set_tests_properties(real_nvrtc PROPERTIES FIXTURES_REQUIRED emitted_sources PROCESSORS 2)
