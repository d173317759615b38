"""Values that a plotfile's cells cannot show as they are, VTK finds in their true places, and yt refuses."""

import tempfile
import unittest
from pathlib import Path

from skipping import optional_imports

with optional_imports():
    import yt
    from vtkmodules.vtkIOXML import vtkXMLMultiBlockDataReader

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy

from programs import rank_counts, run
from sample import Sample

yt.set_log_level("error")


def grids_of(plot):
    reader = vtkXMLMultiBlockDataReader()
    reader.SetFileName(str(plot / "mesh.vtm"))
    reader.Update()
    levels = reader.GetOutput()
    for level in range(levels.GetNumberOfBlocks()):
        for box in range(levels.GetBlock(level).GetNumberOfBlocks()):
            yield level, levels.GetBlock(level).GetBlock(box)


def bytes_in(folder):
    return sum(file.stat().st_size for file in folder.rglob("*"))


class InPlace(unittest.TestCase):
    def write(self, name, sample, more):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), name)
        run("write_sample", path, f"{sample.settings()}\n{more}", ranks=max(rank_counts(1, 3)))
        return path

    def test_faces_and_nodes(self):
        for dimensions in (2, 3):
            sample = Sample("staggered", dimensions, max_box=8, first_index=(-4, 2, 0))
            plot = self.write("plt", sample, "staggered = 1")
            self.assertEqual(sorted(part.name for part in (plot / "staggered").iterdir()), ["nodes", "x_faces"])
            for folder, name, offsets in (("nodes", "corner", (0, 0, 0)), ("x_faces", "flux_1", (0, 0.5, 0.5))):
                part = plot / "staggered" / folder
                for level, grid in grids_of(part):
                    positions = vtk_to_numpy(grid.GetPoints().GetData())[:, :dimensions]
                    assert_array_equal((positions - sample.active(sample.lo)) / sample.spacing(level) % 1,
                                       np.broadcast_to(sample.active(offsets), positions.shape))
                    ramp = positions @ sample.active((1, 8, 64)) + 32 * (dimensions == 2)
                    assert_array_equal(vtk_to_numpy(grid.GetPointData().GetArray(name)),
                                       ramp + 1 if name == "corner" else -2 * ramp)
                self.assertIn(f"field {name}: float64 on {folder.replace('_', ' ')}",
                              run("ashlar", "info", part).stdout)
                run("ashlar", "compare", part, plot, f"fields={name}")
                self.assertRaises(Exception, lambda: yt.load(str(part)).index)
            self.assertEqual(len(yt.load(str(plot)).field_list), 5)

    def test_a_ratio_per_axis_beyond_the_limit_of_repeats(self):
        sample = Sample("needles", 3, ratios=((4, 1, 1), (4, 1, 1)))
        repeated, true = (self.write("plt", sample, f"most_repeats = {most}") for most in (256, 255))
        self.assertLess(bytes_in(true), bytes_in(repeated) / 10)
        run("ashlar", "compare", true, repeated)
        self.assertRaises(Exception, lambda: yt.load(str(true)).index)

        volume = 0
        for level, grid in grids_of(true):
            corners = vtk_to_numpy(grid.GetPoints().GetData()).reshape(*grid.GetDimensions()[::-1], 3)
            centres = ((corners[1:, 1:, 1:] + corners[:-1, :-1, :-1]) / 2).reshape(-1, 3)
            arrays = {name: vtk_to_numpy(grid.GetCellData().GetArray(name))
                      for name in ("phi", "cell volume", "vtkGhostType")}
            assert_array_equal(arrays["phi"], sample.values(level, centres)["phi"])
            volume += arrays["cell volume"][arrays["vtkGhostType"] == 0].sum()
        assert_allclose(volume, sample.volume(), rtol=1e-14)


if __name__ == "__main__":
    unittest.main()
