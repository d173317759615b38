#!/usr/bin/env python3
"""Fails if a kernel compiled for an AMD GPU spills registers or uses scratch memory.

It reads the report that the compiler leaves in each object file's code object, so nothing is compiled again.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Kernels whose scalar registers may spill into vector ones, which touches no memory: a pattern of the name, and why.
EXCUSED = {
    "rocprim::detail::sort_and_scatter_kernel": "it is rocPRIM's own",
    "ApplyFluxes.*UpwindFlux": "six views and the flow need more scalar registers than there are",
    "::Rehouse": "the six walls need more too, and it meets only the few particles that are out of place",
    "ScatterBin<.ashlar::Shape.3": "the quadratic shape's walls and window need more",
    "ScatterBin<.ashlar::Shape.2, true": "so does the linear shape on a level with edges, for the cells' neighbours",
    "OnParticle<.*GatherSource": "a geometry, a field's views and the particles' arrays need more",
    r"WhereUncovered<(euler|mhd|cavity)|FieldSource<double>, \S*KernelEnd<euler":
        "a geometry and the exact solutions need more, and they run once",
    "Raise<(landau|.anonymous namespace.::Scatter)": "a geometry and the particles' arrays need more, and it runs once",
}

LLVM_FOLDERS = (Path(os.environ.get("ROCM_PATH", "/opt/rocm"), "llvm/bin"), Path("/usr/lib/llvm-19/bin"))


@dataclass(frozen=True)
class Kernel:
    name: str
    registers: int
    scalar_spills: int
    vector_spills: int
    scratch_bytes: int

    @property
    def spills(self) -> int:
        return self.scalar_spills + self.vector_spills

    @property
    def is_excused(self) -> bool:
        return self.vector_spills == self.scratch_bytes == 0 and any(re.search(name, self.name) for name in EXCUSED)


def llvm(tool: str, *arguments: object) -> str:
    for folder in LLVM_FOLDERS:
        if (folder / tool).exists():
            command = [str(folder / tool), *map(str, arguments)]
            return subprocess.run(command, check=True, capture_output=True, text=True).stdout
    sys.exit(f"{tool} is in none of {', '.join(map(str, LLVM_FOLDERS))}; set ROCM_PATH")


def report_of(file: Path, gpu: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        bundle, code = Path(folder, "bundle"), Path(folder, "code")
        llvm("llvm-objcopy", "--output-target=binary", "--only-section=.hip_fatbin", file, bundle)
        if bundle.stat().st_size == 0:
            return ""
        llvm("clang-offload-bundler", "--unbundle", "--type=o", f"--targets=hipv4-amdgcn-amd-amdhsa--{gpu}",
             f"--input={bundle}", f"--output={code}")
        return llvm("llvm-readelf", "--notes", code)


def kernels_in(report: str) -> Iterator[Kernel]:
    for entry in re.split(r"^  - (?=\.)", report, flags=re.MULTILINE)[1:]:
        values = dict(re.findall(r"^    \.(\w+): +(\S+)$", entry, flags=re.MULTILINE))
        yield Kernel(name=llvm("llvm-cxxfilt", values["name"]).strip(), registers=int(values["vgpr_count"]),
                     scalar_spills=int(values["sgpr_spill_count"]), vector_spills=int(values["vgpr_spill_count"]),
                     scratch_bytes=int(values["private_segment_fixed_size"]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="parts of a HIP build, to search for object files")
    parser.add_argument("--gpu", default="gfx90a")
    arguments = parser.parse_args()

    files = sorted(file for folder in arguments.folders for file in folder.rglob("*.o"))
    kernels = [(file, kernel) for file in files for kernel in kernels_in(report_of(file, arguments.gpu))]
    if not kernels:
        sys.exit(f"no kernels for {arguments.gpu} were found; build the hip preset first")
    heavy = [(file, kernel) for file, kernel in kernels if kernel.spills > 0 or kernel.scratch_bytes > 0]
    faults = [(file, kernel) for file, kernel in heavy if not kernel.is_excused]
    for file, kernel in faults:
        print(f"{file.name}: {kernel.spills} spills, {kernel.scratch_bytes} bytes of scratch: {kernel.name}")
    print(f"{len(kernels)} kernels, with at most {max(kernel.registers for _, kernel in kernels)} vector registers: "
          f"{len(faults)} spill or use scratch, and {len(heavy) - len(faults)} more are excused")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
