#!/bin/bash
# From Ashlar's folder, or with ASHLAR_DIR naming it:
#   sbatch -A PROJECT -N NODES Tools/Machines/Frontier/job.sbatch PROGRAM [inputs-file] [key=value ...]
#SBATCH --job-name=ashlar
#SBATCH --nodes=1
#SBATCH --time=00:30:00
# Three minutes before the end, a simulation writes a checkpoint and stops.
#SBATCH --signal=USR1@180

# shellcheck source=Tools/Machines/Frontier/modules.sh
source "${ASHLAR_DIR:-$SLURM_SUBMIT_DIR}/Tools/Machines/Frontier/modules.sh" || exit

# A rank for each of a node's eight devices, on the seven cores nearest to it.
srun --ntasks-per-node=8 --cpus-per-task=7 --gpus-per-task=1 --gpu-bind=closest "${@:?name the program to run}"
