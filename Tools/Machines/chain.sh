# shellcheck shell=bash
# Runs a program in a Slurm job, and queues the job again if the run stopped for lack of time.
#
# `scontrol requeue` keeps the job's number, account, nodes, options, environment and arguments exactly, which a new
# `sbatch` could only copy in part. It also lets one `scancel` end the whole chain.

say() { echo "chain: $*"; }

# run_until_time_is_up LOG COMMAND...: copies the command's output to LOG, and returns its status.
# Slurm's warning of the time limit comes to this shell alone, which passes it on to the ranks and sets `time_is_up`.
# A user's `scancel --signal=USR1` goes straight to the ranks, so the two can be told apart.
run_until_time_is_up() {
    local log=$1 interrupted status
    shift
    trap 'time_is_up=yes interrupted=yes; scancel --signal=USR1 "$job"' USR1
    # In the background, since a shell takes no signal while it runs a command. tee outlives a scancel, so that the
    # ranks can still print while they write their checkpoint.
    (set -o pipefail; "$@" | (trap '' TERM; exec tee "$log")) &
    while true; do
        interrupted=
        wait $!
        status=$?
        [[ $interrupted ]] || return $status
    done
}

# step_to_continue_from LOG: prints the step of the checkpoint, if the run stopped for lack of time.
step_to_continue_from() {
    local reasons='time\.wall_limit'
    [[ $time_is_up ]] && reasons+='|SIGUSR1'
    sed -nE "s/^stopped by ($reasons), with a checkpoint of step ([0-9]+);.*/\2/p" "$1" | tail -n 1
}

# run_chain MACHINE_FOLDER PROGRAM [ARGUMENT ...]
run_chain() {
    local machine=$1 max_jobs=${ASHLAR_MAX_JOBS:-10}
    shift
    if [[ ! $max_jobs =~ ^[1-9][0-9]{0,5}$ ]]; then
        say "ASHLAR_MAX_JOBS is '$max_jobs'; it must be a number of jobs, from 1 to 999999" >&2
        return 2
    fi
    # shellcheck source=/dev/null  # each machine's is checked by itself
    source "$machine/modules.sh" || return

    # One task of a job array has the number of the whole array.
    local job=$SLURM_JOB_ID
    [[ ${SLURM_ARRAY_JOB_ID-} ]] && job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID

    # Slurm also requeues a job whose node fails, so its own count of restarts does not say what the chain has done.
    local record=$PWD/.ashlar-chain-$job jobs_done=0 last_step=-1
    if ((${SLURM_RESTART_COUNT:-0} > 0)) && [[ -f $record ]]; then
        read -r jobs_done last_step <"$record"
        set -- "$@" restart=latest
        say "job $((jobs_done + 1)) of at most $max_jobs continues from step $last_step"
    fi

    local log status step time_is_up=
    log=$(mktemp) || return
    run_until_time_is_up "$log" "$machine/launch" "$@"
    status=$?
    step=$(step_to_continue_from "$log")
    rm -f "$log" "$record"
    ((++jobs_done))

    if ((status != 0)); then
        say "ends, because the run failed with status $status"
        return $status
    elif [[ ! $step ]]; then
        say "ends, because the run did not say that it stopped for lack of time"
    elif ((step <= last_step)); then
        say "ends, because the run stopped at step $step, and the job before had reached step $last_step"
        return 1
    elif ((jobs_done >= max_jobs)); then
        say "ends at step $step, because ASHLAR_MAX_JOBS is $max_jobs; submit it with restart=latest to go on"
    else
        say "queues job $job again, to continue from step $step"
        echo "$jobs_done $step" >"$record" && scontrol requeue "$job" && return
        rm -f "$record"
        say "ends, because the job could not be queued again; submit it with restart=latest to go on"
        return 1
    fi
}
