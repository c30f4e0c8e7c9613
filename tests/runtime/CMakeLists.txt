tegula_add_device_test(runtime allocation_test.cpp arguments_test.cpp arrays_test.cpp first_launch_test.cpp memory_test.cpp
  tuning_test.cpp)
tegula_add_device_test(driver driver_test.cpp tuner_test.cpp BACKENDS emulator)
tegula_add_test(interpreter interpreter_test.cpp)

# These compile the same kernels as other tests do, so the real NVRTC need not see their sources.
tegula_add_device_test(threads threads_test.cpp BACKENDS interpreter gpu)
tegula_add_test_program(gpus gpus_test.cpp)
foreach(name IN ITEMS threads gpus)
  tegula_register_test(${name}.emulator ${name}_test --backend=emulator)
  set_tests_properties(${name}.emulator PROPERTIES LABELS emulator)
endforeach()

find_package(CUDAToolkit 12 QUIET)
if(TARGET CUDA::cudart_static)
  tegula_add_device_test(cudart cudart_test.cpp BACKENDS gpu)
  target_link_libraries(cudart_test PRIVATE CUDA::cudart_static)
endif()
