find_package(pugixml REQUIRED)
target_link_libraries(${plugin} PRIVATE pugixml::pugixml)
