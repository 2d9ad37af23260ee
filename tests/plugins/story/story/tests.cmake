tumult_test_plugin(tide ${CMAKE_CURRENT_LIST_DIR}/tide.cpp)
add_dependencies(${test} tide_plugin)
