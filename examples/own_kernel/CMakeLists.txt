# A C++ class that launches its own kernel on a curium::Array.
#
#   cmake -S examples/own_kernel -B build/own_kernel && cmake --build build/own_kernel && build/own_kernel/own_kernel
cmake_minimum_required(VERSION 3.25)
project(OwnKernel LANGUAGES CXX CUDA)

if(NOT TARGET curium::core)
  add_subdirectory(../.. curium EXCLUDE_FROM_ALL)
endif()

add_executable(own_kernel main.cpp moving_average.cpp average_kernel.cu)
target_link_libraries(own_kernel PRIVATE curium::core)
