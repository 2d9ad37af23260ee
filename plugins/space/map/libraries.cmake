find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(${plugin} PRIVATE pugixml::pugixml ZLIB::ZLIB)
