tumult_test_plugin(careless ${folder}/careless.cpp)
add_dependencies(${test} tumult careless_plugin)
