# Each folder that holds *_test.cpp files is one program: tests/plugins/behaviour/trees builds bin/test_trees.
# A folder's own tests.cmake adds anything else, and may refer to ${test}.
tumult_find_library(gmock)
tumult_find_library(rapidcheck)

add_library(tumult_test_support INTERFACE)
target_include_directories(tumult_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tumult_test_support INTERFACE Tumult::tumult TumultLibrary::gmock TumultLibrary::rapidcheck)
# Tests spend their time in the product, so optimising them would only slow the build.
target_compile_options(tumult_test_support INTERFACE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# tumult_test_plugin(ID SOURCE...) builds a plugin for tests and benchmarks, into support::test_plugins().
function(tumult_test_plugin id)
  tumult_add_plugin(${id} ${ARGN})
  set_target_properties(${id}_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test-plugins)
endfunction()

# tumult_python_test(NAME SCRIPT [ARGUMENT...]) drives the built program from outside. What such a script builds has no
# sanitizer's runtime, and the C++ tests already cover the program under one, so it runs only against plain builds.
function(tumult_python_test name)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR CMAKE_CROSSCOMPILING)
    return()
  endif()
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${ARGN})
  set(modules ${PROJECT_SOURCE_DIR}/tests/support:${PROJECT_SOURCE_DIR}/sdk/clients/python)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "TUMULT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${modules}")
endfunction()

# A suite whose name ends in Figures repeats a run hundreds of times for its statistics, which shows a sanitizer or an
# emulator nothing new.
set(gtest_options --gtest_brief=1)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR CMAKE_CROSSCOMPILING)
  list(APPEND gtest_options --gtest_filter=-*Figures.*)
endif()

file(GLOB_RECURSE folders CONFIGURE_DEPENDS *_test.cpp *tests.cmake)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
if(CMAKE_CROSSCOMPILING)
  # The others drive the program through a POSIX shell. tests/platforms does that job for other platforms.
  list(FILTER folders INCLUDE REGEX "/tests/(kernel$|plugins)")
endif()
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME name)
  set(test test_${name})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    add_executable(${test} ${sources})
    target_link_libraries(${test} PRIVATE tumult_test_support)
    tumult_exact_floats(${test})
    add_test(NAME ${name} COMMAND ${test} ${gtest_options} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 1800)
  endif()
  include(${folder}/tests.cmake OPTIONAL)
endforeach()
