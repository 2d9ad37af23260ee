# It replaces glibc's malloc, as a sanitizer also does.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_executable(${test} ${folder}/steady.cpp)
  target_link_libraries(${test} PRIVATE tumult_test_support ${CMAKE_DL_LIBS})
  tumult_exact_floats(${test})
  set_target_properties(${test} PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME ${name} COMMAND ${test} ${gtest_options})
endif()
