# Adds to TARGET the definitions of prebuilt_images() and prebuilt_compiler_version(): the generic kernels, compiled
# from the headers in ARGN for each of nvcc's real architectures.
function(curium_prebuild_kernels target root)
  if(CMAKE_CROSSCOMPILING)
    find_program(CURIUM_PREBUILD curium_prebuild REQUIRED DOC "The program of that name, from a build for this machine")
    add_executable(curium_prebuild IMPORTED)
    set_target_properties(curium_prebuild PROPERTIES IMPORTED_LOCATION ${CURIUM_PREBUILD})
  else()
    find_library(CURIUM_NVRTC NAMES nvrtc libnvrtc.so.13 HINTS "${CURIUM_CUDA_INCLUDE_DIR}/.." PATH_SUFFIXES lib64 lib REQUIRED)
    add_executable(curium_prebuild ${PROJECT_SOURCE_DIR}/tools/prebuild.cpp ${root}/backend/cuda/generic/prebuilt.cpp
                   ${root}/support/message.cpp)
    target_include_directories(curium_prebuild PRIVATE ${root}/../include)
    target_link_libraries(curium_prebuild PRIVATE curium_internal ${CURIUM_NVRTC})
    target_compile_options(curium_prebuild PRIVATE -O0)
    if(CURIUM_TOOLCHAIN) # its libstdc++ may be newer than this machine's
      target_link_options(curium_prebuild PRIVATE -static-libstdc++)
    endif()
  endif()

  file(STRINGS "${CURIUM_CUDA_INCLUDE_DIR}/cuda.h" version REGEX "^#define CUDA_VERSION ")
  string(REGEX REPLACE ".* ([0-9]+)0([0-9])0$" "\\1.\\2" version "${version}")
  set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  list(FILTER architectures INCLUDE REGEX "^[0-9]+(-real)?$")
  list(TRANSFORM architectures REPLACE "-real" "")
  foreach(architecture IN LISTS architectures)
    foreach(module interpreter algorithms)
      set(name ${module}_${architecture})
      set(cubin ${CMAKE_CURRENT_BINARY_DIR}/${name}.cubin)
      add_custom_command(OUTPUT ${cubin} COMMAND curium_prebuild ${module} ${architecture} ${root} ${cubin}
                         DEPENDS curium_prebuild ${ARGN} COMMENT "Compiling the GPU's ${module} for sm_${architecture}")
      list(APPEND cubins ${cubin})
      string(APPEND images "CURIUM_IMAGE(${name}, \"${cubin}\")\n")
      string(APPEND entries "      {\"${module}\", ${architecture}, curium_${name}},\n")
    endforeach()
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/prebuilt_images.cpp)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/prebuilt_images.cpp.in" ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${cubins}" SKIP_UNITY_BUILD_INCLUSION ON
                              SKIP_PRECOMPILE_HEADERS ON)
endfunction()
