"""The flame's front has its exact speed, its totals hold, and no result depends on the layout or a restart."""

import math
import tempfile
import unittest
from pathlib import Path

from programs import HAS_HDF5, SOURCE, rank_counts, results, run, summary_of

INPUTS = SOURCE / "Tutorials/Flame/inputs"
SHORT = [INPUTS, "mesh.cells=32 4", "flame.species=3", "time.max_steps=3"]


class Flame(unittest.TestCase):
    def expect_round_off(self, summary):
        self.assertLess(summary["species_error"], 1e-13)
        self.assertLess(abs(summary["mass_drift"]), 1e-14)
        self.assertLess(abs(summary["energy_drift"]), 1e-14)

    def test_front_has_the_exact_speed(self):
        summary = summary_of("flame", INPUTS, "time.stop=0.04")
        self.assertAlmostEqual(summary["flame_speed"] / math.sqrt(100 * 0.002 / 2), 1, delta=0.02)
        self.assertEqual(len(summary["cells"]), 3)
        self.expect_round_off(summary)

    def test_takes_any_number_of_species(self):
        few, many = (summary_of("flame", "mesh.cells=64", f"flame.species={n}", "time.max_steps=4") for n in (2, 40))
        self.assertAlmostEqual(many["flame_speed"] / few["flame_speed"], 1, delta=1e-4)
        self.expect_round_off(many)

    def test_has_one_digest_on_any_layout_and_across_a_restart(self):
        expected = summary_of("flame", *SHORT)["digest"]
        for ranks in rank_counts(1, 3):
            self.assertEqual(summary_of("flame", *SHORT, "mesh.max_box=12", ranks=ranks)["digest"], expected)
        with tempfile.TemporaryDirectory() as folder:
            if HAS_HDF5:
                run("flame", *SHORT, "time.max_steps=1", "checkpoint.every=1", f"output.dir={folder}")
                run("flame", *SHORT, "restart=latest", "mesh.max_box=16", f"output.dir={folder}")
                self.assertEqual(results(Path(folder))["digest"], expected)


if __name__ == "__main__":
    unittest.main()
