"""yt reads from a plot exactly what was written."""

import tempfile
import unittest
from pathlib import Path

from skipping import optional_imports

with optional_imports():
    import yt

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import programs
from sample import HDF5_SAMPLES, SAMPLES, TIME, write_samples

yt.set_log_level("error")


def per_axis(sample, data, prefix=""):
    return np.column_stack([data["index", prefix + axis].d.ravel() for axis in "xyz"[:sample.dimensions]])


def kind(sample):
    return "boxlib" if sample in SAMPLES else "chombo"


def files_of(plotfile):
    return {path.relative_to(plotfile): path.read_bytes() for path in plotfile.rglob("*") if path.is_file()}


class YtTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.written = [write_samples(Path(folder.name), ranks) for ranks in programs.rank_counts(1, 3)]
        paths = write_samples(Path(folder.name), programs.rank_counts(1, 3)[-1], HDF5_SAMPLES) | cls.written[-1]
        cls.datasets = {sample: yt.load(str(path)) for sample, path in paths.items()}

    def check_each(self, check):
        for sample, dataset in self.datasets.items():
            with self.subTest(sample.name):
                check(sample, dataset)

    def test_the_files_do_not_depend_on_the_ranks(self):
        """So what the other tests find holds for each number of ranks."""
        for sample, path in self.written[0].items():
            self.assertTrue(files_of(path) == files_of(self.written[-1][sample]), sample.name)

    def test_domain(self):
        def check(sample, dataset):
            self.assertEqual(dataset.dimensionality, sample.dimensions)
            self.assertEqual(float(dataset.current_time), TIME)
            assert_array_equal(sample.active(dataset.domain_left_edge.d), sample.active(sample.lo))
            assert_array_equal(sample.active(dataset.domain_right_edge.d), sample.active(sample.hi))
            assert_array_equal(sample.active(dataset.periodicity), sample.active(sample.periodic))
            if sample in SAMPLES:
                assert_array_equal(dataset.parameters["ashlar.first_index"], sample.active(sample.first_index))

        self.check_each(check)

    def test_every_box_has_its_values(self):
        def check(sample, dataset):
            self.assertEqual(dataset.index.max_level, len(sample.ratios))
            for grid in dataset.index.grids:
                for name, expected in sample.values(grid.Level, per_axis(sample, grid)).items():
                    assert_allclose(grid[name].d.ravel(), expected, rtol=sample.tolerance, err_msg=name)

        self.check_each(check)

    def test_the_finest_cells_tile_the_domain(self):
        def check(sample, dataset):
            data = dataset.all_data()
            positions, widths = per_axis(sample, data), per_axis(sample, data, "d")
            levels = data[kind(sample), "level"].d
            assert_array_equal(levels, sample.finest_level(positions))
            assert_allclose(widths.prod(axis=1).sum(), sample.volume(), rtol=sample.tolerance)
            for level in range(len(sample.ratios) + 1):
                here = levels == level
                expected = sample.values(level, positions[here])["phi"]
                assert_allclose(data["phi"].d[here], expected, rtol=sample.tolerance)
                if not sample.has_repeated_cells():
                    assert_allclose(widths[here] / sample.spacing(level), 1, rtol=sample.tolerance)

        self.check_each(check)


if __name__ == "__main__":
    unittest.main()
