# A project that fetches Tegula, and checks that it is left as it was.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES ${languages})

if(own_llvm)
  find_package(LLVM REQUIRED CONFIG HINTS ${own_llvm})
  find_package(fmt REQUIRED)
endif()

# The cache's entries but Tegula's and FetchContent's own, and this folder's settings.
function(list_settings result)
  get_cmake_property(names CACHE_VARIABLES)
  list(FILTER names EXCLUDE REGEX "^(TEGULA|tegula|FETCHCONTENT|FIND_PACKAGE_MESSAGE)_|PTHREAD")
  foreach(name IN LISTS names ITEMS CMAKE_CXX_STANDARD CMAKE_CXX_FLAGS_RELEASE CMAKE_POSITION_INDEPENDENT_CODE)
    list(APPEND settings "${name}=${${name}}")
  endforeach()
  foreach(name IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_OPTIONS IMPORTED_TARGETS)
    get_directory_property(value ${name})
    list(APPEND settings "${name}=${value}")
  endforeach()
  set(${result} ${settings} PARENT_SCOPE)
endfunction()

find_package(Git REQUIRED)  # as FetchContent would
include(FetchContent)
FetchContent_Declare(tegula GIT_REPOSITORY ${url} GIT_TAG main)
list_settings(before)
FetchContent_MakeAvailable(tegula)
list_settings(after)

list(REMOVE_ITEM after ${before})
get_directory_property(targets DIRECTORY ${tegula_SOURCE_DIR} BUILDSYSTEM_TARGETS)
list(FILTER targets EXCLUDE REGEX "^tegula_")
if(TARGET tegula_program OR TARGET tegula_emulator OR targets)
  message(FATAL_ERROR "Tegula adds its program, its tests, or targets of other names: ${targets}")
endif()

if(languages STREQUAL "C")
  add_executable(c_consumer ../c_consumer/main.c)
  target_link_libraries(c_consumer PRIVATE tegula::tegula)
  return()  # Enabling C++ has rightly added to the cache.
endif()

if(after)
  message(FATAL_ERROR "Tegula has set ${after}")
endif()
add_executable(consumer ../consumer/main.cpp)
target_link_libraries(consumer PRIVATE tegula::tegula)

if(emulator)
  find_package(GTest REQUIRED CONFIG)
  set(tests ${tegula_SOURCE_DIR}/tests)
  add_executable(threads_test
    ${tests}/runtime/threads_test.cpp ${tests}/support/emulator_api.cpp ${tests}/support/errors.cpp ${tests}/support/main.cpp)
  target_include_directories(threads_test PRIVATE ${tegula_SOURCE_DIR})
  target_compile_definitions(threads_test PRIVATE TEGULA_EMULATOR_LIBRARY="${emulator}")
  target_link_libraries(threads_test PRIVATE tegula::tegula GTest::gtest ${CMAKE_DL_LIBS})
endif()
