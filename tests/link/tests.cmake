tumult_test_plugin(pond ${folder}/pond.cpp)
add_dependencies(${test} pond_plugin)
target_link_libraries(${test} PRIVATE zmq)

# These drive the program from outside, which the tests above already cover under sanitizers.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  foreach(suite client program page)
    add_test(NAME link_${suite} COMMAND /usr/bin/python3 -B ${folder}/test_${suite}.py)
    set_tests_properties(link_${suite} PROPERTIES TIMEOUT 900
      ENVIRONMENT "TUMULT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/sdk/clients/python")
  endforeach()
endif()
