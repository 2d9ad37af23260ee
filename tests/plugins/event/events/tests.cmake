tumult_test_plugin(vines ${CMAKE_CURRENT_LIST_DIR}/vines.cpp)
add_dependencies(${test} vines_plugin)
