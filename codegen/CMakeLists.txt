# The prelude is compiled in as strings.
set(prelude "")
foreach(part threads memory conversions arithmetic system tensor_cores copiers)
  set(part cuda/prelude/${part}.cuh)
  file(READ ${part} text)
  string(APPEND prelude "R\"prelude(${text})prelude\",")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
endforeach()
file(CONFIGURE OUTPUT prelude.inc CONTENT "@prelude@" @ONLY)

tegula_add_layer(tegula_codegen)
target_include_directories(tegula_codegen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tegula_codegen PUBLIC tegula_dsl)
