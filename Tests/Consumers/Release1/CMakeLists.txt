# Without the project's warnings: these files are not edited to suit a later compiler.
enable_language(C)
add_executable(release1_cpp reaction.cpp)
target_link_libraries(release1_cpp PRIVATE ashlar::ashlar)
ashlar_enable_kernels(release1_cpp)

add_executable(release1_c potential.c)
target_link_libraries(release1_c PRIVATE ashlar::c)
ashlar_add_test(release1.c release1_c)

set(runner ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/release_test.py)
ashlar_add_test(release1.cpp ${runner} Cpp)
if(ASHLAR_HAS_FORTRAN)
  add_executable(release1_f reaction.f90)
  target_link_libraries(release1_f PRIVATE ashlar::fortran)
  ashlar_add_test(release1.fortran ${runner} Fortran)
endif()
