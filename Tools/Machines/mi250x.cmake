# What the toolchain files of Cray machines with MI250X GPUs share.

if(NOT DEFINED ENV{ROCM_PATH})
  message(FATAL_ERROR "ROCM_PATH is not set, so no modules are loaded. First: source ${ashlar_machine}/modules.sh")
endif()

set(ASHLAR_BACKEND HIP CACHE STRING "Where kernels run")
set(ASHLAR_MPI ON CACHE STRING "Run on several ranks")
# A job that cannot write a checkpoint loses its work, so a missing HDF5 is an error here.
set(ASHLAR_HDF5 ON CACHE STRING "Write checkpoints and HDF5 plots")
if(DEFINED ENV{HDF5_DIR})
  set(HDF5_ROOT $ENV{HDF5_DIR})
endif()
set(GPU_TARGETS gfx90a CACHE STRING "AMD GPUs to build for")
set(CMAKE_CXX_FLAGS_INIT --rocm-path=$ENV{ROCM_PATH})

# The tests start their ranks with srun, and need the modules' Python: the system's is too old.
set(MPIEXEC_EXECUTABLE ${ashlar_machine}/launch CACHE FILEPATH "Starts the ranks of a program")
find_program(ASHLAR_PYTHON python3 PATHS ENV PATH NO_DEFAULT_PATH)
