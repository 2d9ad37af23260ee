cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Tumult REQUIRED)
tumult_add_plugin(my_plugin my_plugin.cpp)

enable_testing()
add_executable(my_plugin_test test.cpp)
target_link_libraries(my_plugin_test PRIVATE Tumult::tumult)
add_test(NAME my_plugin COMMAND my_plugin_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME rules COMMAND Tumult::program plugin check $<TARGET_FILE:my_plugin_plugin>
                            --scenario ${PROJECT_SOURCE_DIR}/scenario.yaml)
set_tests_properties(my_plugin PROPERTIES ENVIRONMENT TUMULT_PLUGIN_PATH=${PROJECT_BINARY_DIR})
if(WIN32)
  # The test must find tumult.dll, on Windows or under Wine, and need no other.
  set(dlls $<TARGET_FILE_DIR:Tumult::tumult>)
  set_tests_properties(my_plugin PROPERTIES ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${dlls};WINEPATH=set:${dlls}")
  target_link_options(my_plugin_test PRIVATE $<$<BOOL:${MINGW}>:-static>)
endif()
