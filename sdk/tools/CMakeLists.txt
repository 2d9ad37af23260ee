find_package(Boost 1.74 REQUIRED COMPONENTS filesystem program_options)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(zmq REQUIRED IMPORTED_TARGET libzmq)

# Gathers the pages' files, and the chart library from its package, where the program looks for them.
find_file(DYGRAPH_SCRIPT dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)
file(GLOB page_files CONFIGURE_DEPENDS */page/*)
set(folder ${PROJECT_BINARY_DIR}/share/tumult/page)
add_custom_command(OUTPUT ${folder}/dygraph.js
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy ${page_files} ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy ${DYGRAPH_SCRIPT} ${folder}/dygraph.js
  DEPENDS ${page_files} ${DYGRAPH_SCRIPT} COMMENT "Gathering the pages' files" VERBATIM)
add_custom_target(tumult_page DEPENDS ${folder}/dygraph.js)
install(DIRECTORY ${folder} DESTINATION share/tumult)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tumult ${sources})
# Each of these holds a heavy library, which an edit elsewhere should not compile again.
set_source_files_properties(common/workers.cpp tuning/statistics.cpp monitor/server.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
tumult_exact_floats(tumult)
add_dependencies(tumult tumult_page)
target_include_directories(tumult PRIVATE .)
target_link_libraries(tumult PRIVATE Tumult::tumult Boost::filesystem Boost::program_options fmt::fmt Threads::Threads
                                     PkgConfig::httplib PkgConfig::zmq ${CMAKE_DL_LIBS})
