# shellcheck shell=bash
# Source this on Frontier, to build and to run. The only place that names this machine's versions.
module load PrgEnv-cray cpe/25.09 rocm/6.4.2 craype-accel-amd-gfx90a cray-hdf5 cray-python cmake ninja || return

# The libraries of a programming environment that is not the default are not on the default path.
export LD_LIBRARY_PATH=$CRAY_LD_LIBRARY_PATH${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export MPICH_GPU_SUPPORT_ENABLED=1
# Slingshot then matches messages in software when its hardware's entries run out, and does not abort.
export FI_CXI_RX_MATCH_MODE=hybrid
# Messages between the GPUs of a node then reuse their IPC signals, as OLCF advises up to Cray MPICH 9.0.1.
# From 9.1.0 the setting is GTL_ENABLE_HSA_IPC_SIGNAL_CACHE=1.
export GTL_DISABLE_HSA_IPC_SIGNAL_CACHE=0
