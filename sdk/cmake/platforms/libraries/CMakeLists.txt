# Builds Tumult's libraries as static ones, for a platform that Debian has no packages for, or whose packages do not
# serve: Debian's ZeroMQ needs Kerberos, and its Recast for arm64 fuses multiplies and adds, which changes a run.
# SOURCES holds Debian's source packages, as fetch.sh leaves them.
cmake_minimum_required(VERSION 3.25)
project(TumultLibraries LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_POLICY_DEFAULT_CMP0063 NEW)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_compile_options(-w -ffp-contract=off -ffunction-sections -fdata-sections)
if(MINGW)
  add_compile_options(-fno-ipa-ra)  # See tumult_exact_floats().
endif()

# A cross compiler must not see /usr/include, so it gets links to the headers that are the same on every platform.
set(include ${CMAKE_INSTALL_PREFIX}/include)
file(MAKE_DIRECTORY ${include})
if(CMAKE_CROSSCOMPILING)
  file(GLOB headers RELATIVE /usr/include /usr/include/zmq* /usr/include/zstd*.h /usr/include/pugi*.hpp)
  foreach(header ${headers} boost cereal csv.h fast_float fmt gmock gtest nlohmann Random123 rapidcheck
                 rapidcheck.h recastnavigation tao xxhash.h yaml.h zconf.h zlib.h)
    file(CREATE_LINK /usr/include/${header} ${include}/${header} SYMBOLIC)
  endforeach()
  include_directories(SYSTEM ${include})
endif()
# Debian splits this header in two; whole, it needs no library.
install(FILES ${SOURCES}/cpp-httplib/httplib.h DESTINATION include/httplib)

# library(NAME FOLDER FILES PATTERN... [INCLUDE FOLDER...] [DEFINE MACRO...] [UNITY])
function(library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 given UNITY "" "FILES;INCLUDE;DEFINE")
  list(TRANSFORM given_FILES PREPEND ${SOURCES}/${folder}/)
  list(TRANSFORM given_INCLUDE PREPEND ${SOURCES}/${folder}/)
  file(GLOB files ${given_FILES})
  add_library(${name} STATIC ${files})
  target_include_directories(${name} PRIVATE ${given_INCLUDE})
  target_compile_definitions(${name} PRIVATE ${given_DEFINE})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${given_UNITY})
  install(TARGETS ${name} DESTINATION lib)
endfunction()

library(boost_filesystem boost FILES libs/filesystem/src/*.cpp UNITY)
library(boost_program_options boost FILES libs/program_options/src/*.cpp UNITY)
library(csv libcsv FILES libcsv.c INCLUDE .)
library(Detour recastnavigation FILES Detour/Source/*.cpp INCLUDE Detour/Include)
library(fmt fmtlib FILES src/format.cc)
library(pugixml pugixml FILES src/pugixml.cpp)
library(Recast recastnavigation FILES Recast/Source/*.cpp INCLUDE Recast/Include)
library(xxhash xxhash FILES xxhash.c)
library(yaml libyaml FILES src/*.c INCLUDE include
        DEFINE YAML_DECLARE_STATIC YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5")
library(z zlib FILES adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)
library(zstd libzstd FILES lib/common/*.c lib/compress/*.c lib/decompress/*.c DEFINE ZSTD_DISABLE_ASM)
if(NOT WIN32 AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_sources(xxhash PRIVATE ${SOURCES}/xxhash/xxh_x86dispatch.c)
endif()

if(TESTS)
  library(gmock_main googletest FILES googletest/src/gtest-all.cc googlemock/src/gmock-all.cc googlemock/src/gmock_main.cc
          INCLUDE googletest googlemock UNITY)
  library(rapidcheck rapidcheck FILES src/*.cpp src/*/*.cpp src/gen/detail/*.cpp INCLUDE include UNITY)
  target_compile_options(gmock_main PRIVATE -O0)
  target_compile_options(rapidcheck PRIVATE -O0)
endif()

foreach(option BUILD_SHARED BUILD_TESTS ENABLE_CLANG ENABLE_CPACK ENABLE_DRAFTS ENABLE_PRECOMPILED WITH_DOCS WITH_LIBBSD
               WITH_LIBSODIUM WITH_PERF_TOOL)
  set(${option} OFF CACHE BOOL "")
endforeach()
if(WIN32)
  set(POLLER select CACHE STRING "")
  set(ZMQ_HAVE_IPC OFF CACHE BOOL "")
  set(ZMQ_WIN32_WINNT 0x0A00 CACHE STRING "")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(CMAKE_CXX_STANDARD 20)  # Before that, libc++ refuses one of ZeroMQ's allocators.
endif()
set(CMAKE_UNITY_BUILD ON)
add_subdirectory(${SOURCES}/zeromq3 zeromq EXCLUDE_FROM_ALL)
set_source_files_properties(${SOURCES}/zeromq3/src/tweetnacl.c TARGET_DIRECTORY libzmq-static
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_custom_target(zeromq ALL DEPENDS libzmq-static)
install(FILES $<TARGET_FILE:libzmq-static> DESTINATION lib RENAME libzmq.a)
