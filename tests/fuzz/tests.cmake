# Short seeded runs, in the build that has coverage counters. To fuzz for longer:
#   TUMULT_FUZZ=tree build/sanitize/bin/tumult-fuzz -max_total_time=600 NEW_FOLDER tests/fuzz/seeds/tree
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize-coverage")
  return()
endif()
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
add_executable(tumult-fuzz ${folder}/fuzz.cpp)
target_include_directories(tumult-fuzz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tumult-fuzz PRIVATE Tumult::tumult PkgConfig::xxhash)
target_link_options(tumult-fuzz PRIVATE -fsanitize=fuzzer)

foreach(parser scenario expression tree meme map command save)
  file(GLOB seeds CONFIGURE_DEPENDS ${folder}/seeds/${parser}/*)
  add_test(NAME fuzz_${parser}_seeds COMMAND tumult-fuzz ${seeds})
  set_tests_properties(fuzz_${parser}_seeds PROPERTIES ENVIRONMENT "TUMULT_FUZZ=${parser};TUMULT_FUZZ_STRICT=1")
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz_${parser} COMMAND tumult-fuzz -seed=1 -runs=1000 -max_len=2048 -seed_inputs=${seeds})
  set_tests_properties(fuzz_${parser} PROPERTIES ENVIRONMENT TUMULT_FUZZ=${parser})
endforeach()
