tegula_add_layer(tegula_runtime)
target_link_libraries(tegula_runtime PUBLIC tegula_codegen PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(tegula_runtime INTERFACE LINKER:--undefined=tegula_llvm_throws)  # see out_of_memory.cpp
