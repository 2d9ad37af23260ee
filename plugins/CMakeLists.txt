# Each leaf folder is one plugin, named after it. A folder's own libraries.cmake links what else ${plugin} needs.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tumult)
add_custom_target(tumult_plugins ALL)
# Those that a round on the station needs, so that a first `./dev run` is quick.
add_custom_target(tumult_station_plugins)

file(GLOB folders CONFIGURE_DEPENDS director behaviour/* core/* event/* game/* meme/* metric/* space/* story/*)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  cmake_path(GET folder FILENAME id)
  set(plugin ${id}_static)
  tumult_add_static_plugin(${id} ${sources})
  target_include_directories(${plugin} PRIVATE ${folder})
  include(${folder}/libraries.cmake OPTIONAL)

  # The plugin's file is made of the same compiled code.
  tumult_add_plugin(${id} ${PROJECT_SOURCE_DIR}/sdk/cmake/plugin_entry.c)
  target_compile_definitions(${id}_plugin PRIVATE TUMULT_LINKED_ENTRY=tumult_plugin_${id})
  target_link_libraries(${id}_plugin PRIVATE ${plugin})
  add_dependencies(tumult_plugins ${id}_plugin)
  if(folder MATCHES "/(director|(event|metric|story)/[^/]+|game/station|core/expressions|core/sheets|core/tables)$")
    add_dependencies(tumult_station_plugins ${id}_plugin)
  endif()
  install(TARGETS ${id}_plugin DESTINATION lib/tumult)
endforeach()
