find_package(GTest REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
if(NOT CURIUM_HAS_CUDA)
  list(FILTER core_sources EXCLUDE REGEX "/core/backend/cuda/")
endif()
add_executable(core_tests ${core_sources})
target_include_directories(core_tests PRIVATE core)
target_link_libraries(core_tests PRIVATE curium::core curium_internal GTest::gmock_main)

file(GLOB capi_sources CONFIGURE_DEPENDS capi/*.cpp)
add_executable(capi_tests ${capi_sources})
target_link_libraries(capi_tests PRIVATE curium::capi GTest::gmock_main)

# A C program, which holds the header to strict C99.
add_executable(c99_test capi/c99_test.c)
target_compile_options(c99_test PRIVATE -std=c99 -pedantic-errors)
target_link_libraries(c99_test PRIVATE curium::capi)

# Tests gain little from optimisation, and compile much faster without it.
target_compile_options(core_tests PRIVATE -O0)
target_compile_options(capi_tests PRIVATE -O0)

add_custom_target(curium_tests DEPENDS core_tests capi_tests c99_test)

# The Ruby tests run it.
if(CURIUM_HAS_CUDA)
  add_subdirectory(../examples/own_kernel own_kernel)
  set_target_properties(own_kernel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(curium_tests own_kernel)
endif()
foreach(program core_tests capi_tests c99_test)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
