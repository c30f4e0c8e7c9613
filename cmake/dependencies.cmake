# The library's dependencies, which all come from the system. CUDA is not one: it is opened at run time.

find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)

# Debian and Ubuntu keep each LLVM under its own prefix.
file(GLOB llvm_prefixes /usr/lib/llvm-*)
find_package(LLVM REQUIRED CONFIG HINTS ${llvm_prefixes})
if(LLVM_VERSION_MAJOR LESS 14)
  message(FATAL_ERROR "Tegula needs LLVM 14 or later, and found ${LLVM_PACKAGE_VERSION}. Set LLVM_DIR.")
endif()

# What code that sees the library's private headers needs.
add_library(tegula_internals INTERFACE)
target_include_directories(tegula_internals INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(tegula_internals SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(tegula_internals INTERFACE LLVMSupport)
target_link_options(tegula_internals INTERFACE LINKER:--exclude-libs,libLLVMSupport.a:libLLVMDemangle.a)
