#!/bin/bash
# Runs the doctor, the benchmarks and the tests, and writes ashlar-report-JOB.txt.
# From Ashlar's folder, or with ASHLAR_DIR naming it:
#   sbatch -A PROJECT Tools/Machines/Frontier/first_day.sbatch [BUILD_FOLDER]
#SBATCH --job-name=ashlar-first-day
# Two nodes, so that messages also cross the network.
#SBATCH --nodes=2
#SBATCH --time=02:00:00
#SBATCH --no-requeue

machines=${ASHLAR_DIR:-$SLURM_SUBMIT_DIR}/Tools/Machines
# shellcheck source=Tools/Machines/first_day.sh
source "$machines/first_day.sh" || exit
first_day "$machines/Frontier" "$@"
