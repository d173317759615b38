add_executable(ashlar_command)
ashlar_add_sources(ashlar_command
  SOURCES compare.cpp comparison.cpp doctor.cpp finest_cells.cpp frames.cpp info.cpp main.cpp norms.cpp placement.cpp
          radial.cpp run_folder.cpp slice.cpp stored_fluid.cpp tables.cpp
  KERNELS self_test.cpp)
set_target_properties(ashlar_command PROPERTIES OUTPUT_NAME ashlar)
target_link_libraries(ashlar_command PRIVATE ashlar::simulation fmt::fmt)
ashlar_enable_warnings(ashlar_command)
