tumult_test_plugin(errands ${folder}/errands.cpp)
add_dependencies(${test} errands_plugin)
