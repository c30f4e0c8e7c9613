# Tegula's side of the benchmark, which run.py loads.
add_library(tegula_bench MODULE loaded.cpp module.cpp)
target_include_directories(tegula_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tegula_bench PRIVATE tegula_layers)
# It shares a process with PyTorch and Triton, which have their own fmt and LLVM.
target_link_options(tegula_bench PRIVATE LINKER:--exclude-libs,ALL)

# Two programs, which need no Python. They link the shared library, as a user's would.
add_executable(launch_cost launch_cost.cpp)
target_link_libraries(launch_cost PRIVATE tegula::tegula ${CMAKE_DL_LIBS})

file(READ triton_kernels.py triton_source)
file(CONFIGURE OUTPUT triton_kernels.inc CONTENT [[R"python(@triton_source@)python"]] @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS triton_kernels.py)
add_executable(startup startup.cpp startup_child.cpp)
target_include_directories(startup PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(startup PRIVATE tegula::tegula ${CMAKE_DL_LIBS})

# Each checks its own results, so a short run on the emulator is a test.
add_test(NAME bench.launch_cost COMMAND launch_cost --rounds 2 --batch 2)
add_test(NAME bench.startup COMMAND startup --runs 1 --size 16)
set(emulator $<TARGET_FILE:tegula_emulator>)
set_tests_properties(bench.launch_cost bench.startup PROPERTIES
  LABELS emulator ENVIRONMENT "TEGULA_CUDA_DRIVER=${emulator};TEGULA_NVRTC=${emulator}")
