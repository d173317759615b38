#!/usr/bin/env python3
"""Runs clang-tidy in parallel on the project's .cpp files in a compilation database, whichever compiler wrote it."""

import argparse
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Clang stops at a g++ option that it does not know, so it gets only those that affect how a file is parsed.
PARSING_OPTIONS = ("-D", "-U", "-I", "-isystem", "-include", "-std=", "-march=", "-fopenmp", "-pthread")
OPTIONS_BEFORE_A_VALUE = ("-D", "-U", "-I", "-isystem", "-include")


def parsing_options(command: str) -> list[str]:
    words = shlex.split(command)
    return [
        word
        for previous, word in zip(words, words[1:])
        if word.startswith(PARSING_OPTIONS) or previous in OPTIONS_BEFORE_A_VALUE
    ]


def read_sources(database: Path) -> dict[Path, list[str]]:
    """The options of each of our own sources, leaving out generated and fetched ones."""
    sources = {}
    for entry in json.loads(database.read_text(encoding="utf-8")):
        path = Path(entry["directory"], entry["file"]).resolve()
        if path.suffix == ".cpp" and path.is_relative_to(ROOT) and not path.is_relative_to(database.parent):
            sources[path] = parsing_options(entry["command"])
    return sources


def is_tidy(source: Path, options: list[str]) -> bool:
    result = subprocess.run(["clang-tidy-19", "--quiet", str(source), "--", *options], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="a compile_commands.json")
    parser.add_argument("files", type=Path, nargs="*", help="check only these files")
    arguments = parser.parse_args()
    if not arguments.database.is_file():
        sys.exit(f"{arguments.database} is missing; configure first, for example by running Tools/check")

    sources = read_sources(arguments.database.resolve())
    if not sources:
        sys.exit(f"{arguments.database} lists no source under {ROOT}; configure again")
    files = [file.resolve() for file in arguments.files] or list(sources)
    for file in files:
        if file not in sources:
            sys.exit(f"{file} is not in {arguments.database}; name a .cpp file that is built")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(is_tidy, files, [sources[file] for file in files]))
    print(f"{sum(verdicts)} of {len(files)} files pass clang-tidy")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
