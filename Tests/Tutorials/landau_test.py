"""The wave is damped as linear theory says."""

import unittest

from programs import SOURCE, rank_counts, summary_of


def landau(*settings, **how):
    return summary_of("landau", SOURCE / "Tutorials/Landau/inputs", "output.image_every=0", *settings, **how)


class Theory(unittest.TestCase):
    def test_rate_and_frequency_also_with_twice_the_particles(self):
        for settings in ([], ["landau.places=8"], ["landau.speeds=256"]):
            summary = landau(*settings)
            self.assertAlmostEqual(summary["damping_rate"] / -0.1533, 1, delta=0.03)
            self.assertAlmostEqual(summary["frequency"] / 1.4156, 1, delta=0.01)

    def test_a_whole_run_has_one_digest(self):
        self.assertEqual(len({landau(ranks=ranks)["digest"] for ranks in rank_counts(1, 3)}), 1)


class Short(unittest.TestCase):
    def test_one_digest_on_any_layout_and_no_particle_lost(self):
        for cells, count in (("32", 32), ("16 5", 80)):
            short = (f"mesh.cells={cells}", "landau.speeds=16", "landau.places=2", "time.max_steps=12")
            expected = landau(*short, threads=1)
            self.assertEqual(expected["particles"]["electrons"],
                             {"created": 32 * count, "present": 32 * count, "absorbed": 0, "removed": 0})
            for ranks in rank_counts(1, 3):
                self.assertEqual(landau(*short, "mesh.max_box=8", ranks=ranks)["digest"], expected["digest"])

    def test_a_mesh_one_cell_wide_has_a_source_of_round_off_only(self):
        summary = summary_of("landau", "mesh.cells=1 26", "amr.ratio=1 2", "amr.max_level=1", "amr.tile=4",
                             "landau.speeds=4", "landau.places=2", "landau.amplitude=0.5",
                             "amr.fixed.1=1.94 0.155 10.3 1")
        self.assertTrue(summary["finished"])


if __name__ == "__main__":
    unittest.main()
