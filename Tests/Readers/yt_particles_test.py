"""yt reads from a plotfile exactly the particles that were written."""

import sys
import tempfile
import unittest
from pathlib import Path

try:
    import yt
except ImportError:
    print("skipped: yt is not installed")
    sys.exit(77)

import numpy as np
from numpy.testing import assert_array_equal

from programs import rank_counts, run

yt.set_log_level("error")


class Particles(unittest.TestCase):
    def check(self, dimensions, ranks):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "plt")
            run("write_particles", f"path={path}", "mesh.cells=" + "16 " * dimensions, ranks=ranks)
            dataset = yt.load(str(path))
            everything = dataset.all_data()
            halves = [everything["dust", f"particle_{name}"].d.astype(np.int64) for name in ("id", "cpu")]
            identifiers = halves[0] + 2**31 * halves[1]
            order = np.argsort(identifiers)
            n = np.arange(200)
            assert_array_equal(identifiers[order], 2**40 - 100 + n)
            positions = {"position_x": n / 200, "position_y": n * 7 % 201 / 201, "position_z": n * 31 % 203 / 203}
            attributes = {"mass": 1e-20 / (n + 1), "kind": 50 - n, "spin": n.astype(np.float32) / np.float32(3)}
            for name, values in [*positions.items()][:dimensions] + [*attributes.items()]:
                assert_array_equal(everything["dust", f"particle_{name}"].d[order], values, name)
            self.assertEqual(dataset.particle_type_counts["none"], 0)

    def test_in_any_dimension_on_any_ranks(self):
        for dimensions in (1, 2, 3):
            for ranks in rank_counts(1, 3):
                with self.subTest(dimensions=dimensions, ranks=ranks):
                    self.check(dimensions, ranks)


if __name__ == "__main__":
    unittest.main()
