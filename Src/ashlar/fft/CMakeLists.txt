ashlar_add_sources(ashlar_multigrid
  SOURCES pencils/decomposition.cpp pencils/transform_axis.cpp poisson/heat_kernels.cpp
  KERNELS fft.cpp pencils/mode_table.cpp pencils/pencils.cpp pencils/spectrum.cpp poisson/inverse_laplacian.cpp)
