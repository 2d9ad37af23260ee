add_library(tumult_sdk INTERFACE)
add_library(Tumult::sdk ALIAS tumult_sdk)
target_include_directories(tumult_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(tumult_sdk INTERFACE cxx_std_20)
# A fused multiply-add rounds differently, so a run would depend on the compiler and the processor.
target_compile_options(tumult_sdk INTERFACE
  $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off -fno-math-errno>
  $<$<COMPILE_LANG_AND_ID:C,GNU,Clang,AppleClang>:-ffp-contract=off>)

include(cmake/TumultPlugin.cmake)
add_subdirectory(tools)
