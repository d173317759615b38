#!/usr/bin/env python3
"""Fails if a kernel for an AMD GPU spills registers, uses scratch memory, or leaves a SIMD fewer than two wavefronts.

It reads the report that the compiler leaves in each object file's code object, so nothing is compiled again. How much
LDS a tile takes is known only when it is launched, so that comes from the emulator's log of launches.
"""

import argparse
import math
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
    "ApplyFluxes.*UpwindFlux": "six views and the flow need more scalar registers than there are",
    "ComponentFluxes.*blow": "the views and the wind need more, in the loop over components",
    "Stress<.*Source": "three components with seven coefficients need more",
    "FillByFunction<.*(FormulaCondition|read_walls)":
        "a geometry and a metric must outlast the call of a formula's functions, and it meets only ghosts at walls",
    "::Relocate": "the six walls need more too, and it meets only the few particles that are out of place",
    "ScatterBin<": "the walls, the window and the scale need more",
    "InBins<": "each field that is gathered or added to has its own views and limits",
    "::PlaceOnWall": "a geometry and the particles' arrays need more, and it meets only new particles",
    "pic::(Yee::add_curl|gauss_error)": "four views, a geometry and the absorbing layers need more",
    "::Screen|Reporting<.*HomeTest": "the particles' arrays, a geometry and the map of finer levels need more",
    "OnParticle<.*GatherSource": "a geometry, a field's views and the particles' arrays need more",
    r"WhereUncovered<(euler|mhd|cavity)|FieldSource<double>, \S*KernelEnd<euler":
        "a geometry and the exact solutions need more, and they run once",
    "InitialiseNew<(landau|.anonymous namespace.::Scatter)":
        "a geometry and the particles' arrays need more, and it runs once",
    "bodies::|FluidMeans|MeetsBody|DescribeParents|WeighProbe|DivideGains|StoreCuts|Add(Cut|Wall)Totals|::Extrapolate|"
    "CoupleCutCells|CutGradient|AddToPockets|FitQuadratics|FindWeights|AddOpenRise|Flow::advect":
        "the search for a cut cell is a loop within other loops, each with its masks, and most meet only walls",
    "StoreCouplings": "a metric's tables need more, and it runs once for a solver",
}
# AMD tunes these, and instantiates many that are never launched.
NOT_OURS = re.compile(r"(void )?rocprim::")
# The ways to reach scratch memory: its own instructions on each GPU, a flat address in it, or a call.
REACHES_SCRATCH = re.compile(r"\b(buffer|scratch)_(load|store)|src_private_base|s_swappc")

# A compute unit of gfx90a or gfx942.
SIMDS = 4
LANES = 64
MOST_WAVEFRONTS = 8  # on a SIMD
VECTOR_REGISTERS, REGISTER_GRANULE = 512, 8  # for each lane of a SIMD
LDS_BYTES, LDS_GRANULE = 64 << 10, 512
# With one, a SIMD stands idle during every load and every barrier.
LEAST_WAVEFRONTS = 2

LLVM_FOLDERS = (Path(os.environ.get("ROCM_PATH", "/opt/rocm"), "llvm/bin"), Path("/usr/lib/llvm-19/bin"))


def round_up(number: int, granule: int) -> int:
    return math.ceil(number / granule) * granule


@dataclass(frozen=True)
class Block:
    threads: int
    lds_bytes: int

    @property
    def wavefronts_by_lds(self) -> float:
        """On each SIMD."""
        if self.lds_bytes == 0:
            return MOST_WAVEFRONTS
        blocks = LDS_BYTES // round_up(self.lds_bytes, LDS_GRANULE)
        return min(MOST_WAVEFRONTS, blocks * math.ceil(self.threads / LANES) / SIMDS)


@dataclass(frozen=True)
class Kernel:
    name: str
    registers: int
    scalar_spills: int
    vector_spills: int
    scratch_bytes: int
    reaches_scratch: bool
    largest_block: Block  # with no LDS but what the code itself declares
    launches: frozenset[Block]

    @property
    def wavefronts_by_registers(self) -> int:
        return min(MOST_WAVEFRONTS, VECTOR_REGISTERS // round_up(self.registers, REGISTER_GRANULE))

    @property
    def hungriest_block(self) -> Block:
        return min(self.launches or {self.largest_block}, key=lambda block: block.wavefronts_by_lds)

    @property
    def wavefronts(self) -> float:
        return min(self.wavefronts_by_registers, self.hungriest_block.wavefronts_by_lds)

    def faults(self, allow_scalar_spills: bool) -> Iterator[str]:
        is_excused = allow_scalar_spills or any(re.search(pattern, self.name) for pattern in EXCUSED)
        # Clang 22 sets scratch aside for some scalar spills, and then does not use it.
        has_scratch = self.reaches_scratch if allow_scalar_spills else self.scratch_bytes > 0
        if self.vector_spills > 0 or has_scratch or (self.scalar_spills > 0 and not is_excused):
            yield f"{self.scalar_spills + self.vector_spills} spills, {self.scratch_bytes} bytes of scratch"
        if self.wavefronts < LEAST_WAVEFRONTS:
            yield (f"{self.wavefronts:g} wavefronts on a SIMD, with {self.registers} vector registers and "
                   f"{self.hungriest_block.lds_bytes} bytes of LDS")


def llvm(tool: str, *arguments: object) -> str:
    for folder in LLVM_FOLDERS:
        if (folder / tool).exists():
            command = [str(folder / tool), *map(str, arguments)]
            return subprocess.run(command, check=True, capture_output=True, text=True).stdout
    sys.exit(f"{tool} is in none of {', '.join(map(str, LLVM_FOLDERS))}; set ROCM_PATH")


def extract_code(file: Path, gpu: str, folder: Path) -> Path | None:
    """The code object in an object file, if that has any kernels."""
    bundle, code = folder / "bundle", folder / "code"
    llvm("llvm-objcopy", "--output-target=binary", "--only-section=.hip_fatbin", file, bundle)
    if bundle.stat().st_size == 0:
        return None
    llvm("clang-offload-bundler", "--unbundle", "--type=o", f"--targets=hipv4-amdgcn-amd-amdhsa--{gpu}",
         f"--input={bundle}", f"--output={code}")
    return code


def reaches_scratch(code: Path, symbol: str) -> bool:
    instructions = llvm("llvm-objdump", f"--disassemble-symbols={symbol}", code)
    return REACHES_SCRATCH.search(instructions) is not None


def read_launches(log: Path) -> dict[str, set[Block]]:
    """By the kernels' mangled names."""
    launches: dict[str, set[Block]] = {}
    for name, threads, lds_bytes in map(str.split, log.read_text(encoding="utf-8").splitlines()):
        launches.setdefault(name, set()).add(Block(int(threads), int(lds_bytes)))
    return launches


def kernels_in(code: Path, launches: dict[str, set[Block]]) -> Iterator[Kernel]:
    report = llvm("llvm-readelf", "--notes", code)
    entries = [dict(re.findall(r"^    \.(\w+): +(\S+)$", entry, flags=re.MULTILINE))
               for entry in re.split(r"^  - (?=\.)", report, flags=re.MULTILINE)[1:]]
    names = llvm("llvm-cxxfilt", *(entry["name"] for entry in entries)).splitlines() if entries else []
    for name, entry in zip(names, entries):
        if not NOT_OURS.match(name):
            scratch_bytes = int(entry["private_segment_fixed_size"])
            yield Kernel(name=name, registers=max(1, int(entry["vgpr_count"])),
                         scalar_spills=int(entry["sgpr_spill_count"]), vector_spills=int(entry["vgpr_spill_count"]),
                         scratch_bytes=scratch_bytes,
                         reaches_scratch=scratch_bytes > 0 and reaches_scratch(code, entry["name"]),
                         largest_block=Block(int(entry["max_flat_workgroup_size"]),
                                             int(entry["group_segment_fixed_size"])),
                         launches=frozenset(launches.get(entry["name"], ())))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="parts of a HIP build, to search for object files")
    parser.add_argument("--gpu", default="gfx90a")
    parser.add_argument("--launches", type=Path, help="the file that ASHLAR_EMULATOR_LAUNCHES named")
    parser.add_argument("--all-launched", action="store_true", help="also fail for a kernel that is not in that file")
    parser.add_argument("--allow-scalar-spills", action="store_true",
                        help="into vector registers, and scratch that no instruction reaches; which kernels have "
                             "these varies with the compiler")
    parser.add_argument("--list", action="store_true", help="print every kernel, with the fewest wavefronts first")
    arguments = parser.parse_args()
    if arguments.launches and not arguments.launches.is_file():
        sys.exit(f"{arguments.launches} is missing; run the programs with ASHLAR_EMULATOR_LAUNCHES set to it")

    launches = read_launches(arguments.launches) if arguments.launches else {}
    files = sorted(file for folder in arguments.folders for file in folder.rglob("*.o"))
    with tempfile.TemporaryDirectory() as folder:
        kernels = [(file, kernel) for file in files if (code := extract_code(file, arguments.gpu, Path(folder)))
                   for kernel in kernels_in(code, launches)]
    if not kernels:
        sys.exit(f"no kernels for {arguments.gpu} were found; build the hip preset first")
    if arguments.list:
        print("wavefronts registers   LDS")
        for _, kernel in sorted(kernels, key=lambda pair: pair[1].wavefronts):
            print(f"{kernel.wavefronts:10g} {kernel.registers:9} {kernel.hungriest_block.lds_bytes:5} {kernel.name}")

    faults = [f"{file.name}: {fault}: {kernel.name}" for file, kernel in kernels
              for fault in kernel.faults(arguments.allow_scalar_spills)]
    if arguments.all_launched:
        faults += [f"{file.name}: never launched: {kernel.name}" for file, kernel in kernels if not kernel.launches]
    for fault in faults:
        print(fault)
    print(f"{len(kernels)} kernels, of which {sum(bool(kernel.launches) for _, kernel in kernels)} were launched, keep "
          f"at least {min(kernel.wavefronts for _, kernel in kernels):g} wavefronts on a SIMD: {len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
