"""Plots of curved and graded meshes: yt and VTK put each cell in its place, or else refuse."""

import math
import tempfile
import unittest
from pathlib import Path

from skipping import optional_imports

with optional_imports():
    import yt
    from vtkmodules.vtkIOXML import vtkXMLMultiBlockDataReader

import numpy as np
from numpy.testing import assert_allclose
from vtkmodules.util.numpy_support import vtk_to_numpy

import programs

yt.set_log_level("error")


def blocks_of(path):
    reader = vtkXMLMultiBlockDataReader()
    reader.SetFileName(str(path / "mesh.vtm"))
    reader.Update()
    levels = reader.GetOutput()
    for level in map(levels.GetBlock, range(levels.GetNumberOfBlocks())):
        yield from map(level.GetBlock, range(level.GetNumberOfBlocks()))


def coordinates_of(points, system, dimensions):
    """From x, y and z. Angles stay below pi."""
    x, y, z = points.T
    if system == "cartesian" or dimensions == 1:
        return points
    out, up = (x, y) if dimensions == 2 else (np.hypot(x, y), z)
    plane = (out, up) if system == "cylindrical" else (np.hypot(out, up), np.arctan2(out, up))
    return np.column_stack([*plane, np.arctan2(y, x)])


class Curved(unittest.TestCase):
    def write(self, system, dimensions, **keys):
        """Its `phi` is x + 8 y + 64 z in the mesh's coordinates, with 0.5 along the axes that it lacks."""
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "plt")
        keys = {f"mesh.{key}": " ".join(map(str, values[:dimensions]))
                for key, values in {"cells": (16, 12, 8), **keys}.items()}
        keys |= {"mesh.coordinates": system, "ratios": "2 2 2 2 2 2"}
        programs.run("write_sample", path, "\n".join(f"{key} = {value}" for key, value in keys.items()),
                     ranks=programs.rank_counts(1, 3)[-1])
        return path

    def test_yt_integrates_and_slices_r_and_z(self):
        dataset = yt.load(str(self.write("cylindrical", 2, hi=(2, 3))))
        data = dataset.all_data()
        volumes = data["index", "cell_volume"].d
        assert_allclose(volumes.sum(), 12 * math.pi, rtol=1e-13)
        assert_allclose(np.dot(volumes, data["index", "z"].d), 18 * math.pi, rtol=1e-13)
        plane = dataset.slice("theta", math.pi)
        assert_allclose(plane["boxlib", "phi"].d, plane["index", "r"].d + 8 * plane["index", "z"].d + 32, rtol=1e-13)

    def test_yt_integrates_shells(self):
        """Grid by grid: yt 4.1 ends the angles of any such domain at 1, so its `all_data` is empty."""
        dataset = yt.load(str(self.write("spherical", 1, hi=(2,))))
        grids = dataset.index.grids
        volume = sum((grid["index", "cell_volume"].d * grid.child_mask).sum() for grid in grids)
        assert_allclose(volume, 32 * math.pi / 3, rtol=1e-13)
        for grid in grids:
            assert_allclose(grid["boxlib", "phi"].d, grid["index", "r"].d + 36, rtol=1e-13)

    def test_yt_refuses_what_it_would_misplace(self):
        for path in (self.write("cartesian", 2, grading=(5, 1)), self.write("spherical", 2)):
            with self.assertRaises(ValueError):
                yt.load(str(path))

    def test_vtk_places_all_others(self):
        ball = (2**3 - 1) / 3 * (math.cos(0.5) - math.cos(2))
        for system, dimensions, volume in (("cartesian", 2, 1.5), ("cartesian", 3, 3), ("cylindrical", 1, 3 * math.pi),
                                           ("cylindrical", 2, 4.5 * math.pi), ("cylindrical", 3, 4.5),
                                           ("spherical", 2, 2 * math.pi * ball), ("spherical", 3, 2 * ball)):
            with self.subTest((system, dimensions)):
                path = self.write(system, dimensions, lo=(1, 0.5, 0.5), hi=(2, 2, 2.5), grading=(10, 0.5, 2))
                visible = sum(self.check(grid, system, dimensions) for grid in blocks_of(path))
                assert_allclose(visible, volume, rtol=1e-13)

    def check(self, grid, system, dimensions):
        """Returns the volume of the cells that no finer ones hide."""
        nodes = coordinates_of(vtk_to_numpy(grid.GetPoints().GetData()), system, dimensions)
        cells = range(grid.GetNumberOfCells())
        centres = np.full((len(cells), 3), 0.5)
        for cell in cells:
            corners = grid.GetCell(cell).GetPointIds()
            found = [corners.GetId(n) for n in range(corners.GetNumberOfIds())]
            centres[cell, :dimensions] = nodes[found].mean(axis=0)[:dimensions] if found else np.nan
        visible = np.array([bool(grid.IsCellVisible(cell)) for cell in cells])
        values, volumes = (vtk_to_numpy(grid.GetCellData().GetArray(name))[visible] for name in ("phi", "cell volume"))
        assert_allclose(values, centres[visible] @ (1, 8, 64), rtol=1e-13)
        return volumes.sum()


if __name__ == "__main__":
    unittest.main()
