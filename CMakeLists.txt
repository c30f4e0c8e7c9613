cmake_minimum_required(VERSION 3.22)
project(tegula VERSION 0.1.0 LANGUAGES C CXX)  # C only because LLVM's package needs it

option(TEGULA_BUILD_TOOLS "Build the tegula program" ${PROJECT_IS_TOP_LEVEL})
option(TEGULA_BUILD_TESTS "Build the tests, the examples and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(TEGULA_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)

# Each of these knows only those before it.
add_subdirectory(dsl)
add_subdirectory(codegen)
add_subdirectory(runtime)
add_subdirectory(kernels)
add_library(tegula::tegula ALIAS tegula_kernels)

if(TEGULA_BUILD_TOOLS OR TEGULA_BUILD_TESTS)
  add_subdirectory(tools)
endif()

if(TEGULA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
