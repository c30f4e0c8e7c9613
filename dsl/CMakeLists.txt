# The reader's stand-ins for Python's modules are compiled in as text.
file(GLOB_RECURSE stand_ins RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/python/modules CONFIGURE_DEPENDS python/modules/*.py)
foreach(stand_in IN LISTS stand_ins)
  file(READ python/modules/${stand_in} text)
  string(APPEND entries "{\"${stand_in}\", R\"python(${text})python\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS python/modules/${stand_in})
endforeach()
file(CONFIGURE OUTPUT stand_ins.inc CONTENT "@entries@" @ONLY)

tegula_add_layer(tegula_dsl)
set_source_files_properties(python/evaluator/stand_ins.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
