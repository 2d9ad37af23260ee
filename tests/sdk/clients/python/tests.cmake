tumult_python_test(python_client ${folder}/test_client.py)
