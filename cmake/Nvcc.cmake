# nvcc compiles CUB's radix sort ahead of time, and Prebuild.cmake the generic kernels, for the same cards.

# Code for sm_80 also runs on sm_86 and sm_89, and that for sm_100 on sm_103.
# For other cards the driver compiles sm_90's PTX.
set(CURIUM_CUDA_ARCHITECTURES "" CACHE STRING "What nvcc compiles for, as CUDA_ARCHITECTURES; if empty, every card")
if(CURIUM_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES ${CURIUM_CUDA_ARCHITECTURES})
else()
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 100-real 120-real)
endif()

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
if(NOT DEFINED CMAKE_CUDA_COMPILER_LAUNCHER)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# CUB needs the CUDA runtime, and a toolkit has that for its own processor alone.
if(NOT CMAKE_CROSSCOMPILING)
  enable_language(CUDA)
  set(CURIUM_HAS_CUB ON)
endif()
