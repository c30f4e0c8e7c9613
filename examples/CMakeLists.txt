# Each example is also a test, of what it prints. Any further arguments are its own.
function(tegula_add_example name expected)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE tegula::tegula)
  add_test(NAME example.${name} COMMAND ${name} ${ARGN})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

tegula_add_example(row_sums "sums: 499500 1499500 2499500\n")
tegula_add_example(softmax "eighths: 1 2 5 2 2 4\n")
tegula_add_example(load_softmax "eighths: 1 2 5 2 2 4\n" ${CMAKE_CURRENT_SOURCE_DIR}/load_softmax.py)
tegula_add_example(label_mask "330044\n003014\n100040\n")
tegula_add_example(matmul "wrong elements: 0\n")
tegula_add_example(attention "^right, ")

add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE tegula::tegula)
add_test(NAME example.from_c COMMAND from_c)
set_tests_properties(example.from_c PROPERTIES PASS_REGULAR_EXPRESSION "scaled: 2.5 5 7.5\n"
  ENVIRONMENT TEGULA_CACHE_MB=0)
