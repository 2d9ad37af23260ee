# A short soak. A sanitizer holds on to freed memory, so only a plain build can show that it stays flat.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME soak COMMAND /usr/bin/python3 -B ${folder}/soak.py $<TARGET_FILE:tumult> 300000)
  set_tests_properties(soak PROPERTIES TIMEOUT 900 ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/sdk/clients/python)
endif()
