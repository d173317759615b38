ashlar_add_sources(ashlar_mesh
  SOURCES
    body.cpp embed.cpp surface/mending.cpp surface/shells.cpp surface/stl.cpp surface/triangle_tree.cpp
  KERNELS
    cut_fields.cpp cut_measures.cpp extrapolation.cpp wall_forces.cpp scheme/cut_update.cpp scheme/merging.cpp
    cutting/body_cutter.cpp cutting/contents.cpp cutting/crossings.cpp cutting/descent.cpp cutting/survey.cpp
    shapes/combination.cpp shapes/solids.cpp surface/surface_shape.cpp
    cutting/fingerprint.cpp surface/wall_distances.cpp surface/wall_pieces.cpp)
