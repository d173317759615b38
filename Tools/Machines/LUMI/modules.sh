# shellcheck shell=bash
# Source this on LUMI, to build and to run. The only place that names this machine's versions.
module load LUMI/25.03 partition/G PrgEnv-cray rocm/6.3.4 cray-hdf5 cray-python buildtools/25.03 || return

export MPICH_GPU_SUPPORT_ENABLED=1
# Slingshot then matches messages in software when its hardware's entries run out, and does not abort.
export FI_CXI_RX_MATCH_MODE=hybrid
