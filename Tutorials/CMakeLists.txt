add_subdirectory(Heat)
add_subdirectory(Vortex)

ashlar_enable_warnings(heat)
ashlar_enable_warnings(vortex)
