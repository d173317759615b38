# The readers under libFuzzer. It is a project of its own, which Tools/fuzz builds; the io tests use the same targets.
cmake_minimum_required(VERSION 3.25)
project(ashlar_fuzz LANGUAGES C CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
foreach(package IN ITEMS MPI OPENMP FORTRAN)
  set(ASHLAR_${package} OFF CACHE STRING "")
endforeach()
set(ASHLAR_HDF5 ON CACHE STRING "")
add_subdirectory(../.. ashlar EXCLUDE_FROM_ALL)

find_package(HDF5 REQUIRED COMPONENTS C)
add_library(fuzz_targets STATIC
  checkpoint_target.cpp formula_target.cpp hdf5_listing.cpp inputs_target.cpp mutation.cpp plotfile_target.cpp
  stl_target.cpp stored_files.cpp ../io/sample_run.cpp)
target_include_directories(fuzz_targets PUBLIC .. PRIVATE ${HDF5_INCLUDE_DIRS})
target_compile_definitions(fuzz_targets PRIVATE STORED_FILES="${PROJECT_SOURCE_DIR}/../Stored")
target_link_libraries(fuzz_targets PUBLIC ashlar::simulation)

foreach(name IN ITEMS inputs formula stl plotfile checkpoint)
  add_executable(fuzz_${name} main.cpp)
  target_compile_definitions(fuzz_${name} PRIVATE MAKE_TARGET=${name}_target)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_targets)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
endforeach()
