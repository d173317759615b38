ashlar_add_library(c)
ashlar_add_sources(ashlar_c
  SOURCES
    amr_fields.cpp arithmetic.cpp call.cpp convert.cpp debugging.cpp equations.cpp face_vectors.cpp fields.cpp
    formulas.cpp handles.cpp hierarchy.cpp hooks.cpp inputs.cpp layouts.cpp measures.cpp
    offload/launcher.cpp offload/openmp_device.cpp offload/operand.cpp offload/work_table.cpp
    operators.cpp output.cpp random.cpp runge_kutta.cpp runtime.cpp simulation.cpp solver.cpp stop.cpp tables.cpp
    bodies/cut_cells.cpp bodies/shapes.cpp particles/batch.cpp particles/batch_fields.cpp particles/batches.cpp
    particles/neighbours.cpp particles/species.cpp transforms.cpp
  KERNELS
    boundary_functions.cpp findings.cpp fluxes.cpp host_views.cpp integrals.cpp offload/field_launches.cpp
    offload/particle_launches.cpp offload/read_only_check.cpp rules.cpp tiles.cpp walls.cpp
    bodies/host_routines.cpp particles/coupling.cpp particles/kernels.cpp)
target_include_directories(ashlar_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(ashlar_c PRIVATE .)
target_link_libraries(ashlar_c PUBLIC ashlar::ashlar)
