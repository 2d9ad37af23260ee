tumult_test_plugin(veteran ${folder}/veteran.c)
target_include_directories(veteran_plugin BEFORE PRIVATE ${folder}/include)
add_dependencies(${test} veteran_plugin tumult)
