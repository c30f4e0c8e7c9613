tegula_add_device_test(interchange dlpack_test.cpp c_test.cpp c_kernels.c c_launches.c
  ${PROJECT_SOURCE_DIR}/runtime/out_of_memory.cpp)  # nothing refers to it, so only the shared library has it
set_target_properties(interchange_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(interchange_test PRIVATE $<$<COMPILE_LANGUAGE:C>:-pedantic-errors>)
target_compile_definitions(interchange_test PRIVATE TEGULA_RELEASE="${PROJECT_VERSION}")
