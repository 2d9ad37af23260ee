# tumult_exact_floats(TARGET) builds a target so that its arithmetic is the same with any compiler and processor, which a
# fused multiply-add would spoil. A game needs it only for a target that holds plugins of its own.
function(tumult_exact_floats target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off -fno-math-errno>
    $<$<COMPILE_LANG_AND_ID:C,GNU,Clang,AppleClang>:-ffp-contract=off>)
endfunction()

# tumult_add_plugin(ID SOURCE...) adds the target ID_plugin, which builds the plugin file for that id.
function(tumult_add_plugin id)
  add_library(${id}_plugin MODULE ${ARGN})
  target_link_libraries(${id}_plugin PRIVATE Tumult::sdk)
  tumult_exact_floats(${id}_plugin)
  set_target_properties(${id}_plugin PROPERTIES
    OUTPUT_NAME ${id} PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${id}_plugin PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
  endif()
endfunction()

# tumult_add_static_plugin(ID SOURCE...) adds the target ID_static, from the same sources, for tumult_link_plugins().
function(tumult_add_static_plugin id)
  add_library(${id}_static STATIC ${ARGN})
  target_link_libraries(${id}_static PRIVATE Tumult::sdk)
  tumult_exact_floats(${id}_static)
  # One program holds many plugins, so each one's entry takes a name of its own.
  target_compile_definitions(${id}_static PRIVATE tumult_plugin_entry=tumult_plugin_${id})
  set_target_properties(${id}_static PROPERTIES
    OUTPUT_NAME tumult_${id} C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()
