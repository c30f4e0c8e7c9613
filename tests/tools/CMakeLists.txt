find_package(ZLIB REQUIRED)

add_library(tegula_sandbox STATIC sandbox.cpp terminal.cpp)
target_link_libraries(tegula_sandbox PUBLIC tegula_formats tegula_test_support)
target_compile_definitions(tegula_sandbox PRIVATE TEGULA_PROGRAM="$<TARGET_FILE:tegula_program>")
add_dependencies(tegula_sandbox tegula_program)

tegula_add_test(tools
  attention_test.cpp
  check_bodies_test.cpp
  check_test.cpp
  emit_test.cpp
  explain_test.cpp
  files_test.cpp
  histogram_test.cpp
  label_test.cpp
  limits_test.cpp
  npy_test.cpp
  png_test.cpp
  program_test.cpp
  record_test.cpp
  replay_test.cpp
  run_test.cpp
  rzlinear_test.cpp
  safetensors_test.cpp
  samples.cpp
  shipping_test.cpp)
target_link_libraries(tools_test PRIVATE tegula_sandbox ZLIB::ZLIB)
set_source_files_properties(record_test.cpp replay_test.cpp PROPERTIES
  COMPILE_DEFINITIONS TEGULA_SOURCE="${PROJECT_SOURCE_DIR}")

# The program inherits the back end, so these also run its copies, workspaces and timing on a GPU.
foreach(backend emulator gpu)
  tegula_register_test(tools.${backend} tools_test --backend=${backend} --gtest_filter=Program.*:Replay.*:Record.*:Shipping*:*Command.Writes*:Label.Writes*)
  set_tests_properties(tools.${backend} PROPERTIES LABELS ${backend})
endforeach()

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  tegula_add_device_test(mpi mpi_test.cpp)
  target_link_libraries(mpi_test PRIVATE tegula_sandbox)
  target_compile_definitions(mpi_test PRIVATE
    TEGULA_MPIEXEC="${MPIEXEC_EXECUTABLE}" TEGULA_MPI_HISTOGRAM="$<TARGET_FILE:mpi_histogram>")
  add_dependencies(mpi_test mpi_histogram)
  # Open MPI leaks, in modules that it has closed before they could be named in a suppression.
  set_property(TEST mpi.interpreter mpi.emulator mpi.gpu APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endif()
