# What the core's own sources, and the tests of its insides, compile with.
add_library(curium_internal INTERFACE)
target_include_directories(curium_internal INTERFACE src)
target_include_directories(curium_internal SYSTEM INTERFACE ${CURIUM_OPENCL_INCLUDE_DIR} ${CURIUM_JSON_INCLUDE_DIR}
                                                            ${CURIUM_ZIP_INCLUDE_DIR})
target_link_libraries(curium_internal INTERFACE fmt::fmt-header-only)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp src/*.cu)
if(CURIUM_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "/backend/no_cuda\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/backend/cuda/")
endif()

if(CURIUM_HAS_CUB)
  list(FILTER sources EXCLUDE REGEX "/backend/cuda/no_cub\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
endif()

if(CURIUM_HAS_CUDA AND CURIUM_CUDNN_INCLUDE_DIR)
  list(FILTER sources EXCLUDE REGEX "/backend/cuda/no_cudnn\\.cpp$")
  target_include_directories(curium_internal SYSTEM INTERFACE ${CURIUM_CUDNN_INCLUDE_DIR})
else()
  list(FILTER sources EXCLUDE REGEX "/backend/cuda/cudnn/")
endif()

add_library(curium_core STATIC ${sources})
add_library(curium::core ALIAS curium_core)
set_target_properties(curium_core PROPERTIES EXPORT_NAME core)
target_compile_features(curium_core PUBLIC cxx_std_20)
target_include_directories(curium_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(curium_core PRIVATE $<BUILD_INTERFACE:curium_internal> Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(src/support/version.cpp PROPERTIES COMPILE_DEFINITIONS CURIUM_VERSION="${PROJECT_VERSION}")

# errno and floating-point traps are never looked at, and would keep the loops from being vectorised.
file(GLOB cpu_loops CONFIGURE_DEPENDS src/backend/cpu/kernels/*.cpp)
set_source_files_properties(${cpu_loops} PROPERTIES COMPILE_OPTIONS "-fopenmp-simd;-fno-math-errno;-fno-trapping-math")

# These are instantiated for every type, and only need their short loops unrolled. The rest of -O3 would nearly double
# their compile time.
set_property(SOURCE src/backend/cpu/kernels/map_loops.cpp src/backend/cpu/kernels/reduce_loops.cpp
                    src/backend/cpu/algorithms/scan.cpp src/backend/cpu/algorithms/sort.cpp
             APPEND PROPERTY COMPILE_OPTIONS "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O2;-fpeel-loops>")

if(CURIUM_HAS_CUDA)
  include(${PROJECT_SOURCE_DIR}/cmake/EmbedHeaders.cmake)
  target_include_directories(curium_internal SYSTEM INTERFACE ${CURIUM_CUDA_INCLUDE_DIR} ${CURIUM_XXHASH_INCLUDE_DIR})
  file(GLOB_RECURSE device_headers CONFIGURE_DEPENDS src/scalar/* src/backend/cuda/kernels/*)
  curium_embed_headers(curium_core ${CMAKE_CURRENT_SOURCE_DIR}/src ${device_headers})
  include(${PROJECT_SOURCE_DIR}/cmake/Prebuild.cmake)
  curium_prebuild_kernels(curium_core ${CMAKE_CURRENT_SOURCE_DIR}/src ${device_headers})
endif()

curium_precompile(curium_core curium/array.hpp curium/elementwise.hpp curium/reductions.hpp)
curium_compile_by_folder(curium_core)

# The tests make allocations fail through the linker, which sees only calls between units.
set_source_files_properties(src/backend/cpu/runtime/host_pool.cpp src/backend/cuda/runtime/device_pool.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The JSON library is slow to compile, and alone this file seldom needs that.
set_source_files_properties(src/ops/io/safetensors_header.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
