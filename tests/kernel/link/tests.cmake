tumult_test_plugin(pond ${folder}/pond.cpp)
add_dependencies(${test} pond_plugin)
target_link_libraries(${test} PRIVATE TumultLibrary::zmq)
