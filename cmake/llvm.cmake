# LLVM's ADT and Support, linked statically and hidden. LLVM's own CMake package is not used: it would add targets and
# cache variables to a parent project, choose the parent's LLVM for it, and bring in Z3, zlib and terminfo.

set(TEGULA_LLVM_ROOT "" CACHE PATH "The prefix of the LLVM that Tegula uses, if it is not found by itself")

# Distributions keep each version under its own prefix.
file(GLOB llvm_prefixes /usr/lib*/llvm-* /usr/lib*/llvm[0-9]* /usr/lib*/llvm/[0-9]*)
list(FILTER llvm_prefixes EXCLUDE REGEX "[^0-9.]([0-9]|1[0-3])(\\.[0-9]+)?$")
if(LLVM_DIR AND PROJECT_IS_TOP_LEVEL)
  list(PREPEND llvm_prefixes ${LLVM_DIR}/../../..)
elseif(LLVM_DIR)
  list(APPEND llvm_prefixes ${LLVM_DIR}/../../..)
endif()

find_library(tegula_llvm_support libLLVMSupport.a
  HINTS ${TEGULA_LLVM_ROOT} ${llvm_prefixes} PATH_SUFFIXES lib lib64 NO_CACHE)
set(llvm_major 0)
if(tegula_llvm_support)
  file(REAL_PATH ${tegula_llvm_support} tegula_llvm_support)
  cmake_path(GET tegula_llvm_support PARENT_PATH llvm_libraries)
  cmake_path(REPLACE_FILENAME llvm_libraries include OUTPUT_VARIABLE llvm_headers)
  if(EXISTS ${llvm_headers}/llvm/Config/llvm-config.h)
    file(STRINGS ${llvm_headers}/llvm/Config/llvm-config.h llvm_major REGEX "define LLVM_VERSION_MAJOR")
    string(REGEX MATCH "[0-9]+" llvm_major "${llvm_major}")
  endif()
endif()
if(llvm_major LESS 14)
  message(FATAL_ERROR "Tegula needs the headers and libLLVMSupport.a of LLVM 14 or later (Debian's llvm-dev). "
    "If they are installed, set TEGULA_LLVM_ROOT to their prefix.")
endif()

add_library(tegula_no_terminal STATIC ${CMAKE_CURRENT_LIST_DIR}/no_terminal.cpp)
set_target_properties(tegula_no_terminal PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(tegula::llvm STATIC IMPORTED)
set_target_properties(tegula::llvm PROPERTIES IMPORTED_LOCATION ${tegula_llvm_support})
target_link_libraries(tegula::llvm INTERFACE ${llvm_libraries}/libLLVMDemangle.a tegula_no_terminal ${CMAKE_DL_LIBS})

target_include_directories(tegula_internals SYSTEM INTERFACE ${llvm_headers})
target_link_libraries(tegula_internals INTERFACE tegula::llvm)
target_link_options(tegula_internals INTERFACE LINKER:--exclude-libs,libLLVMSupport.a:libLLVMDemangle.a)
