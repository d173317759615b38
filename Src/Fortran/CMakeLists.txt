if(NOT ASHLAR_HAS_FORTRAN)
  return()
endif()

set(header ${PROJECT_SOURCE_DIR}/Src/C/include/ashlar.h)
set(generator ${PROJECT_SOURCE_DIR}/Tools/CMake/FortranBindings.cmake)
add_custom_command(OUTPUT ashlar_c.f90 DEPENDS ${header} ${generator}
  COMMAND ${CMAKE_COMMAND} -DHEADER=${header} -DMODULE=ashlar_c.f90 -P ${generator}
  VERBATIM)

set(modules amr_fields ashlar batches boundaries calls debugging diffusion equations face_vectors field_specs fields
            fluxes formulas geometries hierarchies hooks inputs layouts multigrid neighbours output particles randoms
            rules runge_kutta runtime savepoints simulations statistics tables tags tiles bodies cut_cells cut_fluxes
            curl_curl operators transforms)
list(TRANSFORM modules APPEND .f90)
add_library(ashlar_fortran ${CMAKE_CURRENT_BINARY_DIR}/ashlar_c.f90 ${modules})
add_library(ashlar::fortran ALIAS ashlar_fortran)
set_target_properties(ashlar_fortran PROPERTIES EXPORT_NAME fortran VERSION ${PROJECT_VERSION}
                      Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)
target_include_directories(ashlar_fortran PRIVATE . PUBLIC
  $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:Fortran>:${CMAKE_CURRENT_BINARY_DIR}/modules>>
  $<INSTALL_INTERFACE:$<$<COMPILE_LANGUAGE:Fortran>:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/ashlar/modules>>)
target_link_libraries(ashlar_fortran PUBLIC ashlar::c INTERFACE ${ashlar_fortran_runtime})
foreach(flags IN LISTS ashlar_FORTRAN_flags)
  target_compile_options(ashlar_fortran PUBLIC "$<$<COMPILE_LANGUAGE:Fortran>:SHELL:${flags}>")
endforeach()
ashlar_make_position_independent(ashlar_fortran)
ashlar_enable_warnings(ashlar_fortran)

add_subdirectory(offload)
