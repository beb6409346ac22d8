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
