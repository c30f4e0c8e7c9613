# The library is compiled once, as static layers, and can be linked in two ways:
#   tegula::tegula  libtegula.so, which shows only what the public headers declare. This is what users link.
#   tegula_layers   the layers themselves, for the program and the tests, which also see the private headers.

# A layer, from all the sources in its folder, that sees only the public headers, as a user's code does.
function(tegula_add_outer_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)  # but for what the public headers declare
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
endfunction()

# One that may also include private headers by their path from the root, and LLVM's and fmt's.
function(tegula_add_layer name)
  tegula_add_outer_layer(${name})
  target_link_libraries(${name} PRIVATE tegula_internals)
endfunction()

# Takes the layers' folders, in order. Each defines the target tegula_<folder>.
function(tegula_add_library)
  add_library(tegula_layers INTERFACE)
  add_library(tegula_shared SHARED)
  add_library(tegula::tegula ALIAS tegula_shared)
  set(archives "")
  foreach(folder IN LISTS ARGN)
    add_subdirectory(${folder})
    target_link_libraries(tegula_layers INTERFACE tegula_${folder})
    target_sources(tegula_shared PRIVATE $<TARGET_OBJECTS:tegula_${folder}>)
    list(APPEND archives $<TARGET_FILE:tegula_${folder}>)
  endforeach()

  set(exports ${PROJECT_BINARY_DIR}/exports.map)
  set(list_exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.cmake)
  add_custom_command(TARGET tegula_shared PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dnm=${CMAKE_NM} "-Darchives=${archives}" -Doutput=${exports} -P ${list_exports})

  string(REGEX MATCH "^[0-9]+" major ${PROJECT_VERSION})
  set_target_properties(tegula_shared PROPERTIES
    OUTPUT_NAME tegula EXPORT_NAME tegula VERSION ${PROJECT_VERSION} SOVERSION ${major}
    LINKER_LANGUAGE CXX LINK_DEPENDS ${list_exports})
  target_include_directories(tegula_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # A project in C alone has no C++ compiler to ask this of.
  target_compile_features(tegula_shared INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  target_link_libraries(tegula_shared PRIVATE tegula_layers)
  target_link_options(tegula_shared PRIVATE
    LINKER:--version-script=${exports}
    LINKER:--gc-sections
    LINKER:-Bsymbolic-functions  # its calls to itself need no look-up
    LINKER:-z,nodelete)  # its threads and kernels outlive a dlclose
  # clang leaves a sanitizer's own functions for the program to bring.
  if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_link_options(tegula_shared PRIVATE LINKER:--no-undefined)
  endif()
endfunction()
