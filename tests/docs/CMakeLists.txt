# The manual's blocks of code are extracted as the tests are built, and these sources include them.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(sources reference.c reference_test.cpp tutorial_test.cpp)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)

add_custom_command(OUTPUT blocks.stamp VERBATIM
  COMMAND ${CMAKE_COMMAND} "-Dpages=${pages}" "-Dsources=${sources}" -Doutput=${blocks}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
  COMMAND ${CMAKE_COMMAND} -E touch blocks.stamp
  DEPENDS extract.cmake ${pages} ${sources})
set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/blocks.stamp)

# The linter sees the commands of a tree that is not built, in which there are no blocks.
add_library(tegula_docs_code OBJECT ${sources})
set_target_properties(tegula_docs_code PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(tegula_docs_code PRIVATE ${blocks})
target_link_libraries(tegula_docs_code PUBLIC tegula_sandbox)
target_compile_definitions(tegula_docs_code PUBLIC
  TEGULA_SOURCE="${PROJECT_SOURCE_DIR}" TEGULA_BUILD="${PROJECT_BINARY_DIR}" TEGULA_BLOCKS="${blocks}"
  TEGULA_COMPILER="${CMAKE_CXX_COMPILER} ${CMAKE_CXX_FLAGS}")

tegula_add_test(docs pages_test.cpp)
target_link_libraries(docs_test PRIVATE tegula_docs_code)
add_dependencies(docs_test tegula_shared)
