# Gives the target Brevet::Brevet, and installs it as a package for find_package(Brevet).
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
# Nothing is compiled here, but the compiler decides the names of Windows' import libraries.
project(Brevet VERSION ${version} LANGUAGES C)

set(BREVET_LIBRARY "" CACHE FILEPATH "A built libbrevet.so, libbrevet.dylib or brevet.dll. If empty, cargo builds one.")
set(BREVET_CARGO_TARGET "" CACHE STRING "The --target for cargo, such as x86_64-pc-windows-gnu. If empty, its default.")
option(BREVET_INSTALL "Install Brevet's library, headers and package" ${PROJECT_IS_TOP_LEVEL})

include(cmake/BrevetTarget.cmake)

if(MINGW)
  set(import_name libbrevet.dll.a)
else()
  set(import_name brevet.dll.lib)
endif()

if(BREVET_LIBRARY)
  if(NOT EXISTS "${BREVET_LIBRARY}" OR IS_DIRECTORY "${BREVET_LIBRARY}")
    message(FATAL_ERROR "BREVET_LIBRARY is `${BREVET_LIBRARY}`, which is no file.")
  endif()
  set(library "${BREVET_LIBRARY}")
else()
  include(cmake/BrevetCargo.cmake)
endif()

if(WIN32)
  get_filename_component(folder "${library}" DIRECTORY)
  set(import_library "${folder}/${import_name}")
  if(BREVET_LIBRARY AND NOT EXISTS "${import_library}")
    message(FATAL_ERROR "This compiler needs `${import_library}` beside the DLL.")
  endif()
else()
  set(import_library "")
endif()

_brevet_import("${library}" "${import_library}" "${CMAKE_CURRENT_SOURCE_DIR}/include" GLOBAL)

if(NOT BREVET_LIBRARY)
  # Cargo knows best whether there is anything to do.
  add_custom_target(brevet_cargo ALL
    COMMAND ${cargo_build}
    WORKING_DIRECTORY "${workspace}"
    BYPRODUCTS "${CMAKE_CURRENT_BINARY_DIR}/${_brevet_name}" ${import_library}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${cargo_files} "${CMAKE_CURRENT_BINARY_DIR}"
    USES_TERMINAL VERBATIM)
  add_dependencies(Brevet::Brevet brevet_cargo)
endif()

if(BREVET_INSTALL)
  include(cmake/BrevetInstall.cmake)
endif()
