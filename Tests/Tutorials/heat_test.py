"""A Gaussian far from the walls spreads as the heat kernel says."""

import math
import unittest

from programs import SOURCE, run, summary_of

TIME = 0.001


def error_of_peak(n, dimensions, *settings):
    cells = " ".join([str(n)] * dimensions)
    peak = summary_of("heat", f"mesh.cells={cells}", f"time.stop={TIME}", *settings)["peak"]
    width_squared = 0.01 + 4 * TIME
    nearest_centre = 0.5 / n
    exact = math.sqrt(0.01 / width_squared) * math.exp(-nearest_centre**2 / width_squared)
    return abs(peak / exact**dimensions - 1)


class Heat(unittest.TestCase):
    def test_converges_at_second_order_in_every_dimension(self):
        for dimensions in (1, 2, 3):
            coarse, fine = (error_of_peak(n, dimensions, "time.cfl=0.1") for n in (24, 48))
            self.assertLess(fine, 0.01)
            self.assertGreater(coarse / fine, 3.3)

    def test_it_refuses_curved_and_graded_meshes(self):
        for setting in ("mesh.coordinates=spherical", "mesh.grading=2"):
            refused = run("heat", "mesh.cells=16", setting, "output.dir=", check=False)
            self.assertEqual(refused.returncode, 1)
            self.assertRegex(refused.stderr, "heat needs .*" + setting.partition("=")[0])

    def test_its_inputs_file_runs(self):
        self.assertEqual(summary_of("heat", SOURCE / "Tutorials/Heat/inputs", "time.max_steps=3")["steps"], 3)


if __name__ == "__main__":
    unittest.main()
