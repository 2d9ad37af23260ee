# Gathers the pages' files, and the chart library from its package, where the program looks for them.
find_file(DYGRAPH_SCRIPT dygraph.min.js PATHS /usr/share/javascript/dygraphs NO_CMAKE_FIND_ROOT_PATH)
if(NOT DYGRAPH_SCRIPT)
  message(FATAL_ERROR "The program's pages need dygraphs 2. Set DYGRAPH_SCRIPT to its dygraph.min.js, or TUMULT_PROGRAM "
                      "to OFF.")
endif()
file(GLOB page_files CONFIGURE_DEPENDS */page/*)
set(folder ${PROJECT_BINARY_DIR}/share/tumult/page)
add_custom_command(OUTPUT ${folder}/dygraph.js
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy ${page_files} ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy ${DYGRAPH_SCRIPT} ${folder}/dygraph.js
  DEPENDS ${page_files} ${DYGRAPH_SCRIPT} COMMENT "Gathering the pages' files" VERBATIM)
add_custom_target(tumult_page DEPENDS ${folder}/dygraph.js)
install(DIRECTORY ${folder} DESTINATION share/tumult)

tumult_sources(sources *.cpp)
add_executable(tumult ${sources})
add_executable(Tumult::program ALIAS tumult)
# Each of these holds a heavy library, which an edit elsewhere should not compile again.
set_source_files_properties(common/workers.cpp tuning/statistics.cpp monitor/server.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
tumult_exact_floats(tumult)
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT MSVC)
  # The time goes in the kernel and the plugins, and this halves the wait for the program.
  target_compile_options(tumult PRIVATE -O1)
endif()
add_dependencies(tumult tumult_page)
target_include_directories(tumult PRIVATE .)
target_link_libraries(tumult PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
tumult_use(tumult HEADERS boost boost_filesystem boost_program_options fmt httplib zmq)

if(TUMULT_SHARED)
  target_link_libraries(tumult PRIVATE Tumult::tumult)
else()
  get_property(plugins GLOBAL PROPERTY tumult_plugins)
  target_link_libraries(tumult PRIVATE Tumult::static_link)
  tumult_link_plugins(tumult ${plugins})
endif()

if(WIN32)
  # The manifest makes UTF-8 the program's code page, for its arguments, its environment and its paths.
  if(MSVC)
    target_sources(tumult PRIVATE cli/tumult.manifest)
  else()
    enable_language(RC)
    # Boost.Process 1.74 uses this annotation of MSVC's.
    set_source_files_properties(common/workers.cpp PROPERTIES COMPILE_DEFINITIONS __kernel_entry=)
    target_sources(tumult PRIVATE cli/tumult.rc)
  endif()
  target_link_libraries(tumult PRIVATE ws2_32 advapi32)
endif()
set_target_properties(tumult PROPERTIES EXPORT_NAME program
                                        INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/../lib")
install(TARGETS tumult EXPORT TumultTargets DESTINATION bin)
