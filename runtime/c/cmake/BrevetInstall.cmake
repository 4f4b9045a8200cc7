# Installs `library`, `import_library`, the headers and a package that can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Brevet")
if(WIN32)
  set(library_dir "${CMAKE_INSTALL_BINDIR}")
  install(FILES "${import_library}" DESTINATION "${CMAKE_INSTALL_LIBDIR}")
else()
  set(library_dir "${CMAKE_INSTALL_LIBDIR}")
endif()
# A link would be installed as a link.
get_filename_component(real_library "${library}" REALPATH)
install(PROGRAMS "${real_library}" DESTINATION "${library_dir}" RENAME "${_brevet_name}")
install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

configure_package_config_file(cmake/BrevetConfig.cmake.in BrevetConfig.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS library_dir CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR
  NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(BrevetConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  cmake/BrevetTarget.cmake
  "${CMAKE_CURRENT_BINARY_DIR}/BrevetConfig.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/BrevetConfigVersion.cmake"
  DESTINATION "${package_dir}")
