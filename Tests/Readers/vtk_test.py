"""VTK's reader, which is ParaView's, reads from a plotfile exactly what was written."""

import tempfile
import unittest
from pathlib import Path

from skipping import optional_imports

with optional_imports():
    from vtkmodules.vtkIOAMR import vtkAMReXGridReader

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

import programs
from sample import write_samples


def read(path):
    reader = vtkAMReXGridReader()
    reader.SetFileName(str(path))
    reader.SetMaxLevel(99)
    reader.UpdateInformation()
    reader.GetCellDataArraySelection().EnableAllArrays()
    reader.Update()
    return reader.GetOutput()


def cell_centres(grid, dimensions):
    counts = np.array(grid.GetDimensions()[:dimensions]) - 1
    indices = np.column_stack(np.unravel_index(np.arange(counts.prod()), counts, order="F"))
    return grid.GetOrigin()[:dimensions] + (indices + 0.5) * grid.GetSpacing()[:dimensions]


class VtkTest(unittest.TestCase):
    def check(self, sample, mesh):
        self.assertEqual(mesh.GetNumberOfLevels(), len(sample.ratios) + 1)
        visible_volume = 0
        for level in range(mesh.GetNumberOfLevels()):
            for box in range(mesh.GetNumberOfDataSets(level)):
                grid = mesh.GetDataSet(level, box)
                positions = cell_centres(grid, sample.dimensions)
                for name, expected in sample.values(level, positions).items():
                    found = vtk_to_numpy(grid.GetCellData().GetArray(name))
                    assert_allclose(found, expected, rtol=sample.tolerance, err_msg=name)
                visible = [bool(grid.IsCellVisible(cell)) for cell in range(len(positions))]
                assert_array_equal(visible, sample.finest_level(positions) == level)
                visible_volume += sum(visible) * np.prod(grid.GetSpacing()[:sample.dimensions])
        assert_allclose(visible_volume, sample.volume(), rtol=sample.tolerance)

    def test_values_positions_and_covered_cells(self):
        with tempfile.TemporaryDirectory() as folder:
            for sample, path in write_samples(Path(folder), max(programs.rank_counts(1, 3))).items():
                if sample.dimensions > 1:  # the reader cannot do 1D
                    with self.subTest(sample.name):
                        self.check(sample, read(path))

    def test_the_surface_of_a_body(self):
        for cells, measure, size in (("32 32", "Length", 0.6 * np.pi), ("16 16 16", "Area", 0.36 * np.pi)):
            centre = np.array([0.5, 0.5, 0.5 if measure == "Area" else 0])
            with self.subTest(measure), tempfile.TemporaryDirectory() as folder:
                programs.run("wedge", f"mesh.cells={cells}", "amr.max_level=1", "time.max_steps=0",
                             "body.formula=0.09" + "".join(f" - ({x} - 0.5)^2" for x in "xyz"[:len(cells.split())]),
                             "output.plot_every=1", f"output.dir={folder}", ranks=max(programs.rank_counts(1, 3)))
                reader, sizes = vtkXMLPolyDataReader(), vtkCellSizeFilter()
                reader.SetFileName(f"{folder}/body.vtp")
                sizes.SetInputConnection(reader.GetOutputPort())
                sizes.Update()
                surface = sizes.GetOutput()
                assert_allclose(vtk_to_numpy(surface.GetCellData().GetArray(measure)).sum(), size, rtol=0.01)
                assert_allclose(np.linalg.norm(vtk_to_numpy(surface.GetPoints().GetData()) - centre, axis=1), 0.3,
                                rtol=0.01)
                assert_array_equal(vtk_to_numpy(surface.GetCellData().GetArray("level")), 1)
                self.assertIsNotNone(read(f"{folder}/plt000000").GetDataSet(1, 0).GetCellData()
                                     .GetArray("cut_cell_fraction"))


if __name__ == "__main__":
    unittest.main()
