cmake_minimum_required(VERSION 3.25)

file(STRINGS VERSION curium_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)
project(Curium VERSION ${curium_version} LANGUAGES C CXX)

option(CURIUM_CUDA "Build the CUDA back end, if the CUDA 13 toolkit is found" ON)
option(CURIUM_TESTS "Build the tests" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/CompileOptions.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(libcore)
add_subdirectory(capi)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
if(CURIUM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
