# The SDK as strangers meet it.
add_subdirectory(${PROJECT_SOURCE_DIR}/sdk/examples ${PROJECT_BINARY_DIR}/examples)
set_target_properties(headcount_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test-plugins)

tumult_python_test(sdk_hosts ${folder}/test_hosts.py)
foreach(suite installed embedding tutorials reference)
  tumult_python_test(sdk_${suite} ${folder}/test_${suite}.py)
endforeach()
