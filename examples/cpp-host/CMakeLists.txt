cmake_minimum_required(VERSION 3.25)
project(Skirmish LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

option(SKIRMISH_INSTALLED_BREVET "Use an installed Brevet, and not the source around this folder" OFF)
if(SKIRMISH_INSTALLED_BREVET)
  find_package(Brevet 1.0 REQUIRED)
else()
  add_subdirectory(../../runtime/c brevet)
endif()
find_package(Lua 5.4 EXACT REQUIRED)

add_library(engine STATIC src/battle.cpp src/glue.cpp src/mission.cpp src/object.cpp)
target_include_directories(engine PUBLIC src)
target_include_directories(engine SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(engine PUBLIC Brevet::Brevet PRIVATE ${LUA_LIBRARIES})

add_executable(skirmish src/main.cpp)
target_link_libraries(skirmish PRIVATE engine)
brevet_copy_dll(skirmish)

add_custom_target(play COMMAND skirmish --live WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL)

enable_testing()
add_executable(skirmish_tests tests/skirmish.cpp)
target_link_libraries(skirmish_tests PRIVATE engine)
# They share a folder, and so the DLL.
add_dependencies(skirmish_tests skirmish)
foreach(name
    quad_shooter chain_lightning stealth on_board_medic veterancy wreck shot_keeps_its_bonuses
    own_lua peers_agree desync different_mods resume damaged_save live_edit broken_edit)
  add_test(NAME ${name}
    COMMAND skirmish_tests ${name} "${PROJECT_BINARY_DIR}/scratch/${name}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
add_test(NAME command COMMAND skirmish WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
