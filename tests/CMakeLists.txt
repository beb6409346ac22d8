find_package(GTest REQUIRED)

# ThreadSanitizer has nothing to find in a file of tests that starts no thread.
function(curium_keep_what_the_sanitizer_needs sources)
  if(NOT CURIUM_SANITIZE STREQUAL "thread")
    return()
  endif()
  foreach(source IN LISTS ${sources})
    file(STRINGS ${source} starts REGEX "on_threads|std::j?thread|std::async")
    if(source MATCHES "_test\\.cpp$" AND NOT starts)
      list(REMOVE_ITEM ${sources} ${source})
    endif()
  endforeach()
  return(PROPAGATE ${sources})
endfunction()

# The names of the C functions, for the test that each has a sample call.
file(GLOB_RECURSE c_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/capi/include/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${c_headers})
set(declared_functions "")
foreach(header IN LISTS c_headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nCURIUM_API[^(]+" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ \n](.+)" "\"\\1\",\n")
  string(APPEND declared_functions ${declarations})
endforeach()
file(CONFIGURE OUTPUT declared_functions.inc CONTENT "${declared_functions}")

# Sample calls of the C interface. Whatever uses them links that itself, in one of two ways.
file(GLOB_RECURSE call_sources CONFIGURE_DEPENDS calls/*.cpp)
add_library(curium_calls STATIC ${call_sources})
target_include_directories(curium_calls PUBLIC calls ${PROJECT_SOURCE_DIR}/capi/include
                           PRIVATE ${PROJECT_SOURCE_DIR}/capi/src)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
if(NOT CURIUM_HAS_CUDA)
  list(FILTER core_sources EXCLUDE REGEX "/core/backend/cuda/")
endif()
curium_keep_what_the_sanitizer_needs(core_sources)
add_executable(core_tests ${core_sources})
target_include_directories(core_tests PRIVATE core)
target_link_libraries(core_tests PRIVATE "$<FILTER:$<TARGET_OBJECTS:curium_capi>,INCLUDE,\\.o$>" curium_calls curium::core
                      curium_internal GTest::gmock_main)
add_dependencies(core_tests curium_capi)

# Calls of the allocators that core/runtime/allocation_faults.cpp names go there first.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS core/runtime/allocation_faults.cpp)
file(STRINGS core/runtime/allocation_faults.cpp allocators REGEX "^CURIUM_WRAP")
list(TRANSFORM allocators REPLACE "^[^\"]*\"([^\"]*)\".*" "LINKER:--wrap=\\1")
target_link_options(core_tests PRIVATE ${allocators})

file(GLOB capi_sources CONFIGURE_DEPENDS capi/*.cpp)
curium_keep_what_the_sanitizer_needs(capi_sources)
add_executable(capi_tests ${capi_sources})
target_include_directories(capi_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(capi_tests PRIVATE curium_calls curium::capi GTest::gmock_main ${CMAKE_DL_LIBS})

# A C program, which holds the header to strict C99.
add_executable(c99_test capi/c99_test.c)
target_compile_options(c99_test PRIVATE -std=c99 -pedantic-errors)
target_link_libraries(c99_test PRIVATE curium::capi)

# Tests gain little from optimisation, and compile much faster without it.
target_compile_options(curium_calls PRIVATE -O0)
target_compile_options(core_tests PRIVATE -O0)
target_compile_options(capi_tests PRIVATE -O0)

add_custom_target(curium_tests DEPENDS core_tests capi_tests c99_test)

# The Ruby tests run it.
if(CURIUM_HAS_CUB)
  add_subdirectory(../examples/own_kernel own_kernel)
  set_target_properties(own_kernel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(curium_tests own_kernel)
endif()
foreach(program core_tests capi_tests c99_test)
  add_test(NAME ${program} COMMAND ${program})
endforeach()

# Without libFuzzer they are never built, but the linter reads their commands.
add_executable(calls_fuzzer EXCLUDE_FROM_ALL fuzz/calls_fuzzer.cpp)
target_link_libraries(calls_fuzzer PRIVATE curium_calls curium::capi -fsanitize=fuzzer)
foreach(fuzzer archive_fuzzer npy_fuzzer sparse_fuzzer)
  add_executable(${fuzzer} EXCLUDE_FROM_ALL fuzz/${fuzzer}.cpp)
  target_link_libraries(${fuzzer} PRIVATE curium::core curium_internal -fsanitize=fuzzer)
endforeach()

curium_compile_by_folder(curium_calls)
curium_precompile(curium_calls)
curium_precompile(core_tests gmock/gmock.h)
curium_precompile(capi_tests gmock/gmock.h)

if(CURIUM_SANITIZE)
  # The sanitizers' own functions are in the program.
  target_link_options(curium_capi PRIVATE "LINKER:-z,undefs")
endif()
