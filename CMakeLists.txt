cmake_minimum_required(VERSION 3.22)
project(tegula LANGUAGES CXX)
set(PROJECT_VERSION 0.1.0)  # project(VERSION) would also give it to a parent project that has none

option(TEGULA_BUILD_TOOLS "Build the tegula program" ${PROJECT_IS_TOP_LEVEL})
option(TEGULA_BUILD_TESTS "Build the tests, the examples and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(TEGULA_BUILD_FUZZERS "Link tests/fuzz with libFuzzer, as the fuzz preset does" OFF)
option(TEGULA_INSTALL "Add Tegula's install rules" ${PROJECT_IS_TOP_LEVEL})
option(TEGULA_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)

# Each layer knows only those before it.
tegula_add_library(dsl codegen runtime kernels c)

if(TEGULA_BUILD_TOOLS OR TEGULA_BUILD_TESTS OR TEGULA_BUILD_FUZZERS)
  add_subdirectory(tools)
endif()

if(TEGULA_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/packages.cmake)
  endif()
endif()

if(TEGULA_BUILD_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()

if(TEGULA_BUILD_TESTS OR TEGULA_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
