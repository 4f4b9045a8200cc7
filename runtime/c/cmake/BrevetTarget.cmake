# The target, as both a source tree and an installed package define it.

cmake_policy(VERSION 3.21...3.25)

if(WIN32)
  set(_brevet_name brevet.dll)
elseif(APPLE)
  set(_brevet_name libbrevet.dylib)
else()
  set(_brevet_name libbrevet.so)
endif()

function(_brevet_import library import_library headers)
  add_library(Brevet::Brevet SHARED IMPORTED ${ARGN})
  set_target_properties(Brevet::Brevet PROPERTIES
    IMPORTED_LOCATION "${library}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  if(WIN32)
    set_target_properties(Brevet::Brevet PROPERTIES IMPORTED_IMPLIB "${import_library}")
  elseif(APPLE)
    set_target_properties(Brevet::Brevet PROPERTIES IMPORTED_SONAME "@rpath/${_brevet_name}")
  else()
    set_target_properties(Brevet::Brevet PROPERTIES IMPORTED_SONAME "${_brevet_name}")
  endif()
endfunction()

# Keeps brevet.dll beside a program, where Windows looks for it. Elsewhere the program's rpath finds the library.
function(brevet_copy_dll program)
  if(WIN32)
    # A step of the program's own would miss a new DLL whenever the program is not linked again.
    add_custom_target(${program}_brevet_dll
      COMMAND "${CMAKE_COMMAND}" -E make_directory "$<TARGET_FILE_DIR:${program}>"
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:Brevet::Brevet>" "$<TARGET_FILE_DIR:${program}>"
      VERBATIM)
    add_dependencies(${program}_brevet_dll Brevet::Brevet)
    add_dependencies(${program} ${program}_brevet_dll)
  endif()
endfunction()
