tumult_python_test(soak ${folder}/soak.py $<TARGET_FILE:tumult> 300000)
