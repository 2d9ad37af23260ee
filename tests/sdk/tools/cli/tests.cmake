add_dependencies(${test} tumult)
