# The prelude is compiled in as strings.
file(READ cuda/prelude.cuh basics)
file(READ cuda/tensor_cores.cuh tensor_cores)
file(CONFIGURE OUTPUT prelude.inc CONTENT "R\"prelude(@basics@)prelude\", R\"prelude(@tensor_cores@)prelude\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cuda/prelude.cuh cuda/tensor_cores.cuh)

tegula_add_layer(tegula_codegen)
target_include_directories(tegula_codegen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tegula_codegen PUBLIC tegula_dsl)
