tumult_python_test(monitor_program ${folder}/test_program.py)
tumult_python_test(monitor_page ${folder}/test_page.py)
