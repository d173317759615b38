#!/usr/bin/env python3
"""Runs clang-tidy in parallel on the project's .cpp files: as the cpu preset compiles them, or else as hip does.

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
from concurrent.futures import ThreadPoolExecutor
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
    """The file, or those that it includes if it is one of CMake's unity files."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', file.read_text(encoding="utf-8"))]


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


def fingerprint(source: Path, options: list[str], llvm: int) -> str:
    """A hash of all that decides the verdict."""
    text = output_of(f"clang++-{llvm}", *EXPAND_INCLUDES, *options, str(source))
    parts = [shlex.join(options).encode(), text, *tidy_setup(source.parent, llvm)]
    return hashlib.sha256(b"\0".join(parts).replace(bytes(ROOT), b"")).hexdigest()


def is_tidy(source: Path, options: list[str], llvm: int) -> bool:
    try:
        record = PASSES / fingerprint(source, options, llvm)
    except subprocess.CalledProcessError:
        return False  # Clang has said why.
    if record.exists():
        return True
    # clang-tidy 19 takes its header filter from the working directory's settings, not the file's.
    command = [f"clang-tidy-{llvm}", "--quiet", str(source), "--", "-Qunused-arguments", *options]
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    record.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", help="check only these files")
    chosen = {file.resolve() for file in parser.parse_args().files}

    cpu, hip = (read_sources(ROOT / "build" / preset / "compile_commands.json") for preset in ("cpu", "hip"))
    for file in chosen - cpu.keys() - hip.keys():
        sys.exit(f"{file} is in neither build; name a .cpp file that is built")
    jobs = [(file, hip[file], llvm_for(hip[file])) for file in hip if file not in cpu or file == ALSO_AS_HIP]
    jobs += [(file, options, LLVM_FOR_CXX) for file, options in cpu.items()]
    jobs = [job for job in jobs if not chosen or job[0] in chosen]

    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(is_tidy, *zip(*jobs)))
    print(f"{sum(verdicts)} of {len(jobs)} files pass clang-tidy")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
