foreach(name flame heat poisson vortex vortex_characteristics)
  ashlar_add_test(tutorials.${name} ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
endforeach()

ashlar_add_test(tutorials.landau ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/landau_test.py Short)
ashlar_add_test(tutorials.plasma ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/plasma_test.py Short)
ashlar_add_test(tutorials.physics ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/physics_test.py SameBits)
ashlar_add_test(tutorials.bodies ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/bodies_test.py Runs)
if(NOT ASHLAR_CHECKED)  # where whole runs take many minutes
  ashlar_add_test(tutorials.bodies_answers ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/bodies_test.py Answers)
  ashlar_add_test(tutorials.physics_answers ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/physics_test.py Answers)
  ashlar_add_test(tutorials.landau_theory ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/landau_test.py Theory)
  ashlar_add_test(tutorials.plasma_theory ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/plasma_test.py Theory)
  set_tests_properties(tutorials.bodies_answers tutorials.physics_answers tutorials.landau_theory
                       tutorials.plasma_theory PROPERTIES LABELS large)
endif()

if(ASHLAR_HAS_FORTRAN)
  ashlar_add_test(tutorials.fortran ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/fortran_test.py)
  ashlar_add_test(tutorials.fortran_shallow ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/shallow_test.py SameBits Beds)
  ashlar_add_test(tutorials.fortran_shallow_answers ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/shallow_test.py Answers)
  set_tests_properties(tutorials.fortran_shallow_answers PROPERTIES LABELS large)
endif()
