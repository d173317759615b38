"""Runs the built programs as a user would. CTest says where they are."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

BIN = Path(os.environ["ASHLAR_BIN"])
SOURCE = Path(os.environ["ASHLAR_SOURCE"])
MPIEXEC = os.environ.get("ASHLAR_MPIEXEC")
ON_NVIDIA = "ASHLAR_ON_NVIDIA" in os.environ
HAS_FFT = "ASHLAR_HAS_FFT" in os.environ
HAS_HDF5 = "ASHLAR_HAS_HDF5" in os.environ


def rank_counts(*counts):
    """Those of `counts` that this build can run on."""
    return [count for count in counts if count == 1 or MPIEXEC]


def run(program, *arguments, ranks=1, threads=None, check=True, cwd=None, environment=None):
    launcher = [MPIEXEC, "-n", str(ranks)] if ranks > 1 else []
    environment = {**os.environ, **(environment or {})}
    if threads:
        environment["OMP_NUM_THREADS"] = str(threads)
    command = [*launcher, str(BIN / program), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=cwd, timeout=500)
    if check and result.returncode != 0:
        raise AssertionError(f"{command} ended with status {result.returncode}:\n{result.stdout}{result.stderr}")
    return result


def results(folder):
    """Its summary.json, without the entries that depend on the machine and the ranks."""
    summary = json.loads((folder / "summary.json").read_text())
    del summary["seconds"], summary["imbalance"]
    return summary


def summary_of(program, *arguments, **how):
    """The summary.json of a run whose output is thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        run(program, *arguments, f"output.dir={folder}", **how)
        return json.loads(Path(folder, "summary.json").read_text())
