cmake_minimum_required(VERSION 3.25)
project(vortex LANGUAGES CXX)

# Copied out of Ashlar's tree, this takes an installed Ashlar if CMAKE_PREFIX_PATH leads to one, or else clones it:
#   cmake -B build -DCMAKE_BUILD_TYPE=Release -DASHLAR_REPOSITORY=<its git URL, or the path of a checkout>
if(NOT TARGET ashlar::ashlar)
  set(ASHLAR_REPOSITORY ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE STRING "Where to clone Ashlar from")
  include(FetchContent)
  FetchContent_Declare(ashlar GIT_REPOSITORY ${ASHLAR_REPOSITORY} GIT_TAG main FIND_PACKAGE_ARGS CONFIG)
  FetchContent_MakeAvailable(ashlar)
endif()

add_executable(vortex vortex.cpp)
# All of Ashlar but its solvers, which shortens the build. A program that needs them links ashlar::ashlar.
target_link_libraries(vortex PRIVATE ashlar::simulation)
ashlar_enable_kernels(vortex)
