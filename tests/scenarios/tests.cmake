if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  target_compile_definitions(${test} PRIVATE THREADS_ONLY)
endif()
