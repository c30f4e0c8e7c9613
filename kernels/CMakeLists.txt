# Written against the public headers alone, as a user's kernels are.
tegula_add_outer_layer(tegula_kernels)
target_link_libraries(tegula_kernels PUBLIC tegula_runtime)
