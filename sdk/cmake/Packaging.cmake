# Installing, the CMake package and CPack. Everything is found relative to libtumult, so an installation can be moved.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/Tumult)
set_target_properties(tumult_sdk PROPERTIES EXPORT_NAME sdk)
install(TARGETS tumult_sdk EXPORT TumultTargets)
install(DIRECTORY sdk/include/ DESTINATION include)
install(DIRECTORY configs scenarios sdk/templates sdk/examples sdk/clients DESTINATION share/tumult
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/tumult)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/tumult)

get_property(libraries GLOBAL PROPERTY tumult_libraries)
list(REMOVE_DUPLICATES libraries)
if(TUMULT_LIBRARIES)
  # Nobody has these but from us, and a game that links statically needs them.
  foreach(name IN LISTS libraries)
    if(NOT name MATCHES "gmock|rapidcheck")
      install(FILES ${TUMULT_${name}_LIBRARY} DESTINATION lib)
    endif()
  endforeach()
endif()

# The notices of the libraries whose code is inside, as Debian has gathered them.
set(inside libboost-dev libcereal-dev libcpp-httplib-dev libcsv-dev libfast-float-dev libfmt-dev
    libjs-dygraphs libpugixml-dev librandom123-dev librecast-dev libxxhash-dev libyaml-dev libzmq3-dev cppzmq-dev
    libzstd-dev tao-pegtl-dev zlib1g-dev)
if(MINGW)
  list(APPEND inside mingw-w64-common gcc-mingw-w64-base)
endif()
file(GLOB boost RELATIVE /usr/share/doc /usr/share/doc/libboost1.*-dev)
foreach(package IN LISTS inside boost)
  if(EXISTS /usr/share/doc/${package}/copyright)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/tumult/notices RENAME ${package}.txt
            COMPONENT notices)
  endif()
endforeach()
foreach(licence Apache-2.0 GPL-3 LGPL-2.1 LGPL-3 MPL-2.0)
  install(FILES /usr/share/common-licenses/${licence} DESTINATION share/doc/tumult/notices/licences OPTIONAL
          COMPONENT notices)
endforeach()

# The build tree gets the package too, so that a plugin can be built against a checkout.
set(built_package ${PROJECT_BINARY_DIR}/${package_folder})
write_basic_package_version_file(${built_package}/TumultConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${built_package}/TumultConfigVersion.cmake DESTINATION ${package_folder})
configure_file(${CMAKE_CURRENT_LIST_DIR}/TumultConfig.cmake ${built_package}/TumultConfig.cmake @ONLY)
install(FILES ${built_package}/TumultConfig.cmake DESTINATION ${package_folder})
foreach(file TumultLibraries.cmake TumultPlugin.cmake linked_plugins.cpp.in plugin.map)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${built_package}/${file} COPYONLY)
  install(FILES ${built_package}/${file} DESTINATION ${package_folder})
endforeach()
foreach(targets TumultTargets TumultStaticTargets)
  export(EXPORT ${targets} NAMESPACE Tumult:: FILE ${built_package}/${targets}.cmake)
  install(EXPORT ${targets} NAMESPACE Tumult:: DESTINATION ${package_folder})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT TUMULT_LIBRARIES)
    set(CPACK_GENERATOR DEB TGZ)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  set(CPACK_PACKAGE_NAME tumult)
  set(CPACK_PACKAGE_CONTACT "The Tumult authors")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
