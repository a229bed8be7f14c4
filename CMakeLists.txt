cmake_minimum_required(VERSION 4.4)
project(
  buildstats
  VERSION 0.3.0
  DESCRIPTION "Pass times, check counters and exact sizes from GCC and Clang builds"
  LANGUAGES C CXX)

include(cmake/Settings.cmake)
include(cmake/Layers.cmake)
include(cmake/PortableModules.cmake)
include(cmake/Libraries.cmake)
include(cmake/Compilers.cmake)

add_subdirectory(common)
add_subdirectory(preload)
add_subdirectory(cli)
add_subdirectory(web)
include(cmake/AdapterKit.cmake)
add_subdirectory(gcc-plugin)
add_subdirectory(clang-plugin)
add_subdirectory(tools)

include(cmake/Package.cmake)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
