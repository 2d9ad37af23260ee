# Builds by itself against an installed Tumult, and as part of Tumult's own tests.
cmake_minimum_required(VERSION 3.25)
project(TumultExamples LANGUAGES C CXX)
if(NOT TARGET Tumult::tumult)
  find_package(Tumult REQUIRED)
endif()
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

add_executable(c_game c-game/game.c)
target_link_libraries(c_game PRIVATE Tumult::tumult)

add_executable(cpp_coop cpp-coop/coop.cpp)
target_link_libraries(cpp_coop PRIVATE Tumult::tumult)
tumult_exact_floats(cpp_coop)

tumult_add_plugin(headcount c-plugin/headcount.c)
