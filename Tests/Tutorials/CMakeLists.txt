foreach(name heat landau poisson vortex vortex_characteristics)
  ashlar_add_test(tutorials.${name} ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
endforeach()
