# The same program as the Makefile builds.
cmake_minimum_required(VERSION 4.4)
project(shapes C CXX)

add_library(shapes_library STATIC shape.cpp checksum.c unused.c)
add_executable(shapes main.cpp)
target_link_libraries(shapes PRIVATE shapes_library)
