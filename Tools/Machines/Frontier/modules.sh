# shellcheck shell=bash
# Source this on Frontier, to build and to run. The only place that names this machine's versions.
module load PrgEnv-cray cpe/25.09 rocm/6.4.2 craype-accel-amd-gfx90a cray-hdf5 cmake ninja || return

# The libraries of a programming environment that is not the default are not on the default path.
export LD_LIBRARY_PATH=$CRAY_LD_LIBRARY_PATH${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export MPICH_GPU_SUPPORT_ENABLED=1
