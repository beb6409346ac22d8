# What keeps a first build short.

# Parsing the standard library would be most of a build. The target gets these headers, and any in ARGN, ready made.
function(curium_precompile target)
  set(headers algorithm array atomic bit charconv chrono cmath complex filesystem functional list map memory mutex numeric
              optional span string thread unordered_map variant vector fmt/core.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})

  # A file with options of its own cannot share them.
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_source_file_property(options "${source}" DIRECTORY ${folder} COMPILE_OPTIONS)
    if(options)
      set_source_files_properties("${source}" DIRECTORY ${folder} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

# Compiles each folder's sources as one unit, so that the templates which they share are instantiated once. Private names
# must therefore differ within a folder. -DCMAKE_UNITY_BUILD=OFF compiles each file alone.
function(curium_compile_by_folder target)
  if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
