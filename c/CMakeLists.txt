# The C interface, written against the public headers alone.
tegula_add_outer_layer(tegula_c)
target_link_libraries(tegula_c PUBLIC tegula_kernels)
target_compile_definitions(tegula_c PRIVATE TEGULA_RELEASE="${PROJECT_VERSION}")
