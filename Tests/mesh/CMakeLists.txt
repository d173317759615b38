ashlar_add_test_program(mesh
  SOURCES geometry_test.cpp layout_test.cpp
  KERNELS expert_test.cpp for_each_test.cpp ghosts_test.cpp on_host_test.cpp reduce_test.cpp shared_fills_test.cpp
          statistics_test.cpp
  RANKS 3 5)

ashlar_add_test_program(lifetime SOURCES lifetime_test.cpp RANKS 3 LINK ashlar::mesh)
ashlar_add_test(lifetime.static lifetime_test static)
if(ASHLAR_HAS_MPI)
  target_link_libraries(lifetime_test PRIVATE MPI::MPI_CXX)
  target_compile_definitions(lifetime_test PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  ashlar_add_test(lifetime.callers_mpi lifetime_test callers_mpi)
  foreach(scenario static callers_mpi)
    ashlar_add_test(lifetime.${scenario}.3_ranks
      ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:lifetime_test> ${scenario})
  endforeach()
endif()
