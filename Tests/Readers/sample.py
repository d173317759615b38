"""The plots that readers are tested on, and what should be in them. See Tests/io/sample_mesh.hpp."""

from dataclasses import dataclass

import numpy as np

import programs

TIME = 0.1
CELLS = (16, 12, 8)
# The boxes of levels 1 and 2, from the low to the high corner, in cells of level 0.
REGIONS = (
    (((2, 2, 2), (8, 8, 6)), ((8, 2, 2), (12, 6, 6))),
    (((3, 3, 3), (5, 6, 5)), ((5, 3, 3), (9, 5, 5))),
)


@dataclass(frozen=True)
class Sample:
    name: str
    dimensions: int
    lo: tuple = (-1.5, 0.25, 2)
    hi: tuple = (0.5, 3.25, 2.5)
    first_index: tuple = (0, 0, 0)
    periodic: tuple = (1, 0, 1)
    ratios: tuple = ((2, 2, 2), (2, 2, 2))
    max_box: int = 1024
    single: bool = False
    compression: int = 0
    # The default corners keep every position and value exact, even in single precision.
    tolerance: float = 0

    def active(self, per_axis):
        return np.array(per_axis[:self.dimensions])

    def settings(self):
        lists = {f"mesh.{key}": self.active(getattr(self, key)) for key in ("lo", "hi", "first_index", "periodic")}
        lists |= {"mesh.cells": self.active(CELLS), "max_box": [self.max_box], "ratios": sum(self.ratios, ()),
                  "single": [int(self.single)], "compression": [self.compression]}
        return "\n".join(f"{key} = {' '.join(map(str, values))}" for key, values in lists.items() if len(values))

    def spacing(self, level):
        refinement = np.prod([(1, 1, 1), *self.ratios[:level]], axis=0)
        return (self.active(self.hi) - self.active(self.lo)) / self.active(CELLS) / self.active(refinement)

    def volume(self):
        return np.prod(self.active(self.hi) - self.active(self.lo))

    def finest_level(self, positions):
        """At each row of `positions`."""
        cells = (positions - self.active(self.lo)) / self.spacing(0)
        finest = np.zeros(len(positions))
        for level, boxes in enumerate(REGIONS[:len(self.ratios)], start=1):
            for lo, hi in boxes:
                finest[np.all((cells > self.active(lo)) & (cells < self.active(hi)), axis=1)] = level
        return finest

    def values(self, level, positions):
        """Of each component, in the cells of `level` that hold the rows of `positions`."""
        lo, spacing = self.active(self.lo), self.spacing(level)
        centres = np.full((len(positions), 3), 0.5)
        centres[:, :self.dimensions] = lo + (np.floor((positions - lo) / spacing) + 0.5) * spacing
        ramp = centres @ (1, 8, 64)
        return {"phi": ramp, "flux_0": -ramp, "flux_1": -2 * ramp, "corner": ramp + 1, "level": 0 * ramp + level}

    def has_repeated_cells(self):
        return any(min(self.active(ratio)) < max(2, *self.active(ratio)) for ratio in self.ratios)


SAMPLES = [
    *(Sample(f"plain_{n}d", n) for n in (1, 2, 3)),
    *(Sample(f"shifted_{n}d", n, first_index=(-7, 5, -20), ratios=((4, 4, 4), (2, 2, 2))) for n in (1, 2, 3)),
    *(Sample(f"unequal_ratios_{n}d", n, ratios=((1, 2, 1), (4, 2, 1))) for n in (1, 2, 3)),
    Sample("single", 3, single=True),
    Sample("one_level", 2, ratios=()),
    Sample("inexact_corners", 2, lo=(-0.7, 100.1), hi=(2.2, 103.7), max_box=4, tolerance=1e-6),
]
CUBIC = {"hi": (0.5, 1.75, 3), "first_index": (-7, 5, -20)}
HDF5_SAMPLES = [
    *(Sample(f"plain_{n}d.h5", n, **CUBIC) for n in (1, 2, 3)),
    Sample("ratio_4.h5", 2, ratios=((4, 4, 4), (4, 4, 4)), max_box=24, **CUBIC),
    Sample("one_level.h5", 2, ratios=(), **CUBIC),
    Sample("compressed.h5", 3, compression=1, **CUBIC),
    Sample("single_compressed.h5", 3, single=True, compression=6, **CUBIC),
] if programs.HAS_HDF5 else []


def write_samples(folder, ranks=1, samples=SAMPLES):
    """Returns the path of each sample's plot."""
    paths = {sample: folder / f"plt_{ranks}_{sample.name}" for sample in samples}
    arguments = [word for sample, path in paths.items() for word in (path, sample.settings())]
    programs.run("write_sample", *arguments, ranks=ranks)
    return paths
