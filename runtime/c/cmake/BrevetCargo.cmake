# Sets `cargo_build`, the command to run in `workspace`; `cargo_files`, which it makes; and `library`, the build tree's
# own copy, which another build of the workspace cannot change and `clean` may remove.

find_program(BREVET_CARGO cargo PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")
if(NOT BREVET_CARGO)
  message(FATAL_ERROR "Brevet needs cargo. Install Rust, or set BREVET_LIBRARY to a built ${_brevet_name}.")
endif()
if(CMAKE_CROSSCOMPILING AND NOT BREVET_CARGO_TARGET)
  message(FATAL_ERROR "To cross-compile Brevet, set BREVET_CARGO_TARGET to Rust's name for the target.")
endif()

get_filename_component(workspace "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# It is cached, so that configuring again from an editor does not build it all afresh elsewhere.
file(TO_CMAKE_PATH "$ENV{CARGO_TARGET_DIR}" target_dir)
if(NOT target_dir)
  set(target_dir target)
endif()
get_filename_component(target_dir "${target_dir}" ABSOLUTE BASE_DIR "${workspace}")
set(BREVET_CARGO_TARGET_DIR "${target_dir}" CACHE PATH "Where cargo builds. At first CARGO_TARGET_DIR, if that is set.")

set(cargo_build "${BREVET_CARGO}" build --release -p brevet-c --target-dir "${BREVET_CARGO_TARGET_DIR}")
set(built "${BREVET_CARGO_TARGET_DIR}")
if(BREVET_CARGO_TARGET)
  list(APPEND cargo_build --target "${BREVET_CARGO_TARGET}")
  string(APPEND built "/${BREVET_CARGO_TARGET}")
endif()

set(cargo_files "${built}/release/${_brevet_name}")
if(WIN32)
  list(APPEND cargo_files "${built}/release/${import_name}")
endif()
set(library "${CMAKE_CURRENT_BINARY_DIR}/${_brevet_name}")
