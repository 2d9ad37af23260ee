tumult_python_test(monitor_program ${folder}/test_program.py)
tumult_python_test(monitor_page ${folder}/test_page.py)
tumult_python_test(monitor_games ${folder}/test_games.py)
tumult_python_test(monitor_sentences ${folder}/test_sentences.py)
