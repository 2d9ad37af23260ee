foreach(id colony sketch unruly outdated throwing imposter)
  tumult_test_plugin(${id} ${folder}/plugins/${id}.cpp)
  add_dependencies(${test} ${id}_plugin)
endforeach()
