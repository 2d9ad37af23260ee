tumult_test_plugin(gamble ${folder}/gamble.cpp)
