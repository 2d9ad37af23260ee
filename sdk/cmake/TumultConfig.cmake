# find_package(Tumult) gives Tumult::sdk (headers), Tumult::tumult (the library, for hosts), Tumult::program and
# tumult_add_plugin(). It needs no other package.
#
# With COMPONENTS static it also gives Tumult::static, Tumult::static_link and the plugins for tumult_link_plugins().
# Those need the libraries inside them, but only the ones that a game does link.
include(${CMAKE_CURRENT_LIST_DIR}/TumultTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TumultPlugin.cmake)

if("static" IN_LIST Tumult_FIND_COMPONENTS)
  enable_language(CXX)
  find_package(Threads REQUIRED)
  include(${CMAKE_CURRENT_LIST_DIR}/TumultLibraries.cmake)
  foreach(_tumult_library @libraries@)
    tumult_find_library(${_tumult_library})
  endforeach()
  include(${CMAKE_CURRENT_LIST_DIR}/TumultStaticTargets.cmake)
endif()
