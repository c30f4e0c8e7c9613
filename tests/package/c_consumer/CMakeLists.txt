cmake_minimum_required(VERSION 3.22)
project(c_consumer LANGUAGES C)

find_package(tegula ${wanted} REQUIRED)
add_executable(c_consumer main.c)
target_link_libraries(c_consumer PRIVATE tegula::tegula)
