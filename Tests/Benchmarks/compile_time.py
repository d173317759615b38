"""Usage: compile_time.py PRESET... Prints the processor time that each configured preset takes over one_kernel.cpp."""

import json
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

BUILDS = Path(__file__).resolve().parents[2] / "build"


def seconds_used():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_once(entry):
    words = shlex.split(entry["command"])
    with tempfile.TemporaryDirectory() as folder:
        words[words.index("-o") + 1] = f"{folder}/one_kernel.o"
        before = seconds_used()
        subprocess.run(words, cwd=entry["directory"], check=True)
        return seconds_used() - before


for preset in sys.argv[1:]:
    entries = json.loads((BUILDS / preset / "compile_commands.json").read_text())
    [one_kernel] = [entry for entry in entries if entry["file"].endswith("one_kernel.cpp")]
    print(f"{preset}: {statistics.median(compile_once(one_kernel) for _ in range(3)):.1f} s")
