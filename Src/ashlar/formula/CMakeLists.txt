ashlar_add_sources(ashlar_mesh SOURCES formula.cpp program/compiler.cpp program/one_point.cpp KERNELS fill.cpp walls.cpp)
