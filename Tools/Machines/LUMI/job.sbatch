#!/bin/bash
# From Ashlar's folder, or with ASHLAR_DIR naming it:
#   sbatch -A PROJECT -N NODES Tools/Machines/LUMI/job.sbatch PROGRAM [inputs-file] [key=value ...]
#SBATCH --job-name=ashlar
#SBATCH --partition=standard-g
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --time=00:30:00
# Three minutes before the end, a simulation writes a checkpoint and stops.
#SBATCH --signal=USR1@180

# shellcheck source=Tools/Machines/LUMI/modules.sh
source "${ASHLAR_DIR:-$SLURM_SUBMIT_DIR}/Tools/Machines/LUMI/modules.sh" || exit

# Rank n of a node sees only device n, and runs on a core next to it.
# shellcheck disable=SC2016  # each rank expands it
srun --cpu-bind=map_cpu:49,57,17,25,1,9,33,41 \
    bash -c 'ROCR_VISIBLE_DEVICES=$SLURM_LOCALID exec "$@"' bind-gpu "${@:?name the program to run}"
