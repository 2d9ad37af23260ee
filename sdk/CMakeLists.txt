add_library(tumult_sdk INTERFACE)
add_library(Tumult::sdk ALIAS tumult_sdk)
target_include_directories(tumult_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(tumult_sdk INTERFACE cxx_std_20)

include(cmake/TumultPlugin.cmake)
