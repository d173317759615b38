cmake_minimum_required(VERSION 3.25)
project(shallow LANGUAGES CXX Fortran)

# Copied out of Ashlar's tree, this takes an installed Ashlar if CMAKE_PREFIX_PATH leads to one, or else clones it:
#   cmake -B build -DCMAKE_BUILD_TYPE=Release -DASHLAR_REPOSITORY=<its git URL, or the path of a checkout>
if(NOT TARGET ashlar::ashlar)
  set(ASHLAR_REPOSITORY ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE STRING "Where to clone Ashlar from")
  include(FetchContent)
  FetchContent_Declare(ashlar GIT_REPOSITORY ${ASHLAR_REPOSITORY} GIT_TAG main
                       FIND_PACKAGE_ARGS CONFIG COMPONENTS Fortran)
  FetchContent_MakeAvailable(ashlar)
endif()

add_executable(shallow bed.f90 host.f90 kernels.f90 scheme.f90 shallow.f90)
ashlar_enable_offload(shallow)
target_compile_definitions(shallow PRIVATE "SHALLOW_BED='${CMAKE_CURRENT_SOURCE_DIR}/bay.asc'")
