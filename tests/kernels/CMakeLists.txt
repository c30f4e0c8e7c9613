# Hard inputs, and the right results for them. Some are large, so these files are optimised.
set(inputs bytes.cpp flood_fill.cpp images.cpp)
set_source_files_properties(${inputs} PROPERTIES COMPILE_OPTIONS -O2)
add_library(tegula_kernel_inputs STATIC ${inputs})
target_link_libraries(tegula_kernel_inputs PUBLIC tegula_test_support)

tegula_add_device_test(kernels
  components_test.cpp configs_test.cpp histogram_test.cpp masks_test.cpp plain_examples_test.cpp)
target_link_libraries(kernels_test PRIVATE tegula_kernel_inputs)
# Users' debug mode applies to these kernels too.
tegula_register_device_test(kernels.debug kernels_test interpreter --gtest_filter=*OddSides*:*CountsAnyLength)
set_property(TEST kernels.debug.interpreter APPEND PROPERTY ENVIRONMENT TEGULA_DEBUG=1)

tegula_add_device_test(dot_kernels references.cpp rzlinear_test.cpp rzlinear_errors_test.cpp sol_attention_test.cpp
  BACKENDS interpreter gpu)
set_source_files_properties(references.cpp PROPERTIES COMPILE_OPTIONS -O2)

# The real NVRTC takes a second or two for each of these kernels. So it sees every config once, with the sizes that the
# config is meant for, and one ragged layer. The emulator keeps the other tests' sources to itself.
set(configs *AlignedSizes/tf32:*AlignedSizes/bf16:SolAttention.EveryConfigServesFp32)
set(for_nvrtc ${configs}:*AlignedSizes/fp32:*RaggedSizes/fp16:SolAttention.EveryConfigServesBf16)
tegula_register_device_test(dot_kernels.configs dot_kernels_test emulator --gtest_filter=${for_nvrtc})
tegula_register_test(dot_kernels.emulator dot_kernels_test --backend=emulator --gtest_filter=-${for_nvrtc})
set_tests_properties(dot_kernels.emulator PROPERTIES LABELS emulator)

# The path of GPUs without wgmma.
tegula_register_device_test(dot_kernels.mma dot_kernels_test emulator --gtest_filter=${configs})
tegula_register_device_test(dot_kernels.mma dot_kernels_test gpu)
set_property(TEST dot_kernels.mma.emulator dot_kernels.mma.gpu APPEND PROPERTY ENVIRONMENT TEGULA_DOT=mma)
