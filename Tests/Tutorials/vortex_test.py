"""The vortex conserves its dye, returns it at second order, and gives the same bits on any layout."""

import itertools
import math
import unittest

from programs import SOURCE, rank_counts, summary_of


class Vortex(unittest.TestCase):
    def test_conserves_and_converges(self):
        coarse, fine = (summary_of("vortex", f"mesh.cells={n} {n}") for n in (32, 64))
        for summary in (coarse, fine):
            self.assertEqual((summary["time"], len(summary["cells"])), (2, 3))
            self.assertLess(summary["drift"], 1e-13)
        self.assertLess(fine["l1_error"], 5.4e-4)
        self.assertGreater(coarse["l1_error"] / fine["l1_error"], 4)

    def test_is_the_same_in_3d_as_in_2d(self):
        flat, thick = (summary_of("vortex", f"mesh.cells={cells}", "time.stop=0.2") for cells in ("16 16", "16 16 2"))
        self.assertAlmostEqual(thick["l1_error"], flat["l1_error"], delta=1e-14)

    def test_has_one_digest_for_any_ranks_threads_and_boxes(self):
        digests = set()
        for ranks, threads, max_box in itertools.product(rank_counts(1, 3, 4), (1, 2), (8, 16, "none")):
            summary = summary_of("vortex", "mesh.cells=32 32 4", "vortex.z_velocity=0.3", "time.max_steps=5",
                                 f"mesh.max_box={max_box}", ranks=ranks, threads=threads)
            self.assertLess(summary["drift"], 1e-13)
            digests.add(summary["digest"])
        self.assertEqual(len(digests), 1)

    def test_tracers_come_back_alike_on_any_layout(self):
        tracers = ("mesh.cells=16 16", "amr.tile=4", "vortex.tracers=1")
        expected = summary_of("vortex", *tracers)
        self.assertLess(expected["tracer_error"], 1e-3)
        self.assertAlmostEqual(expected["particles"]["tracers"]["present"], math.pi * 0.01 * 64**2, delta=8)
        summary = summary_of("vortex", *tracers, "mesh.max_box=8", ranks=rank_counts(1, 3)[-1])
        self.assertEqual(summary["digest"], expected["digest"])

    def test_its_inputs_file_runs(self):
        summary = summary_of("vortex", SOURCE / "Tutorials/Vortex/inputs", "time.max_steps=1")
        self.assertEqual(summary["cells"][0], 64 * 64 * 8)


if __name__ == "__main__":
    unittest.main()
