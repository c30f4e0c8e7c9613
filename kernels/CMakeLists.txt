# Written against the public headers alone, as a user's kernels are.
add_library(tegula_kernels STATIC
  components.cpp configs.cpp histogram.cpp masks.cpp rzlinear.cpp rzlinear_problem.cpp sol_attention.cpp)
target_link_libraries(tegula_kernels PUBLIC tegula_runtime)
set_target_properties(tegula_kernels PROPERTIES CXX_VISIBILITY_PRESET hidden)
