tumult_test_plugin(veteran ${folder}/veteran.c)
target_include_directories(veteran_plugin BEFORE PRIVATE ${folder}/include)

add_executable(frozen_game ${folder}/1.1.0/game.c)
target_include_directories(frozen_game BEFORE PRIVATE ${folder}/1.1.0/include)
target_link_libraries(frozen_game PRIVATE Tumult::tumult)
set_target_properties(frozen_game PROPERTIES LINKER_LANGUAGE CXX)
add_dependencies(${test} veteran_plugin frozen_game tumult)
