tumult_python_test(editing_patches ${folder}/test_patches.py)
