"""Small versions of the comparisons in Docs/physics.md."""

import math
import tempfile
import unittest
from pathlib import Path

from programs import HAS_FFT, HAS_HDF5, SOURCE, rank_counts, results, run, summary_of

QUIET = ["output.plot_every=0", "output.plot_interval=0", "output.image_every=0"]


def inputs(name):
    return [SOURCE / "Tutorials" / name, *QUIET]


def order_of(program, cells, *arguments):
    coarse, fine = (summary_of(program, f"mesh.cells={n} {n}", *arguments)["l1_error"] for n in (cells, 2 * cells))
    return math.log2(coarse / fine)


class SameBits(unittest.TestCase):
    """With its levels, on 1 and 3 ranks, and across a restart."""

    def check(self, program, *arguments, steps=4):
        with tempfile.TemporaryDirectory() as folder:
            whole, chain = Path(folder, "whole"), Path(folder, "chain")
            run(program, *arguments, f"time.max_steps={steps}", f"output.dir={whole}")
            for last in (steps // 2, steps) if HAS_HDF5 else (steps,):
                run(program, *arguments, f"time.max_steps={last}", f"output.dir={chain}", "mesh.max_box=8",
                    *(["restart=latest", "checkpoint.every=100"] if HAS_HDF5 else []), ranks=rank_counts(1, 3)[-1])
            summary = results(whole)
            self.assertEqual(results(chain), summary)
            self.assertEqual((whole / "history.csv").read_text(), (chain / "history.csv").read_text())
        self.assertGreater(len(summary["cells"]), 1)
        return summary

    def test_euler(self):
        for arguments in (inputs("Euler/inputs"),
                          [*inputs("Euler/inputs.sedov"), "mesh.cells=8 8 8", "amr.max_level=1",
                           "euler.blast_radius=0.2", "euler.order=3"],
                          [*inputs("Euler/inputs.rz"), "mesh.cells=16 16", "mesh.grading=3 2",
                           "euler.blast_radius=0.2"],
                          [*inputs("Euler/inputs.rz"), "mesh.coordinates=spherical", "mesh.cells=16 8 8",
                           "amr.max_level=1", "euler.blast_radius=0.2"]):
            summary = self.check("euler", *arguments)
            self.assertLess(max(summary["mass_drift"], summary["energy_drift"]), 1e-13)

    def test_mhd(self):
        for cells in ("16 16", "12 12 2"):
            summary = self.check("mhd", *inputs("Mhd/inputs"), f"mesh.cells={cells}", "amr.max_level=1", "amr.tile=4",
                                 "tag.density.gradient=1", "tag.momentum_x.above=0.2")
            self.assertLess(summary["max_div_b"], 1e-12)

    def test_cavity(self):
        self.check("cavity", *inputs("Cavity/inputs"), "mesh.cells=16 16", "cavity.reynolds=100", "amr.regrid_every=1")

    def test_collapse(self):
        summary = self.check("collapse", *inputs("Collapse/inputs"), "mesh.cells=8 8 8", "amr.max_level=1", steps=2)
        self.assertLess(summary["mass_error"], 1e-13)

    @unittest.skipUnless(HAS_FFT, "there is no library for transforms")
    def test_collapse_in_open_space(self):
        self.check("collapse", *inputs("Collapse/inputs"), "mesh.cells=8 8 8", "amr.max_level=1", "collapse.walls=open",
                   steps=2)


class Answers(unittest.TestCase):
    def test_sod(self):
        adaptive = summary_of("euler", *inputs("Euler/inputs"))
        uniform = summary_of("euler", "mesh.cells=1024")
        self.assertLess(uniform["l1_error"], 1e-3)
        self.assertLess(adaptive["l1_error"], 1.1 * uniform["l1_error"])
        self.assertLess(adaptive["cell_updates"], uniform["cell_updates"] / 2)

    def test_totals_hold_once_the_waves_have_left(self):
        summary = summary_of("euler", *inputs("Euler/inputs"), "mesh.cells=32", "time.stop=0.6")
        self.assertLess(max(summary["mass_drift"], summary["energy_drift"]), 1e-13)

    def test_sedov(self):
        summary = summary_of("euler", *inputs("Euler/inputs.sedov"), "mesh.cells=16 16 16", "amr.max_level=1",
                             "euler.blast_radius=0.15")
        self.assertAlmostEqual(summary["shock_radius"] / 0.7827, 1, delta=0.05)
        self.assertLess(max(summary["mass_drift"], summary["energy_drift"]), 1e-13)

    def test_sedov_on_curved_and_graded_meshes(self):
        for mesh in (["mesh.cells=32 32"], ["mesh.cells=32 32", "mesh.grading=2 2"],
                     ["mesh.coordinates=spherical", "mesh.cells=64"],
                     ["mesh.coordinates=spherical", "mesh.cells=64", "mesh.grading=10"]):
            with self.subTest(mesh):
                summary = summary_of("euler", *inputs("Euler/inputs.rz"), *mesh)
                self.assertAlmostEqual(summary["shock_radius"] / 0.7827, 1, delta=0.02)
                self.assertLess(max(summary["mass_drift"], summary["energy_drift"]), 1e-13)

    def test_programs_for_flat_meshes_refuse_others(self):
        for program in ("euler", "mhd", "cavity", "collapse", "vortex", "poisson", "landau", "flame", "plasma"):
            refused = run(program, "mesh.cells=16 16", "mesh.coordinates=cylindrical", "output.dir=", check=False)
            self.assertNotEqual(refused.returncode, 0)
            self.assertIn("a Cartesian mesh", refused.stderr)

    def test_smooth_waves_converge_at_second_order(self):
        middle = ["amr.max_level=1", "amr.fixed.1=0.25 0.25 0.75 0.75"]
        self.assertGreater(order_of("euler", 32, "euler.problem=wave", "time.stop=0.1", *middle), 1.75)
        self.assertGreater(order_of("mhd", 32, "mhd.problem=alfven", "time.stop=0.1", *middle), 1.75)
        self.assertGreater(order_of("cavity", 16, "cavity.problem=taylor_green", "cavity.reynolds=100",
                                    "time.stop=0.25", *middle), 1.9)

    def test_the_alfven_wave_in_3d(self):
        coarse, fine = (summary_of("mhd", "mhd.problem=alfven", f"mesh.cells={n} {n} {n}", "time.stop=0.05",
                                   "amr.max_level=1", "amr.tile=4", "amr.fixed.1=0 0 0 0.5 0.5 0.5") for n in (16, 32))
        self.assertGreater(coarse["l1_error"] / fine["l1_error"], 3.3)
        self.assertLess(fine["max_div_b"], 1e-12)

    def test_orszag_tang_has_no_divergence(self):
        summary = summary_of("mhd", *inputs("Mhd/inputs"), "mesh.cells=16 16", "amr.tile=4",
                             "tag.density.gradient=0.06")
        self.assertEqual(len(summary["cells"]), 3)
        self.assertLess(summary["max_div_b"], 1e-12)

    def test_cavity_at_a_reynolds_number_of_100(self):
        """Against Botella and Peyret (1998)."""
        summary = summary_of("cavity", *inputs("Cavity/inputs"), "mesh.cells=16 16", "cavity.reynolds=100",
                             "time.stop=12", "amr.tile=4")
        self.assertAlmostEqual(summary["u_min"] / -0.2140, 1, delta=0.02)

    def test_free_fall(self):
        summary = summary_of("collapse", *inputs("Collapse/inputs"), "mesh.cells=16 16 16", "amr.max_level=1")
        self.assertLess(summary["radius_error"], 0.02)
        self.assertLess(summary["mass_error"], 1e-13)

    @unittest.skipUnless(HAS_FFT, "there is no library for transforms")
    def test_free_fall_beside_an_open_side(self):
        summary = summary_of("collapse", *inputs("Collapse/inputs"), "mesh.cells=12 12 12", "mesh.lo=-1.25 -1.25 -1.75",
                             "mesh.hi=1.75 1.75 1.25", "amr.max_level=1", "collapse.walls=open")
        self.assertLess(summary["radius_error"], 0.02)


if __name__ == "__main__":
    unittest.main()
