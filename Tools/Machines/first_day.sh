# shellcheck shell=bash
# Tries a build on a machine, and writes one report that a user can send to Ashlar's developers. Each section has a time
# limit and runs whatever came of those before it; together they fit a job of two hours.

# section TITLE COMMAND...
section() {
    local title=$1 start=$SECONDS outcome=ok
    shift
    echo "==== $title"
    "$@" || { outcome="FAILED with status $?"; ((++failures)); }
    outcomes+=("$title: $outcome, in $((SECONDS - start)) s")
    printf -- '---- %s\n\n' "${outcomes[-1]}"
}

# within MINUTES COMMAND...
within() { timeout --verbose --kill-after=30 "$1m" "${@:2}"; }

describe_job() {
    echo "${machine##*/}, job $SLURM_JOB_ID, ${SLURM_JOB_NUM_NODES:-1} node(s), $(date --utc '+%F %R UTC')"
    echo "commit $(git -C "$ashlar" describe --always --dirty 2>/dev/null || echo unknown)"
    srun --version
}

load_modules() {
    local status name
    # shellcheck source=/dev/null  # each machine's is checked by itself
    source "$machine/modules.sh"
    status=$?
    module list
    # Only these, because a job's environment may hold secrets.
    for name in ROCM_PATH CRAY_MPICH_VERSION MPICH_GPU_SUPPORT_ENABLED FI_CXI_RX_MATCH_MODE \
        GTL_DISABLE_HSA_IPC_SIGNAL_CACHE HSA_XNACK ASHLAR_GPU_AWARE_MPI; do
        echo "$name=${!name-}"
    done
    return $status
}

# compare_digests ARGUMENT...: a benchmark must give the same bits on one rank and on all the job's GPUs.
compare_digests() {
    local one all pattern='"digest":"[0-9a-f]+"'
    one=$(within 1 "$machine/launch" -n 1 "$build/bin/ashlar-bench" "$@" reps=1) || return
    echo "one rank:  $one"
    all=$(within 1 "$machine/launch" "$build/bin/ashlar-bench" "$@" reps=1) || return
    echo "all ranks: $all"
    [[ $one =~ $pattern && $all == *"${BASH_REMATCH[0]}"* ]] && return
    echo "The digests differ."
    return 1
}

# figures.py also fails on a missed time, but its times are another GPU's. Here only a wrong or missing result does.
run_benchmarks() {
    local bench=("$machine/launch" -n 1 "$build/bin/ashlar-bench")
    echo "The required times and the goals are those of an NVIDIA H100, so MISSED is no fault here."
    within 25 python3 -B "$ashlar/Tests/Benchmarks/figures.py" gpu "${bench[*]@Q}" | tee figures.txt
    grep -q 'requirements hold' figures.txt && ! grep -q WRONG figures.txt
}

write_report() {
    local case
    section job describe_job
    section modules load_modules
    section "configure summary" cat "$build/configure_summary.txt"
    section doctor within 3 "$machine/launch" "$build/bin/ashlar" doctor
    # The tests start a program of one rank without srun. If MPI does not allow that, this explains their failures.
    section "doctor without srun" within 2 "$build/bin/ashlar" doctor
    for case in heat:20 sum:33 poisson:21 composite:16 particles:9; do
        section "digest of ${case%:*}" compare_digests "case=${case%:*}" "n=${case#*:}"
    done
    section benchmarks run_benchmarks
    # Those labelled host use no GPU, and some of them compile.
    section tests within 70 ctest --test-dir "$build" --label-exclude host --output-on-failure --no-tests=error
    echo "==== outcome"
    printf '%s\n' "${outcomes[@]}"
}

# first_day MACHINE_FOLDER [BUILD_FOLDER]
first_day() {
    local machine ashlar build work report=$PWD/ashlar-report-$SLURM_JOB_ID.txt outcomes=() failures=0
    machine=$(realpath "$1")
    ashlar=$(realpath "$machine/../../..")
    local preset=${machine##*/}
    build=$(realpath --canonicalize-missing "${2:-$ashlar/build/${preset,,}}")

    # The checkpoint benchmark writes to the current folder, which is best on the file system that runs will use.
    work=$(mktemp --directory "$PWD/ashlar-first-day-XXXXXX") && cd "$work" || return
    echo "Writing $report"
    write_report >"$report" 2>&1 || return
    rm -rf "$work"
    printf '%s\n' "${outcomes[@]}"
    ((failures == 0))
}
