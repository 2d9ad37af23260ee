# tumult_add_plugin(ID SOURCE...) adds the target ID_plugin, which builds the plugin file for that id.
function(tumult_add_plugin id)
  add_library(${id}_plugin MODULE ${ARGN})
  target_link_libraries(${id}_plugin PRIVATE Tumult::sdk)
  set_target_properties(${id}_plugin PROPERTIES
    OUTPUT_NAME ${id} PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${id}_plugin PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
  endif()
endfunction()
