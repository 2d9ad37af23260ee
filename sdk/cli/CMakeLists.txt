find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tumult ${sources})
target_include_directories(tumult PRIVATE .)
target_link_libraries(tumult PRIVATE Tumult::tumult Boost::program_options fmt::fmt Threads::Threads)
