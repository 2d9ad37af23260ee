# Every *_bench.cpp here goes into tumult-bench. Each plugins/ID.cpp is a plugin that only benchmarks load.
find_package(benchmark REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
if(NOT sources)
  return()
endif()
add_executable(tumult-bench ${sources})
# Each comparison is a program of its own in all but `main`.
set_target_properties(tumult-bench PROPERTIES UNITY_BUILD OFF)
target_include_directories(tumult-bench PRIVATE ..)
target_link_libraries(tumult-bench PRIVATE Tumult::tumult benchmark::benchmark_main PkgConfig::muparser zmq)

find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
target_include_directories(tumult-bench SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_link_libraries(tumult-bench PRIVATE DetourCrowd Detour Recast)

file(GLOB plugins CONFIGURE_DEPENDS plugins/*.cpp)
foreach(source IN LISTS plugins)
  cmake_path(GET source STEM id)
  tumult_add_plugin(${id} ${source})
  set_target_properties(${id}_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test-plugins)
  add_dependencies(tumult-bench ${id}_plugin)
endforeach()
tumult_exact_floats(tumult-bench)
