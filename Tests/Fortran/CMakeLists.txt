enable_language(C)
add_executable(c_test c_test.c)
set_target_properties(c_test PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_link_libraries(c_test PRIVATE ashlar::c)
ashlar_enable_warnings(c_test)
ashlar_add_test(c c_test)

if(NOT ASHLAR_HAS_FORTRAN)
  return()
endif()

add_library(counterparts OBJECT counterparts.cpp)
target_link_libraries(counterparts PRIVATE ashlar::ashlar)
ashlar_enable_kernels(counterparts)
ashlar_enable_warnings(counterparts)

function(add_fortran_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES Fortran_MODULE_DIRECTORY ${name}_modules)
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  target_compile_options(${name} PRIVATE -O0)  # these take longer to optimise than to run
endfunction()

set(suite balance_test.f90 basics_test.f90 control_test.f90 fields_test.f90 fluxes_test.f90 levels_test.f90 main.f90
          mistakes_test.f90 multigrid_test.f90 neighbours_test.f90 particles_test.f90 rules_test.f90 runs_test.f90
          statistics_test.f90 steps_test.f90 subfields_test.f90 support.f90 tables_test.f90 curved_test.f90
          formulas_test.f90 bodies_test.f90 plasma_test.f90 equations_test.f90)
add_fortran_program(fortran_test SOURCES ${suite} LINK counterparts ashlar::fortran)
add_fortran_program(provoke_f SOURCES provoke.f90 LINK ashlar::fortran)
ashlar_enable_warnings(fortran_test)
ashlar_enable_warnings(provoke_f)
# The others are linked by the C++ compiler.
set_target_properties(provoke_f PROPERTIES LINKER_LANGUAGE Fortran)

add_fortran_program(kernels_test_f SOURCES kernels_test.f90 support.f90 LINK counterparts)
ashlar_enable_offload(kernels_test_f)
ashlar_enable_warnings(kernels_test_f)
# On the CPU, the same kernels in a program that has OpenMP of its own.
if(ashlar_fortran STREQUAL "gfortran" AND ashlar_compiler STREQUAL "gcc" AND ashlar_platform STREQUAL "cpu")
  add_fortran_program(kernels_openmp_test_f SOURCES kernels_test.f90 support.f90 LINK counterparts)
  ashlar_enable_offload(kernels_openmp_test_f)
  target_compile_options(kernels_openmp_test_f PRIVATE -fopenmp)
  target_link_options(kernels_openmp_test_f PRIVATE -fopenmp -foffload=disable)
endif()

if(ASHLAR_HAS_MPI)
  find_package(MPI QUIET COMPONENTS Fortran)
  if(MPI_Fortran_HAVE_F77_HEADER)
    add_fortran_program(callers_mpi_f SOURCES callers_mpi.f90 LINK ashlar::fortran MPI::MPI_Fortran)
  endif()
endif()
ashlar_add_test(fortran ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/fortran_test.py Interface)

# The modules once more, counting their calls.
if(ashlar_fortran STREQUAL "gfortran" AND ashlar_compiler STREQUAL "gcc" AND ashlar_platform STREQUAL "cpu"
   AND ASHLAR_HAS_HDF5 AND NOT ASHLAR_CHECKED)
  get_target_property(modules ashlar_fortran SOURCES)
  list(TRANSFORM modules PREPEND ${PROJECT_SOURCE_DIR}/Src/Fortran/ REGEX "^[^/]+$")
  get_target_property(offload_modules ashlar_offload SOURCES)
  list(TRANSFORM offload_modules PREPEND ${PROJECT_SOURCE_DIR}/Src/Fortran/offload/)
  add_library(counted_modules ${modules} ${offload_modules})
  target_include_directories(counted_modules PRIVATE ${PROJECT_SOURCE_DIR}/Src/Fortran)
  target_compile_definitions(counted_modules PRIVATE ASHLAR_OFFLOADS=0)
  add_dependencies(counted_modules ashlar_fortran)
  set_target_properties(counted_modules PROPERTIES Fortran_MODULE_DIRECTORY counted)
  target_include_directories(counted_modules PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/counted)
  target_compile_options(counted_modules PRIVATE --coverage -O0
                         PUBLIC $<TARGET_PROPERTY:ashlar_fortran,INTERFACE_COMPILE_OPTIONS>)
  target_link_libraries(counted_modules PUBLIC ashlar::c gcov)
  add_fortran_program(fortran_counted_test SOURCES ${suite} LINK counterparts counted_modules)
  add_fortran_program(kernels_counted_test SOURCES kernels_test.f90 support.f90 LINK counterparts counted_modules)
  add_fortran_program(provoke_counted_f SOURCES provoke.f90 LINK counted_modules)
  ashlar_add_test(fortran.coverage ${CMAKE_COMMAND} -E env
    ASHLAR_COUNTED_OBJECTS=${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/counted_modules.dir
    ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/fortran_test.py Coverage)
endif()
