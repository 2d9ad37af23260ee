tumult_test_plugin(gamble ${folder}/gamble.cpp)
add_dependencies(${test} gamble_plugin)
tumult_python_test(sdk_shipped_expectations ${folder}/test_shipped.py)
