# The SDK as strangers meet it. What they build has no sanitizer's runtime, so it is tried only against plain builds.
add_subdirectory(${PROJECT_SOURCE_DIR}/sdk/examples ${PROJECT_BINARY_DIR}/examples)
set_target_properties(headcount_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test-plugins)

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  foreach(suite installed embedding tutorials reference)
    add_test(NAME sdk_${suite} COMMAND /usr/bin/python3 -B ${folder}/test_${suite}.py)
    set_tests_properties(sdk_${suite} PROPERTIES ENVIRONMENT TUMULT_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
  endforeach()
endif()
