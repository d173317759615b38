#!/usr/bin/env python3
"""Runs every benchmark that has a target, prints the figures of Docs/performance.md, and fails if one is missed."""

import argparse
import functools
import json
import math
import shlex
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import targets

TUTORIALS = Path(__file__).resolve().parents[2] / "Tutorials"
NO_OUTPUT = [f"output.{key}=0" for key in ("plot_every", "plot_interval", "image_every", "history_every")]


@functools.cache
def measure(command, arguments):
    finished = subprocess.run([*shlex.split(command), *arguments.split()], stdout=subprocess.PIPE, text=True)
    if finished.returncode != 0:
        sys.exit(f"{command} {arguments} ended with status {finished.returncode}")
    # A peer may also time parts of the case, each on a line of its own.
    results = [json.loads(line) for line in finished.stdout.splitlines() if line.startswith("{")]
    return next(result for result in results if f"case={result['case']}" in arguments.split())


@dataclass
class Row:
    name: str
    found: float
    required: float
    goal: float | None
    is_right: bool = True
    amrex: float | None = None
    limit: float | None = None
    rate: float | None = None  # in millions of cell updates a second
    share: float | None = None  # of the rate on a uniform mesh, in per cent

    def verdict(self):
        if not self.is_right:
            return "WRONG"
        if self.found > self.required:
            return "MISSED"
        return "goal" if self.goal and self.found <= self.goal else "required"


def name_of(arguments):
    return " ".join(word for word in arguments.removeprefix("case=").split() if not word.startswith("reps="))


def is_right(target, result):
    if result.get("setup_seconds", 0) > 2 * result["seconds"] or result.get("residual", 0) > 1e-10:
        return False
    if target.check is None:
        return True
    if target.tolerance is None:
        return result["check"] <= target.check
    return math.isclose(result["check"], target.check, rel_tol=target.tolerance)


def amrex_time(peer, target, result):
    """At its best box size, unless the row fixes that. The peer has no vortex."""
    if peer is None or result["case"] == "vortex":
        return target.amrex
    boxes = [""] if result["box"] else [f" box={box}" for box in sorted({32, 64, result["n"]})]
    return 1e3 * min(measure(peer, target.arguments + box)["seconds"] for box in boxes)


def timed_rows(bench, on_gpu, peer):
    copy = measure(bench, f"case=copy n={512 if on_gpu else 256}")
    bytes_per_ms = targets.least_bytes(copy) / (1e3 * copy["seconds"])
    for target in targets.GPU if on_gpu else targets.CPU:
        result = measure(bench, target.arguments)
        amrex = amrex_time(peer, target, result)
        required, goal = (wanted if on_gpu else amrex / wanted for wanted in (target.required, target.goal))
        yield Row(name_of(target.arguments), 1e3 * result["seconds"], required, goal, is_right(target, result), amrex,
                  targets.least_bytes(result) / bytes_per_ms)


@functools.cache
def summary_of(bench, command):
    """The tutorials lie beside ashlar-bench, and are started in the same way."""
    *launcher, program = shlex.split(bench)
    name, inputs, *settings = command.split()
    with tempfile.TemporaryDirectory(dir=".") as folder:
        subprocess.run([*launcher, Path(program).with_name(name), TUTORIALS / name.capitalize() / inputs, *settings,
                        *NO_OUTPUT, f"output.dir={folder}"], stdout=subprocess.DEVNULL, check=True)
        return json.loads(Path(folder, "summary.json").read_text())


def update_rate(summary):
    return summary["cell_updates"] / summary["seconds"]


def application_rows(bench):
    for application in targets.APPLICATIONS:
        summary = summary_of(bench, application.command)
        holds = application.bound is None or summary[application.bound[0]] <= application.bound[1]
        uniform = application.uniform and update_rate(summary_of(bench, application.uniform))
        yield Row(application.command, summary["seconds"], application.required, application.goal, holds,
                  rate=update_rate(summary) / 1e6, share=100 * update_rate(summary) / uniform if uniform else None)


def other_rows(bench, on_gpu):
    own = targets.GPU_OTHERS if on_gpu else targets.CPU_OTHERS
    for arguments, entry, unit, required, goal in targets.OTHERS + own:
        yield Row(f"{name_of(arguments)}: {entry}", measure(bench, arguments)[entry] / unit, required, goal)
    odd, even = (measure(bench, f"case=poisson n={n}")["seconds"] for n in (67, 64))
    yield Row("poisson n=67: seconds over those of n=64", odd / even, 2.5, None)


def text_of(value):
    return "" if value is None else f"{float(f'{value:.3g}'):,.10g}"


def print_table(rows, columns):
    """Row by row as they are measured, and returns them."""
    print("\n| Case |", " | ".join(columns), "| Meets |")
    print("|---" * (len(columns) + 2) + "|")
    shown = []
    for row in rows:
        cells = (text_of(getattr(row, member)) for member in columns.values())
        print(f"| `{row.name}` |", " | ".join(cells), f"| {row.verdict()} |", flush=True)
        shown.append(row)
    return shown


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", choices=["gpu", "cpu"], help="whose targets apply; those of the GPU are for an H100")
    parser.add_argument("bench", help="the command that runs ashlar-bench")
    parser.add_argument("--peer", help="a command that runs the same cases on AMReX; otherwise its stored times apply")
    parser.add_argument("--save", type=Path, help="a JSON file for the timed rows, from which chart.py draws")
    options = parser.parse_args()

    timed = print_table(timed_rows(options.bench, options.backend == "gpu", options.peer),
                        {"Ashlar": "found", "AMReX": "amrex", "Limit": "limit", "Required": "required", "Goal": "goal"})
    if options.save:
        options.save.write_text(json.dumps([asdict(row) for row in timed], indent=1) + "\n")
    rows = timed + print_table(other_rows(options.bench, options.backend == "gpu"),
                               {"Ashlar": "found", "Required": "required", "Goal": "goal"})
    if options.backend == "gpu":
        rows += print_table(application_rows(options.bench),
                            {"Seconds": "found", "Rate": "rate", "Share": "share",
                             "Required": "required", "Goal": "goal"})

    verdicts = [row.verdict() for row in rows]
    failed = verdicts.count("MISSED") + verdicts.count("WRONG")
    goals = sum(row.goal is not None for row in rows)
    print(f"\n{len(rows) - failed} of {len(rows)} requirements hold, and {verdicts.count('goal')} of {goals} goals")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
