# Tegula's side of the benchmark, which run.py loads.
add_library(tegula_bench MODULE loaded.cpp module.cpp)
target_include_directories(tegula_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tegula_bench PRIVATE tegula_layers)
# It shares a process with PyTorch and Triton, which have their own fmt and LLVM.
target_link_options(tegula_bench PRIVATE LINKER:--exclude-libs,ALL)
