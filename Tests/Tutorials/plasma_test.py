"""The particle-in-cell tutorial against theory, and its bits on any layout and across a restart."""

import math
import tempfile
import unittest
from pathlib import Path

from programs import HAS_HDF5, SOURCE, rank_counts, run, summary_of

FOLDER = SOURCE / "Tutorials/Plasma"
QUIET = ("output.image_every=0", "output.plot_every=0")


def plasma(inputs, *settings, **how):
    return summary_of("plasma", FOLDER / inputs, *QUIET, *settings, **how)


class Theory(unittest.TestCase):
    def test_two_streams_grow_at_the_known_rate_and_gauss_holds_at_each_order(self):
        for order in (1, 2, 3):
            summary = plasma("inputs", f"plasma.order={order}")
            self.assertAlmostEqual(summary["growth_rate"] * math.sqrt(8), 1, delta=0.03)
            self.assertLess(summary["gauss_error"], 1e-12)

    def test_the_wake_has_the_plasma_wavelength(self):
        summary = plasma("inputs.wake")
        self.assertAlmostEqual(summary["wavelength"] / (2 * math.pi), 1, delta=0.02)
        self.assertLess(summary["gauss_error"], 1e-12)

    def test_the_temperatures_meet_at_spitzers_rate(self):
        summary = plasma("inputs.relaxation")
        self.assertAlmostEqual(summary["relaxation_rate"] / summary["relaxation_rate_theory"], 1, delta=0.06)

    def test_the_layers_absorb_a_pulse(self):
        def peak(stop):
            return plasma("inputs.wake", "window.velocity=0", "mesh.cells=320", "mesh.hi=10", "laser.length=1",
                          "laser.centre=5", f"time.stop={stop}")["largest_e_z"]
        self.assertLess(peak(12), 2e-3 * peak(1))


STIRRED = ("plasma.ripple=0.3", "plasma.per_cell=2")
SHORT = (
    *(("inputs", *STIRRED, "mesh.cells=8 6 4", "mesh.hi=1 1 1", f"plasma.order={order}") for order in (1, 2, 3)),
    ("inputs", *STIRRED, "mesh.cells=8 6", "mesh.hi=1 1", "mesh.periodic=0 0", "plasma.layer_cells=0",
     "plasma.order=2"),
    ("inputs.patch", *STIRRED, "mesh.cells=32 16"),
    ("inputs.wake", "mesh.cells=48 20", "mesh.hi=6 8", "mesh.periodic=0 0", "laser.length=0.3", "laser.wavenumber=3",
     "plasma.layer_cells=3", "laser.centre=4.4"),
    ("inputs.wake", "mesh.cells=60", "mesh.hi=7", "laser.length=0.3", "plasma.order=1", "amr.max_level=1",
     "amr.fixed.1=3 5"),
    ("inputs.relaxation", "plasma.per_cell=7", "mesh.cells=8 4", "mesh.hi=0.25 0.25"),
)


class Short(unittest.TestCase):
    def test_one_digest_on_any_layout_and_gauss_holds(self):
        for command in SHORT:
            with self.subTest(command):
                expected = plasma(*command, "time.max_steps=16", threads=1)
                self.assertLess(expected["gauss_error"], 1e-12)
                self.assertGreater(expected["particles"]["electrons"]["present"], 0)
                if command[0] == "inputs.patch":
                    self.assertLess(expected["gauss_error_refined"], 1e-12)
                found = plasma(*command, "time.max_steps=16", "mesh.max_box=8", ranks=rank_counts(1, 3)[-1])
                self.assertEqual(found["digest"], expected["digest"])

    @unittest.skipUnless(HAS_HDF5, "no checkpoints")
    def test_a_restart_continues_the_same_bits(self):
        for inputs, *settings in SHORT[4:]:
            with self.subTest(settings), tempfile.TemporaryDirectory() as folder:
                run("plasma", FOLDER / inputs, *QUIET, *settings, "time.max_steps=7", "checkpoint.every=7",
                    f"output.dir={folder}")
                continued = plasma(inputs, *settings, "time.max_steps=16", f"restart={Path(folder) / 'chk000007'}",
                                   "mesh.max_box=8", ranks=rank_counts(1, 3)[-1])
                self.assertEqual(continued["digest"], plasma(inputs, *settings, "time.max_steps=16")["digest"])

    @unittest.skipUnless(HAS_HDF5, "no checkpoints")
    def test_a_restart_with_another_velocity_goes_on_from_where_the_window_was(self):
        short = (FOLDER / "inputs.wake", *QUIET, "mesh.cells=40", "mesh.hi=10", "time.cfl=0.5", "output.plot_every=20")
        with tempfile.TemporaryDirectory() as folder:
            run("plasma", *short, "time.max_steps=20", "checkpoint.every=20", f"output.dir={folder}")
            run("plasma", *short, "time.max_steps=40", "window.velocity=0.2", "restart=latest", f"output.dir={folder}")
            header = (Path(folder) / "plt000040/Header").read_text().splitlines()
            self.assertEqual(float(header[int(header[1]) + 5].split()[0]), 2.5 + 0.5)


if __name__ == "__main__":
    unittest.main()
