# The module for kernels, and what a target that has kernels is compiled and linked with. Its modules have a folder of
# their own, so that a file which uses them cannot be compiled without those flags.

add_library(ashlar_offload STATIC ashlar_offload.f90 formula_values.f90 kernel_calls.f90 launchers.f90 pieces.F90
                                  rule_kernels.f90)
add_library(ashlar::offload ALIAS ashlar_offload)
set_target_properties(ashlar_offload PROPERTIES
  EXPORT_NAME offload Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/offload
  EXPORT_PROPERTIES "ASHLAR_OFFLOAD_LACK;ASHLAR_OFFLOAD_LINKER"
  ASHLAR_OFFLOAD_LACK "${ashlar_offload_lack}" ASHLAR_OFFLOAD_LINKER "${ashlar_offload_linker}")
target_include_directories(ashlar_offload PRIVATE .. PUBLIC
  $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:Fortran>:${CMAKE_CURRENT_BINARY_DIR}/offload>>
  $<INSTALL_INTERFACE:$<$<COMPILE_LANGUAGE:Fortran>:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/ashlar/offload>>)
target_link_libraries(ashlar_offload PUBLIC ashlar::fortran)
target_compile_definitions(ashlar_offload PRIVATE ASHLAR_OFFLOADS=$<BOOL:${ashlar_offload_linker}>
  INTERFACE "$<$<COMPILE_LANGUAGE:Fortran>:ASHLAR_ON_DEVICE=${ashlar_offload_clause}>")
target_compile_options(ashlar_offload INTERFACE "$<$<COMPILE_LANGUAGE:Fortran>:SHELL:${ashlar_MACROS_flags}>")
foreach(flags IN LISTS ashlar_OFFLOAD_flags)
  target_compile_options(ashlar_offload PUBLIC "$<$<COMPILE_LANGUAGE:Fortran>:SHELL:${flags}>")
  if(ashlar_offload_linker)
    target_link_options(ashlar_offload INTERFACE "SHELL:${flags}")
  endif()
endforeach()
if(ashlar_offload_linker AND ashlar_fortran STREQUAL "gfortran")
  # Position-independent code would give `piece` an alias, which PTX lacks, or keep it from being inlined.
  set_target_properties(ashlar_offload PROPERTIES POSITION_INDEPENDENT_CODE OFF)
else()
  ashlar_make_position_independent(ashlar_offload)
endif()
ashlar_enable_warnings(ashlar_offload)
