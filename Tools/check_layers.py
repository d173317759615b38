#!/usr/bin/env python3
"""Checks that Src/ashlar keeps its layers, its public and internal headers, and its dependencies apart."""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

UMBRELLA = "ashlar/ashlar.hpp"
SOURCE_SUFFIXES = (".cpp", ".hpp", ".h", ".cu", ".in")

# A layer includes only itself and layers of lower rank, so siblings of equal rank cannot include each other.
RANKS = {"base": 0, "comm": 1, "device": 2, "geometry": 3, "mesh": 4, "formula": 5, "amr": 6, "bodies": 7,
         "fft": 7, "linear": 7, "multigrid": 8, "particles": 8, "io": 9, "sim": 10}
# The library ashlar::simulation is linked without these, so no other layer includes them.
SOLVER_LAYERS = {"fft", "linear", "multigrid"}

MPI_HEADERS = r"mpi(-ext)?\.h"
GPU_HEADERS = r"cuda|hip/|nvtx|nvToolsExt|.*roctx|cub/|thrust/|rocprim/|rocrand|cufft|rocfft|fftw"
CONFINED_HEADERS = {"comm": re.compile(MPI_HEADERS), "device": re.compile(GPU_HEADERS)}
PRIVATE_HEADERS = re.compile(rf"{MPI_HEADERS}|fmt/|(libpng\d*/)?png\.h|zlib\.h|hdf5|H5|rocprim/|cub/|.*fft[w3]*\.h$")

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
OPENING = re.compile(r"^namespace (ashlar|(ashlar::)?detail[\w: ]*) \{\n", re.MULTILINE)
DECLARATIONS = re.compile(r"((template <.*>|(class|struct|enum class) [^{\n]*;)\n)*\}")


@dataclass(frozen=True)
class Include:
    file: str
    line: int
    header: str
    quoted: bool

    def problem(self, reason: str) -> str:
        return f"{self.file}:{self.line}: includes {self.header}, {reason}"


def read_includes(source_root: Path) -> dict[str, list[Include]]:
    """The includes of each library file, under the name by which the file is itself included."""
    includes = {}
    for path in sorted((source_root / "ashlar").rglob("*")):
        if path.suffix in SOURCE_SUFFIXES:
            file = path.relative_to(source_root).as_posix().removesuffix(".in")
            matches = enumerate(map(INCLUDE.match, path.read_text(encoding="utf-8").splitlines()), start=1)
            includes[file] = [Include(file, line, match[2], match[1] == '"') for line, match in matches if match]
    return includes


def layer_of(file: str) -> str:
    return file.split("/")[1]


def objection(file: str, header: str) -> str | None:
    """Why a library file may not include one of the library's headers, if it may not."""
    layer, other = layer_of(file), layer_of(header)
    if other in RANKS and (file == UMBRELLA or other == layer):
        return None
    if other not in RANKS or RANKS[other] >= RANKS[layer]:
        return f"which is not in {layer} or a layer before it"
    if other in SOLVER_LAYERS and layer not in SOLVER_LAYERS:
        return "which only the solvers may include"
    return None


def layering_problems(include: Include) -> Iterator[str]:
    if ".." in include.header or (include.quoted and not include.header.startswith("ashlar/")):
        yield include.problem('which hides its layer; write "ashlar/<layer>/<name>", or <...> for a system header')
    elif include.header.startswith("ashlar/") and (reason := objection(include.file, include.header)):
        yield include.problem(reason)
    for layer, headers in CONFINED_HEADERS.items():
        if headers.match(include.header) and layer_of(include.file) != layer:
            yield include.problem(f"which only {layer}/ may include")


def leaked_dependencies(includes: dict[str, list[Include]]) -> Iterator[str]:
    routes = {UMBRELLA: UMBRELLA}
    pending = [UMBRELLA]
    while pending:
        for include in includes.get(pending.pop(), []):
            if PRIVATE_HEADERS.match(include.header):
                yield include.problem(f"which users would get through {routes[include.file]}; move it to a .cpp file")
            elif include.header not in routes:
                routes[include.header] = f"{routes[include.file]} -> {include.header}"
                pending.append(include.header)


def namespace_problems(file: str, text: str) -> Iterator[str]:
    """Headers at the top of a layer are public, and those in subfolders internal. Forward declarations are free."""
    is_header, is_internal = file.endswith(".hpp"), file.count("/") > 2
    own = f"detail::inline {layer_of(file)}"
    for opening in OPENING.finditer(text):
        name = opening[1].removeprefix("ashlar::")
        if DECLARATIONS.match(text, opening.end()):
            continue
        if name != "ashlar" and name != own and not name.startswith(f"{own}::"):
            yield f"{file}: opens the namespace {name}; this layer's internals are in {own}"
        elif is_header and is_internal == (name == "ashlar"):
            kind, place = ("internal", "the top of the layer") if is_internal else ("public", "a subfolder")
            yield f"{file}: is {kind}, but defines names in {name}; move them to a header in {place}"


def find_problems(source_root: Path) -> Iterator[str]:
    includes = read_includes(source_root)
    if UMBRELLA not in includes:
        yield f"{UMBRELLA}: not found under {source_root}"
    for file, file_includes in includes.items():
        if file == UMBRELLA or layer_of(file) in RANKS:
            for include in file_includes:
                yield from layering_problems(include)
            if (source_root / file).exists():
                yield from namespace_problems(file, (source_root / file).read_text(encoding="utf-8"))
        else:
            yield f"{file}: is in no layer; move it into one of {', '.join(RANKS)}"
    yield from leaked_dependencies(includes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    default_root = Path(__file__).resolve().parent.parent / "Src"
    parser.add_argument("source_root", type=Path, nargs="?", default=default_root, help="the folder that holds ashlar/")
    problems = list(find_problems(parser.parse_args().source_root))
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
