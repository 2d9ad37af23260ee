if(TUMULT_STD_THREADS)
  target_compile_definitions(${test} PRIVATE TUMULT_STD_THREADS)
endif()
