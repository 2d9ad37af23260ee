# Installing, the CMake package and CPack. Everything is found relative to libtumult, so an installation can be moved.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/Tumult)
set_target_properties(tumult_sdk PROPERTIES EXPORT_NAME sdk)
set_target_properties(tumult PROPERTIES EXPORT_NAME program INSTALL_RPATH "$ORIGIN/../lib")
add_executable(Tumult::program ALIAS tumult)
install(TARGETS tumult tumult_kernel tumult_sdk EXPORT TumultTargets
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY sdk/include/ DESTINATION include)
install(DIRECTORY configs scenarios sdk/templates sdk/examples sdk/clients DESTINATION share/tumult
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/tumult)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/tumult)

# The build tree gets the package too, so that a plugin can be built against a checkout.
set(built_package ${PROJECT_BINARY_DIR}/${package_folder})
write_basic_package_version_file(${built_package}/TumultConfigVersion.cmake COMPATIBILITY SameMajorVersion)
foreach(file TumultConfig.cmake TumultPlugin.cmake plugin.map)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${built_package}/${file} COPYONLY)
  install(FILES ${built_package}/${file} DESTINATION ${package_folder})
endforeach()
install(FILES ${built_package}/TumultConfigVersion.cmake DESTINATION ${package_folder})
export(EXPORT TumultTargets NAMESPACE Tumult:: FILE ${built_package}/TumultTargets.cmake)
install(EXPORT TumultTargets NAMESPACE Tumult:: DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_NAME tumult)
  set(CPACK_PACKAGE_CONTACT "The Tumult authors")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
