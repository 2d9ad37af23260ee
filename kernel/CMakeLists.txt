find_package(Boost 1.74 REQUIRED)
find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1>=0.2.5)
pkg_check_modules(zmq REQUIRED IMPORTED_TARGET libzmq)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tumult_kernel SHARED ${sources})
add_library(Tumult::tumult ALIAS tumult_kernel)
set_target_properties(tumult_kernel PROPERTIES
  OUTPUT_NAME tumult EXPORT_NAME tumult VERSION ${PROJECT_VERSION} SOVERSION 1)
tumult_exact_floats(tumult_kernel)
target_include_directories(tumult_kernel PRIVATE .)
target_include_directories(tumult_kernel SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_compile_definitions(tumult_kernel PRIVATE
  TUMULT_BUILDING_KERNEL TUMULT_VERSION="${PROJECT_VERSION}" BOOST_DLL_USE_STD_FS)
target_link_libraries(tumult_kernel
  PUBLIC Tumult::sdk
  PRIVATE Boost::headers cereal::cereal nlohmann_json::nlohmann_json Threads::Threads
          PkgConfig::xxhash PkgConfig::yaml PkgConfig::zmq PkgConfig::zstd ${CMAKE_DL_LIBS})

if(TUMULT_STD_THREADS)
  target_compile_definitions(tumult_kernel PRIVATE TUMULT_STD_THREADS)
else()
  find_package(TBB REQUIRED)
  target_link_libraries(tumult_kernel PRIVATE TBB::tbb)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(tumult_kernel PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
