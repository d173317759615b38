cmake_minimum_required(VERSION 3.25)
project(heat LANGUAGES CXX)

# Copied out of Ashlar's tree: cmake -B build -DCMAKE_BUILD_TYPE=Release -DASHLAR_SOURCE=<a checkout of Ashlar>
if(NOT TARGET ashlar::ashlar)
  set(ASHLAR_SOURCE ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE PATH "A checkout of Ashlar")
  include(FetchContent)
  FetchContent_Declare(ashlar SOURCE_DIR ${ASHLAR_SOURCE})
  FetchContent_MakeAvailable(ashlar)
endif()

add_executable(heat heat.cpp)
target_link_libraries(heat PRIVATE ashlar::ashlar)
ashlar_enable_kernels(heat)
