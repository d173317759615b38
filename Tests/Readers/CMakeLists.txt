add_executable(write_sample write_sample.cpp)
target_include_directories(write_sample PRIVATE ..)
target_link_libraries(write_sample PRIVATE ashlar::ashlar)
ashlar_enable_warnings(write_sample)

add_executable(write_particles write_particles.cpp)
target_link_libraries(write_particles PRIVATE ashlar::ashlar)
ashlar_enable_warnings(write_particles)

foreach(reader yt yt_particles vtk)
  ashlar_add_test(readers.${reader} ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${reader}_test.py)
endforeach()
