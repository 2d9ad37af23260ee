tumult_test_plugin(absence ${CMAKE_CURRENT_LIST_DIR}/absence.cpp)
add_dependencies(${test} absence_plugin)
