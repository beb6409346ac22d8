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
