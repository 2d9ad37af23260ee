find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(zmq REQUIRED IMPORTED_TARGET libzmq)
add_subdirectory(monitor/page)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tumult ${sources})
add_dependencies(tumult tumult_page)
target_include_directories(tumult PRIVATE .)
target_link_libraries(tumult PRIVATE Tumult::tumult Boost::program_options fmt::fmt Threads::Threads
                                     PkgConfig::httplib PkgConfig::zmq)
