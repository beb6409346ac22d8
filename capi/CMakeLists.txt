file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)

add_library(curium_capi SHARED ${sources})
add_library(curium::capi ALIAS curium_capi)
target_include_directories(curium_capi PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(curium_capi PRIVATE curium::core)

# The library stays loaded, because its threads and fork handlers outlive any one user of it.
target_link_options(curium_capi PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-z,defs,-z,nodelete")
set_target_properties(curium_capi PROPERTIES
  OUTPUT_NAME curium
  EXPORT_NAME capi
  SOVERSION 1 # for good, since the ABI only grows
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
curium_compile_by_folder(curium_capi)
