# Builds by itself against an installed Tumult, and as part of Tumult's own tests.
cmake_minimum_required(VERSION 3.25)
project(TumultExamples LANGUAGES C CXX)
if(NOT TARGET Tumult::tumult)
  find_package(Tumult REQUIRED OPTIONAL_COMPONENTS static)
endif()
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

add_executable(c_game c-game/game.c)
target_link_libraries(c_game PRIVATE Tumult::tumult)

add_executable(cpp_coop cpp-coop/coop.cpp)
target_link_libraries(cpp_coop PRIVATE Tumult::tumult)
tumult_exact_floats(cpp_coop)

tumult_add_plugin(headcount c-plugin/headcount.c)

# One program, with its content in one archive. Its pool of threads is written for pthreads.
find_package(Threads)
if(TARGET Tumult::static AND NOT MSVC)
  add_executable(c_static c-static/game.c c-static/archive.c c-static/pool.c c-plugin/headcount.c)
  target_link_libraries(c_static PRIVATE Threads::Threads)
  tumult_link_plugins(c_static agents director events expressions sheets story tables trees)
  tumult_exact_floats(c_static)

  set(content ${CMAKE_CURRENT_SOURCE_DIR}/c-static/content)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${content} ${content}/*)
  list(TRANSFORM files PREPEND ${content}/ OUTPUT_VARIABLE paths)
  add_custom_command(OUTPUT content.tar DEPENDS ${paths} WORKING_DIRECTORY ${content}
    COMMAND ${CMAKE_COMMAND} -E tar cf ${CMAKE_CURRENT_BINARY_DIR}/content.tar --format=gnutar ${files})
  add_custom_target(c_static_content DEPENDS content.tar)
  add_dependencies(c_static c_static_content)
endif()
