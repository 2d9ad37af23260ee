# Gathers the pages' files, and the chart library from its package, where the program looks for them.
find_file(DYGRAPH_SCRIPT dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.html *.css *.js)
set(folder ${PROJECT_BINARY_DIR}/share/tumult/page)
add_custom_command(OUTPUT ${folder}/dygraph.js
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy ${DYGRAPH_SCRIPT} ${folder}/dygraph.js
  DEPENDS ${sources} ${DYGRAPH_SCRIPT} COMMENT "Gathering the pages' files" VERBATIM)
add_custom_target(tumult_page DEPENDS ${folder}/dygraph.js)
install(DIRECTORY ${folder} DESTINATION share/tumult)
