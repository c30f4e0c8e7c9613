tegula_add_device_test(kernels components_test.cpp histogram_test.cpp)

tegula_add_device_test(dot_kernels references.cpp rzlinear_test.cpp rzlinear_errors_test.cpp sol_attention_test.cpp
  BACKENDS interpreter gpu)
set_source_files_properties(references.cpp PROPERTIES COMPILE_OPTIONS -O2)
