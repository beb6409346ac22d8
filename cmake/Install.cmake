# What `cmake --install` gives. The installed tree may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/curium)

install(TARGETS curium_capi curium_core EXPORT curium INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# deferring.hpp is what the core offers to the C interface alone.
install(DIRECTORY capi/include/ libcore/include/ TYPE INCLUDE PATTERN deferring.hpp EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/curium)

install(EXPORT curium NAMESPACE curium:: FILE curium-targets.cmake DESTINATION ${package_dir})
configure_file(cmake/curium-config.cmake.in curium-config.cmake @ONLY)
write_basic_package_version_file(curium-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/curium-config.cmake ${PROJECT_BINARY_DIR}/curium-config-version.cmake
  DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/curium.pc.in curium.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/curium.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
