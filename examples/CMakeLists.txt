# Each example is also a test, of what it prints. Any further arguments are its own.
function(tegula_add_example name expected)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE tegula::tegula)
  add_test(NAME example.${name} COMMAND ${name} ${ARGN})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}" ENVIRONMENT TEGULA_CACHE_MB=0)
endfunction()

tegula_add_example(row_sums "sums: 499500 1499500 2499500\n")
tegula_add_example(softmax "eighths: 1 2 5 2 2 4\n")
tegula_add_example(load_softmax "eighths: 1 2 5 2 2 4\n" ${CMAKE_CURRENT_SOURCE_DIR}/load_softmax.py)
tegula_add_example(label_mask "330044\n003014\n100040\n")
tegula_add_example(plain_histogram "^a5 b2 c1 d1 r2 \n")
tegula_add_example(plain_components "^1 1 0 0 5 5 \n0 0 1 0 11 5 \n13 0 0 0 5 0 \n")
tegula_add_example(matmul "wrong elements: 0\n")
tegula_add_example(attention "^right, ")

add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE tegula::tegula)
add_test(NAME example.from_c COMMAND from_c)
set_tests_properties(example.from_c PROPERTIES PASS_REGULAR_EXPRESSION "scaled: 2.5 5 7.5\n"
  ENVIRONMENT TEGULA_CACHE_MB=0)

find_package(CUDAToolkit 12 QUIET)
if(TARGET CUDA::cudart_static)
  tegula_add_example(cuda_graph "^wrong elements: 0\n")
  target_link_libraries(cuda_graph PRIVATE CUDA::cudart_static)
  set_tests_properties(example.cuda_graph PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "the CUDA driver")
endif()

# Its test is tests/tools/mpi_test.cpp.
find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  add_executable(mpi_histogram mpi_histogram.cpp)
  target_link_libraries(mpi_histogram PRIVATE tegula::tegula MPI::MPI_C)
  target_compile_definitions(mpi_histogram PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)  # the C interface is enough
endif()
