tumult_test_plugin(river ${CMAKE_CURRENT_LIST_DIR}/river.cpp)
add_dependencies(${test} river_plugin)
