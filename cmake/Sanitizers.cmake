# Builds everything under clang's sanitizers. The presets `address` and `thread` set CURIUM_SANITIZE.
set(CURIUM_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")
if(NOT CURIUM_SANITIZE)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "CURIUM_SANITIZE needs clang, not ${CMAKE_CXX_COMPILER}; use the preset address or thread")
endif()

# Optimising would take longer than all the tests do, and reports need no more than line numbers.
set(sanitizer_options -fsanitize=${CURIUM_SANITIZE} -fno-sanitize-recover=all -O0 -gline-tables-only
                      -UNDEBUG -D_GLIBCXX_ASSERTIONS)
if(CURIUM_SANITIZE MATCHES "address")
  # What libFuzzer steers by.
  list(APPEND sanitizer_options "-fsanitize-coverage=inline-8bit-counters,pc-table")
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizer_options}>")
add_link_options(-fsanitize=${CURIUM_SANITIZE})

# Parsing the standard library would be most of such a build. The targets get these headers, and any in ARGN, ready made.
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
