"""yt reads from a plot exactly the particles that were written."""

import itertools
import tempfile
import unittest
from pathlib import Path

from skipping import optional_imports

with optional_imports():
    import yt

import numpy as np
from numpy.testing import assert_array_equal

import sample_run
from programs import HAS_HDF5, rank_counts, run

yt.set_log_level("error")


class Particles(unittest.TestCase):
    def check(self, name, dimensions, ranks):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            run("write_run", f"plot={path}", f"dimensions={dimensions}", "max_box=8", ranks=ranks)
            dataset = yt.load(str(path))
            species = "dust" if name == "plt" else "io"
            everything = dataset.all_data()
            halves = [everything[species, f"particle_{half}"].d.astype(np.int64) for half in ("id", "cpu")]
            identifiers = halves[0] + 2**31 * halves[1]
            order = np.argsort(identifiers)
            assert_array_equal(identifiers[order], sample_run.IDENTIFIERS)
            for column, values in sample_run.columns(dimensions).items():
                assert_array_equal(everything[species, f"particle_{column}"].d[order], values, column)
            if name == "plt":
                self.assertEqual(dataset.particle_type_counts["none"], 0)

    def test_a_particle_plot_holds_them_all(self):
        for name, dimensions in itertools.product(["plt", "plt.h5"][:1 + HAS_HDF5], (2, 3)):
            with self.subTest(name=name, dimensions=dimensions), tempfile.TemporaryDirectory() as folder:
                run("write_run", f"plot={folder}/{name}", f"dimensions={dimensions}")
                x, y, mass = (("dust" if name == "plt" else "io", f"particle_{column}")
                              for column in ("position_x", "position_y", "mass"))
                plot = yt.ParticlePlot(yt.load(f"{folder}/{name}"), x, y, mass)
                self.assertAlmostEqual(np.nansum(plot.frb[mass].d) / np.sum(sample_run.columns(dimensions)["mass"]), 1)

    def test_in_any_format_and_dimension_on_any_ranks(self):
        for case in itertools.product(["plt", "plt.h5"][:1 + HAS_HDF5], (1, 2, 3), rank_counts(1, 3)):
            with self.subTest(case):
                self.check(*case)


if __name__ == "__main__":
    unittest.main()
