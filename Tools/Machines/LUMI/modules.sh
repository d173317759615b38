# shellcheck shell=bash
# Source this on LUMI, to build and to run. The only place that names this machine's versions.
module load LUMI/25.03 partition/G rocm/6.3.4 cray-hdf5 buildtools/25.03 || return

export MPICH_GPU_SUPPORT_ENABLED=1
