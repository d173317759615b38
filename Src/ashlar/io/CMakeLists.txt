target_sources(ashlar_ashlar PRIVATE
  canvas.cpp figure.cpp files.cpp font.cpp output_folder.cpp picture.cpp plotfile.cpp plotfile_headers.cpp
  plotfile_particles.cpp plotfile_plan.cpp png_encoding.cpp scale.cpp slice.cpp snapshot_reading.cpp)

if(ASHLAR_HAS_PNG)
  target_link_libraries(ashlar_ashlar PRIVATE PNG::PNG)
endif()
