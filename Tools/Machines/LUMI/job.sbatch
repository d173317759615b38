#!/bin/bash
# From Ashlar's folder, or with ASHLAR_DIR naming it:
#   sbatch -A PROJECT -N NODES Tools/Machines/LUMI/job.sbatch PROGRAM [inputs-file] [key=value ...]
#SBATCH --job-name=ashlar
#SBATCH --nodes=1
#SBATCH --partition=standard-g
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --time=00:30:00
# Three minutes before the end, a simulation writes a checkpoint and stops. The job then queues itself again, up to
# ASHLAR_MAX_JOBS jobs in all, and adds to the same log.
#SBATCH --signal=B:USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append

machines=${ASHLAR_DIR:-$SLURM_SUBMIT_DIR}/Tools/Machines
# shellcheck source=Tools/Machines/chain.sh
source "$machines/chain.sh" || exit
run_chain "$machines/LUMI" "$@"
