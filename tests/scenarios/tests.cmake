if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  target_compile_definitions(${test} PRIVATE THREADS_ONLY)
  # Renaming uses no threads, and repeatable_test.cpp already runs each scenario on them.
  set_source_files_properties(${folder}/namesakes_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  target_compile_definitions(${test} PRIVATE SHORT_REPEATS)
endif()

# It is the longest suite, so it runs as two halves, and before the others.
add_test(NAME scenarios_second_half COMMAND ${test} ${gtest_options} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(scenarios PROPERTIES COST 100 ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=0")
set_tests_properties(scenarios_second_half PROPERTIES COST 100 TIMEOUT 1800
                     ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=1")
