find_package(ZLIB REQUIRED)

tegula_add_test(tools
  attention_test.cpp
  emit_test.cpp
  explain_test.cpp
  files_test.cpp
  histogram_test.cpp
  label_test.cpp
  npy_test.cpp
  png_test.cpp
  program_test.cpp
  run_test.cpp
  rzlinear_test.cpp
  safetensors_test.cpp
  samples.cpp
  sandbox.cpp)
target_link_libraries(tools_test PRIVATE tegula_formats ZLIB::ZLIB)
target_compile_definitions(tools_test PRIVATE TEGULA_PROGRAM="$<TARGET_FILE:tegula_program>")
add_dependencies(tools_test tegula_program)

# The program inherits the back end, so these also run its copies, workspaces and timing on a GPU.
foreach(backend emulator gpu)
  tegula_register_test(tools.${backend} tools_test --backend=${backend} --gtest_filter=Program.*:*Command.Writes*:Label.Writes*)
  set_tests_properties(tools.${backend} PROPERTIES LABELS ${backend})
endforeach()
