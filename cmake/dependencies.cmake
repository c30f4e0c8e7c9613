# The library's dependencies, which all come from the system. CUDA is not one: it is opened at run time.

# What code that sees the library's private headers needs.
add_library(tegula_internals INTERFACE)
target_include_directories(tegula_internals INTERFACE ${PROJECT_SOURCE_DIR})

# Adds a library that is only headers. A parent project's own copy is used, and its later searches are left free.
function(tegula_use_headers target package)
  if(NOT TARGET ${target})
    set(chosen "$CACHE{${package}_DIR}")
    find_package(${package} ${ARGN} REQUIRED CONFIG)
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT chosen)
      unset(${package}_DIR CACHE)
    endif()
  endif()
  target_include_directories(tegula_internals SYSTEM INTERFACE $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/llvm.cmake)
find_package(Threads REQUIRED)
tegula_use_headers(fmt::fmt-header-only fmt 8)
tegula_use_headers(nlohmann_json::nlohmann_json nlohmann_json 3.10)
tegula_use_headers(dlpack::dlpack dlpack)
