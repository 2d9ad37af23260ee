# tumult_exact_floats(TARGET) builds a target so that its arithmetic is the same with any compiler and processor, which a
# fused multiply-add would spoil. A game needs it only for a target that holds plugins of its own.
function(tumult_exact_floats target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off -fno-math-errno -fno-trapping-math>
    $<$<COMPILE_LANG_AND_ID:C,GNU,Clang,AppleClang>:-ffp-contract=off>
    $<$<OR:$<COMPILE_LANG_AND_ID:C,MSVC>,$<COMPILE_LANG_AND_ID:CXX,MSVC>>:/fp:precise /utf-8>)
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # With this optimisation g++ counts on the registers that its own copy of an inline function leaves alone, though
    # the linker may keep another file's copy.
    target_compile_options(${target} PRIVATE -fno-ipa-ra)
    # It also spills wide vectors as if the stack were aligned for them, which on Windows it is not.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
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
  elseif(MINGW)
    # It then loads on a machine that lacks this compiler's own DLLs.
    target_link_options(${id}_plugin PRIVATE -static)
  endif()
endfunction()

# tumult_add_static_plugin(ID SOURCE...) adds the target ID_static, from the same sources, for tumult_link_plugins().
function(tumult_add_static_plugin id)
  add_library(${id}_static STATIC ${ARGN})
  target_link_libraries(${id}_static PRIVATE Tumult::sdk)
  tumult_exact_floats(${id}_static)
  # One program holds many plugins, so each one's entry takes a name of its own.
  string(MAKE_C_IDENTIFIER tumult_plugin_${id} entry)
  target_compile_definitions(${id}_static PRIVATE tumult_plugin_entry=${entry})
  set_target_properties(${id}_static PROPERTIES
    OUTPUT_NAME tumult_${id} C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()

# tumult_link_plugins(TARGET ID...) links a game to Tumult::static with just these plugins: shipped ones, and those of
# tumult_add_static_plugin(). A scenario then loads them by id, as it would load their files.
function(tumult_link_plugins target)
  set(declarations "")
  set(entries "")
  foreach(id IN LISTS ARGN)
    if(TARGET ${id}_static)
      target_link_libraries(${target} PRIVATE ${id}_static)
    elseif(TARGET Tumult::${id}_static)
      target_link_libraries(${target} PRIVATE Tumult::${id}_static)
    else()
      message(FATAL_ERROR "There is no static plugin `${id}`. Make your own with tumult_add_static_plugin(), and get "
                          "the shipped ones with find_package(Tumult COMPONENTS static).")
    endif()
    string(MAKE_C_IDENTIFIER tumult_plugin_${id} entry)
    string(APPEND declarations "extern \"C\" const tumult_plugin* ${entry}();\n")
    string(APPEND entries "${entry}(), ")
  endforeach()
  set(list ${CMAKE_CURRENT_BINARY_DIR}/${target}_plugins.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/linked_plugins.cpp.in ${list} @ONLY)
  target_sources(${target} PRIVATE ${list})
  target_link_libraries(${target} PRIVATE Tumult::static)
endfunction()
