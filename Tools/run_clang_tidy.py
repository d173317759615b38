#!/usr/bin/env python3
"""Runs clang-tidy in parallel on the project's .cpp files: as the cpu preset compiles them, or else as hip does.

Most of its time goes on headers, so the files of a folder are first checked as one text, and singly only if that fails.
A file that has passed, in any clone, is not checked again until it, a header, an option or clang-tidy changes.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ashlar" / "clang-tidy"
# LLVM 22 passes over system headers, which makes it three times as fast, but it cannot parse Debian's ROCm as HIP.
LLVM_FOR_CXX = 22
LLVM_FOR_HIP = 19
# Unlike plain preprocessing, this keeps NOLINT comments.
EXPAND_INCLUDES = ("-E", "-frewrite-includes", "--offload-host-only", "-Qunused-arguments")

# Clang stops at a g++ option that it does not know, so it gets only those that affect how a file is parsed.
PARSING_OPTIONS = ("-D", "-U", "-I", "-isystem", "-std=", "-march=", "-fopenmp", "-pthread",
                   "-x", "--offload-arch=", "--rocm-")
OPTIONS_BEFORE_A_VALUE = ("-D", "-U", "-I", "-isystem", "-x")

# It is in both builds, and brings in the launchers' GPU side.
ALSO_AS_HIP = ROOT / "Src/ashlar/mesh/measures.cpp"
MOST_FILES_JOINED = 24


@dataclass(frozen=True)
class Job:
    source: Path
    options: tuple[str, ...]
    llvm: int


def parsing_options(command: str) -> list[str]:
    words = shlex.split(command)
    return [
        word
        for previous, word in zip(words, words[1:])
        if word.startswith(PARSING_OPTIONS) or previous in OPTIONS_BEFORE_A_VALUE
    ]


def llvm_for(options: list[str]) -> int:
    languages = [word for previous, word in zip(options, options[1:]) if previous == "-x"]
    return LLVM_FOR_HIP if languages[-1:] == ["hip"] else LLVM_FOR_CXX


def sources_in(file: Path) -> list[Path]:
    """The file, or those that it includes if it is a unity file."""
    if file.parent.name != "Unity":
        return [file]
    return [(file.parent / name).resolve() for name in re.findall(r'#include "(.+)"', file.read_text(encoding="utf-8"))]


def read_sources(database: Path) -> dict[Path, list[str]]:
    """The options of each of our own sources, leaving out generated and fetched ones."""
    if not database.is_file():
        sys.exit(f"{database} is missing; run cmake --preset {database.parent.name}")
    sources = {}
    for entry in json.loads(database.read_text(encoding="utf-8")):
        for path in sources_in(Path(entry["directory"], entry["file"]).resolve()):
            if path.suffix == ".cpp" and path.is_relative_to(ROOT) and not path.is_relative_to(database.parent):
                sources[path] = parsing_options(entry["command"])
    return sources


def output_of(*command: str) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


@functools.cache
def tidy_setup(folder: Path, llvm: int) -> tuple[bytes, bytes]:
    """The settings and the version of clang-tidy, which the files of one folder share."""
    settings = output_of(f"clang-tidy-{llvm}", "--dump-config", str(folder / "any.cpp"), "--")
    return settings, output_of(f"clang++-{llvm}", "-dumpversion")


def record_of(job: Job) -> Path | None:
    """The file that says that it has passed, named by a hash of all that decides that. None if clang has refused it."""
    try:
        text = output_of(f"clang++-{job.llvm}", *EXPAND_INCLUDES, *job.options, str(job.source))
    except subprocess.CalledProcessError:
        return None
    parts = [shlex.join(job.options).encode(), text, *tidy_setup(job.source.parent, job.llvm)]
    return PASSES / hashlib.sha256(b"\0".join(parts).replace(bytes(ROOT), b"")).hexdigest()


def run_tidy(source: Path, like: Job) -> subprocess.CompletedProcess[str]:
    # clang-tidy 19 takes its header filter from the working directory's settings, not the file's.
    command = [f"clang-tidy-{like.llvm}", "--quiet", str(source), "--", "-Qunused-arguments", *like.options]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


def joined_text(jobs: list[Job]) -> str:
    """The files one after another, so that the checks that look only at the main file see them all."""
    included: set[str] = set()
    text = ""
    for job in jobs:
        lines = job.source.read_text(encoding="utf-8").splitlines(keepends=True)
        text += "".join(line for line in lines if line not in included)
        included.update(line for line in lines if line.startswith("#include"))
    return text


def pass_together(jobs: list[Job]) -> bool:
    # Beside the files, so that it has their settings and finds their headers.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=jobs[0].source.parent, prefix=".joined",
                                     suffix=".cpp") as source:
        source.write(joined_text(jobs))
        source.flush()
        result = run_tidy(Path(source.name), jobs[0])
    if result.returncode != 0:
        reason = result.stdout.partition("\n")[0]
        print(f"checking {len(jobs)} files singly, which is slower, because together they give: {reason}", flush=True)
    return result.returncode == 0


def passes_alone(job: Job) -> bool:
    result = run_tidy(job.source, job)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def those_that_pass(group: list[Job]) -> list[Job]:
    return group if len(group) > 1 and pass_together(group) else list(filter(passes_alone, group))


def groups_of(jobs: list[Job]) -> list[list[Job]]:
    """Files of one folder and with the same options, the longest groups first."""
    alike: dict[tuple[Path, tuple[str, ...], int], list[Job]] = {}
    for job in jobs:
        alike.setdefault((job.source.parent, job.options, job.llvm), []).append(job)
    groups = [same[first:first + MOST_FILES_JOINED]
              for same in alike.values() for first in range(0, len(same), MOST_FILES_JOINED)]
    return sorted(groups, key=len, reverse=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", help="check only these files")
    chosen = {file.resolve() for file in parser.parse_args().files}

    cpu, hip = (read_sources(ROOT / "build" / preset / "compile_commands.json") for preset in ("cpu", "hip"))
    for file in chosen - cpu.keys() - hip.keys():
        sys.exit(f"{file} is in neither build; name a .cpp file that is built")
    jobs = [Job(file, tuple(options), llvm_for(options))
            for file, options in hip.items() if file not in cpu or file == ALSO_AS_HIP]
    jobs += [Job(file, tuple(options), LLVM_FOR_CXX) for file, options in cpu.items()]
    jobs = [job for job in jobs if not chosen or job.source in chosen]

    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        records = {job: record for job, record in zip(jobs, pool.map(record_of, jobs)) if record is not None}
        unchecked = [job for job, record in records.items() if not record.exists()]
        for passed in pool.map(those_that_pass, groups_of(unchecked)):
            for job in passed:
                records[job].touch()
    count = sum(record.exists() for record in records.values())
    print(f"{count} of {len(jobs)} files pass clang-tidy")
    return 0 if count == len(jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
