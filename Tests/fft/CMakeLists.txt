ashlar_add_test_program(fft SOURCES direct_test.cpp open_test.cpp transform_test.cpp RANKS 4)
if(ASHLAR_HAS_MPI)
  target_link_libraries(fft_test PRIVATE MPI::MPI_CXX)
  target_compile_definitions(fft_test PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
# Without a library, this takes the place of Ashlar's own file that calls one, so that the kernels still run.
if(NOT ASHLAR_HAS_FFT)
  target_sources(fft_test PRIVATE plain_sums.cpp)
  set_source_files_properties(plain_sums.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O2)
endif()

# And this is Ashlar as it is built without one.
ashlar_add_test_program(without_fft SOURCES without_test.cpp)
set(without_fft ${PROJECT_SOURCE_DIR}/Src/ashlar/device/fft/without_fft.cpp)
target_sources(without_fft_test PRIVATE ${without_fft})
set_source_files_properties(${without_fft} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)  # the tests' header is for -O1
target_link_libraries(without_fft_test PRIVATE fmt::fmt)
