"""The potential of the two stars is known exactly."""

import re
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE, rank_counts, run, summary_of


class Poisson(unittest.TestCase):
    def test_converges_at_second_order(self):
        for dimensions in (1, 2):
            zone = " ".join(["0.25"] * dimensions + ["0.75"] * dimensions)
            coarse, fine = (
                summary_of("poisson", "poisson.core=0.15", "mesh.cells=" + f"{n} " * dimensions, "amr.max_level=1",
                           f"amr.fixed.1={zone}")["error"] for n in (64, 128))
            self.assertAlmostEqual(coarse / fine, 4, delta=0.3)

    def test_is_right_in_3d(self):
        self.assertLess(summary_of("poisson", "poisson.core=0.15", "mesh.cells=24 24 24", "amr.max_level=0")["error"],
                        0.01)

    def test_levels_follow_the_stars_and_reduce_the_error(self):
        orbit = ("mesh.cells=64 64", "time.stop=0.2", "poisson.threshold=0.005")
        refined, uniform = summary_of("poisson", *orbit), summary_of("poisson", *orbit, "amr.max_level=0")
        self.assertLess(refined["error"], uniform["error"] / 4)
        self.assertLess(refined["cells"][2], 256**2 / 8)
        self.assertLessEqual(refined["residual"], 1e-10)
        self.assertLessEqual(refined["iterations"], 12)

    def test_gives_one_digest_on_any_layout(self):
        short = ("mesh.cells=20 18 17", "amr.tile=4", "poisson.threshold=1", "time.stop=1", "time.max_steps=3")
        expected = summary_of("poisson", *short, threads=1)
        self.assertEqual(len(expected["cells"]), 3)
        self.assertEqual(summary_of("poisson", *short, threads=3)["digest"], expected["digest"])
        for ranks in rank_counts(1, 2, 5):
            self.assertEqual(summary_of("poisson", *short, "mesh.max_box=8", ranks=ranks)["digest"], expected["digest"])

    def test_a_tolerance_out_of_reach_ends_at_the_round_off_floor(self):
        usual, strict = (summary_of("poisson", "mesh.cells=32 32", f"poisson.tolerance={t}") for t in (1e-10, 1e-20))
        self.assertLess(strict["residual"], 1e-12)
        self.assertAlmostEqual(strict["error"], usual["error"], delta=1e-9)

    def test_its_inputs_file_plots_the_solution(self):
        with tempfile.TemporaryDirectory() as folder:
            run("poisson", SOURCE / "Tutorials/Poisson/inputs", "mesh.cells=128 128", "output.image_every=0",
                f"output.dir={folder}")
            # The first of the header's minima, which are listed after a count of boxes and fields.
            deepest = re.search(r"^1,2\n([^,]+),", Path(folder, "plt000000/Level_0/Cell_H").read_text(), re.MULTILINE)
            self.assertAlmostEqual(float(deepest[1]), -2 / 0.04 - 1 / 0.375, delta=1)


if __name__ == "__main__":
    unittest.main()
