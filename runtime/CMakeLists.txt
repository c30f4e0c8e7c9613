tegula_add_layer(tegula_runtime)
target_link_libraries(tegula_runtime PUBLIC tegula_codegen PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
