ashlar_add_sources(ashlar_simulation
  SOURCES
    image.cpp output_folder.cpp plot.cpp stored_state.cpp surface.cpp
    chombo/layout.cpp files/atomic_output.cpp files/files.cpp
    files/record_writer.cpp files/series.cpp files/shared_pages.cpp picture/canvas.cpp picture/figure.cpp
    picture/font.cpp picture/pixel_map.cpp picture/png_encoding.cpp picture/scale.cpp picture/slice.cpp
    plot/plot_values.cpp plot/snapshot_reading.cpp plotfile/coordinate_code.cpp plotfile/fab.cpp
    plotfile/header_text.cpp plotfile/headers.cpp plotfile/vtk_blocks.cpp picture/plane.cpp
    picture/colour_scale.cpp picture/picture_keys.cpp picture/slice_drawing.cpp files/csv.cpp
    plotfile/particles.cpp plotfile/plan.cpp plotfile/plot.cpp plotfile/reader.cpp plotfile/stored_particles.cpp
    plotfile/stored_records.cpp read/header_validation.cpp read/reader.cpp read/stored_state_fill.cpp
  KERNELS
    picture/slice_particles.cpp plot/plotted_particles.cpp)
target_link_libraries(ashlar_simulation PRIVATE Threads::Threads)

if(ASHLAR_HAS_PNG)
  target_link_libraries(ashlar_simulation PRIVATE PNG::PNG)
endif()

if(NOT ASHLAR_HAS_HDF5)
  target_sources(ashlar_simulation PRIVATE hdf5/without_hdf5.cpp)
  return()
endif()

ashlar_add_sources(ashlar_simulation SOURCES
  checkpoint/batches.cpp checkpoint/data_files.cpp checkpoint/data_writer.cpp checkpoint/declared.cpp
  checkpoint/index.cpp checkpoint/reader.cpp checkpoint/restore.cpp checkpoint/rows.cpp checkpoint/save.cpp
  chombo/particles.cpp chombo/plot.cpp chombo/reader.cpp
  hdf5/builder.cpp hdf5/calls.cpp hdf5/geometry_attributes.cpp hdf5/input.cpp hdf5/memory_file.cpp
  hdf5/shared_dataset.cpp hdf5/zlib_calls.cpp)
# By their paths, so that a program which uses an installed Ashlar needs no C compiler to find them again. An HDF5 that
# was built with CMake is found as a target, which that program would not have.
set(ashlar_hdf5_libraries "${HDF5_LIBRARIES}" CACHE INTERNAL "")
if(HDF5_LIBRARIES MATCHES "^(hdf5::)?hdf5-shared$")
  set(ashlar_hdf5_libraries "${HDF5_C_LIBRARY}" CACHE INTERNAL "")
endif()
target_link_libraries(ashlar_simulation PRIVATE ${ashlar_hdf5_libraries} ZLIB::ZLIB)
target_include_directories(ashlar_simulation SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
if(HDF5_IS_PARALLEL)
  target_link_libraries(ashlar_simulation PRIVATE MPI::MPI_CXX)
  target_compile_definitions(ashlar_simulation PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
