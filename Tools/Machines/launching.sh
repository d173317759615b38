# shellcheck shell=bash disable=SC2034  # the variables are for the script that sources this
# What each machine's `launch` shares: it reads the script's arguments into `placement`, which holds srun's options for
# the number of ranks, and `program`, which holds the rest.

placement=(--ntasks-per-node=8)
if [[ ${1-} == -n ]]; then
    if [[ ${2-} != [1-8] ]]; then
        echo "launch: -n takes 1 to 8 ranks, one for each GPU of a node, and was given '${2-}'" >&2
        exit 2
    fi
    # On the job's first node, whose /tmp is that of the tests that call this.
    placement=(--nodes=1 --relative=0 --ntasks="$2" --ntasks-per-node="$2")
    shift 2
fi
if (($# == 0)); then
    echo "launch: name the program to run" >&2
    exit 2
fi
program=("$@")
