# find_package(Tumult) gives Tumult::sdk (headers), Tumult::tumult (the library, for hosts), Tumult::program and
# tumult_add_plugin(). It needs no other package.
include(${CMAKE_CURRENT_LIST_DIR}/TumultTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TumultPlugin.cmake)
