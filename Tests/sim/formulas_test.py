"""Problems, refinement, fields and columns that the inputs alone give."""

import csv
import math
import tempfile
import unittest
from pathlib import Path

from skipping import optional_imports

with optional_imports():
    import numpy as np

from programs import HAS_HDF5, SOURCE, rank_counts, results, run, summary_of

SHEAR = [SOURCE / "Tutorials/Euler/inputs.shear", "mesh.cells=32 32", "amr.max_level=1", "output.history_every=2"]


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def last_row(self, program, *settings):
        run(program, *settings, "output.history_every=1000000", f"output.dir={self.folder}")
        with (self.folder / "history.csv").open() as file:
            return {name: float(value) for name, value in list(csv.DictReader(file))[-1].items()}


class Problems(InFolder):
    def test_sods_tube_by_formulas_has_the_bits_of_the_built_in_one(self):
        mesh = ["mesh.cells=64", "amr.max_level=2", "time.stop=0.05", "tag.density.gradient=0.01"]
        stated = ["euler.problem=FORMULAS", "euler.density=if(x < 1/2, 1, 1/8)", "euler.pressure=if(x < 1/2, 1, 0.1)"]
        self.assertEqual(summary_of("euler", *mesh, *stated)["digest"], summary_of("euler", *mesh)["digest"])

    def test_a_wave_comes_in_through_a_given_wall(self):
        errors = [self.last_row("euler", "euler.problem=formulas", f"mesh.cells={cells}", "time.stop=0.4",
                                "define.wave=1 + 0.1*sin(2*pi*(x - 3*t))", "euler.wall.density=wave",
                                "euler.velocity_x=3", "euler.low_x=given", "euler.density=wave + (x > 0.1)/10",
                                "record.error.integral=abs(density - wave)")["error"] for cells in (64, 128)]
        self.assertLess(errors[1], 3e-4)
        self.assertGreater(errors[0] / errors[1], 3.3)

    def test_mirrors_keep_the_gas_in(self):
        row = self.last_row("euler", "euler.problem=formulas", "mesh.cells=32", "mesh.coordinates=spherical",
                            "euler.velocity_r=r/2", "euler.high_r=mirror", "record.inside.integral=density")
        self.assertAlmostEqual(row["inside"], 4 * math.pi / 3, delta=1e-13)

    def test_velocities_and_walls_are_named_by_the_axes_of_the_mesh(self):
        row = self.last_row("euler", "euler.problem=formulas", "mesh.cells=8 8", "mesh.coordinates=cylindrical",
                            "euler.velocity_z=2", "euler.low_z=given", "euler.wall.density=3", "euler.high_r=mirror",
                            "time.stop=0.1", "record.mass_in.mean=density", "record.swirl.maximum=abs(momentum_phi)",
                            "record.axial.minimum=momentum_z")
        self.assertAlmostEqual(row["mass_in"], 1 + (3 - 1) * 2 * 0.1, delta=1e-6)
        self.assertAlmostEqual(row["axial"], 2, delta=1e-6)
        self.assertEqual(row["swirl"], 0)

    def test_a_given_wall_needs_gas_beyond_it(self):
        for settings, message in (
                (["euler.low_x=given", "euler.wall.density=-1"], "euler.wall.density: it must be positive"),
                (["euler.high_x=given", "euler.wall.density=1 - 2*(t > 0.1)"],
                 "euler.wall.density: it must be positive"),
                (["euler.low_x=given", "euler.wall.pressure=-1"], "euler.wall.pressure: it must be positive"),
                (["euler.wall.velocity_x=1"], "euler.wall.velocity_x: no wall is 'given'")):
            with self.subTest(settings):
                result = run("euler", "euler.problem=formulas", "mesh.cells=16", "output.dir=", *settings, check=False)
                self.assertEqual(result.returncode, 1)
                self.assertIn(message, result.stderr)

    def test_only_the_inputs_tag_such_a_problem(self):
        summary = summary_of("euler", "euler.problem=formulas", "mesh.cells=64", "euler.density=1 + (x > 0.5)",
                             "amr.max_level=1", "tag.where=density > 3", "time.max_steps=0")
        self.assertEqual(summary["cells"], [64])

    def test_heat_follows_walls_that_change_in_time(self):
        # The differences are exact for it. What is left is that of a wall's value at a straight line through two cells.
        row = self.last_row("heat", "mesh.cells=32 32", "define.exact=x^2 + 2*t", "heat.initial=exact",
                            "heat.low_x=exact", "heat.high_x=exact", "record.error.maximum=abs(temperature - exact)")
        self.assertLess(row["error"], 1 / 32**2 / 4)

    def test_mistakes_are_refused_by_key(self):
        for program, setting, message in (
                ("heat", "heat.initial=x + z", "heat.initial: column 5: 'z' is not a name here; use x, y, t"),
                ("heat", "heat.low_z=1", "heat.low_z: unknown key"),
                ("heat", "derive.a=a + 1", "defined in terms of itself"),
                ("heat", "derive.temperature=1", "derive.temperature: 'temperature' is the name of a component"),
                ("heat", "record.peak=temperature", "record.NAME.integral"),
                ("heat", "record.peak.maximum=temperature", "set output.history_every"),
                ("heat", "tag.where=temprature > 1", "tag.where: column 1"),
                ("heat", "output.probe.far=2 0", "output.probe.far: the place is outside"),
                ("heat", "output.image_window=2 2 3 3", "output.image_window: the window"),
                ("euler", "euler.pressure=x - 0.5", "euler.pressure: it must be positive")):
            with self.subTest(setting):
                chosen = ["euler.problem=formulas"] if program == "euler" else []
                result = run(program, "mesh.cells=8 8", "output.dir=", *chosen, setting, check=False)
                self.assertEqual(result.returncode, 1)
                self.assertIn(message, result.stderr)


class AnySimulation(InFolder):
    def test_measures_count_each_place_once(self):
        row = self.last_row("heat", "mesh.cells=16 16", "mesh.hi=2 1", "time.max_steps=0", "heat.initial=x",
                            "amr.max_level=2", "tag.where=x < 1/(1 + 3*level) - 0.2", "amr.tile=8",
                            "derive.b=2*a", "derive.a=temperature + y", "record.total.integral=b", "record.mean.mean=b",
                            "record.least.minimum=level - a", "record.most.maximum=-level - x",
                            "record.first.minimum=x", "output.probe.mid=1.5 0.5")
        self.assertEqual([row[name] for name in ("total", "mean", "least", "most", "first", "b_at_mid")],
                         [6, 3, -(2 - 1 / 16) - (1 - 1 / 32), -1 - 1 / 16, 1 / 64, 4])

    def test_an_extreme_may_be_infinite(self):
        row = self.last_row("heat", "mesh.cells=16", "time.max_steps=0", "heat.initial=0", "amr.max_level=1",
                            "amr.fixed.1=0 0.5", "record.least.minimum=1/temperature",
                            "record.most.maximum=-1/temperature")
        self.assertEqual((row["least"], row["most"]), (math.inf, -math.inf))

    def test_a_field_on_faces_is_a_variable(self):
        row = self.last_row("mhd", SOURCE / "Tutorials/Mhd/inputs", "mesh.cells=16 16", "amr.max_level=0",
                            "time.max_steps=0", "output.image_every=0", "record.squared.mean=b_x^2")
        self.assertAlmostEqual(row["squared"], 1 / (8 * math.pi), delta=0.003)

    def test_a_formula_tags_as_the_rule_does(self):
        common = ["heat", "mesh.cells=32 32", "amr.max_level=2", "time.max_steps=4"]
        by_rule = summary_of(*common, "tag.temperature.above=0.1 0.5")
        self.assertEqual(len(by_rule["cells"]), 3)
        for rule in (["tag.where=temperature > if(level == 0, 0.1, 0.5)"],
                     ["derive.hot=2*temperature", "tag.hot.above=0.2 1"]):
            self.assertEqual(summary_of(*common, *rule)["digest"], by_rule["digest"])

    def test_the_same_bits_on_any_layout_and_across_a_restart(self):
        def outcome(name, *settings, ranks=1):
            run("euler", *SHEAR, "time.max_steps=8", f"output.dir={self.folder / name}", *settings, ranks=ranks)
            return results(self.folder / name)["digest"], (self.folder / name / "history.csv").read_text()

        whole = outcome("whole")
        self.assertEqual(outcome("cut", "mesh.max_box=8", ranks=max(rank_counts(1, 3))), whole)
        run("euler", self.folder / "whole/plt000008/settings.inputs", f"output.dir={self.folder / 'again'}")
        self.assertEqual(results(self.folder / "again")["digest"], whole[0])
        if HAS_HDF5:
            outcome("halves", "time.max_steps=4", "checkpoint.every=4")
            self.assertEqual(outcome("halves", "restart=latest"), whole)

    def test_included_files_reach_all_ranks(self):
        (self.folder / "base").write_text("mesh.cells = 2*8 4^2\ntime.max_steps = 9\n")
        (self.folder / "inputs").write_text("time.max_steps = 2\ninclude = base\n")
        summary = summary_of("heat", self.folder / "inputs", ranks=max(rank_counts(1, 3)))
        self.assertEqual((summary["cells"], summary["steps"]), ([256], 2))

    def test_numpy_reads_the_columns_by_their_names(self):
        run("flame", SOURCE / "Tutorials/Flame/inputs", "time.max_steps=1", "output.history_every=1",
            "output.probes=0.25 0 1/4 0 1e-5 0", "output.probe.inlet=0 0", f"output.dir={self.folder}")
        header = (self.folder / "history.csv").read_text().partition("\n")[0].split(",")
        self.assertEqual(list(np.genfromtxt(self.folder / "history.csv", delimiter=",", names=True).dtype.names),
                         header)
        for ending in ("_at_0p25_0", "_at_0p25_0_2", "_at_1em05_0", "_at_inlet"):
            self.assertTrue(any(name.endswith(ending) for name in header), ending)


class Pictures(InFolder):
    def heat(self, *settings):
        run("heat", "mesh.cells=16 16", "derive.cold=-temperature", "output.image_field=temperature cold",
            "output.image_pixels=64", f"output.dir={self.folder}", *settings)
        return sorted(picture.name for picture in self.folder.glob("*.png"))

    def test_each_field_has_its_own_look(self):
        self.heat("time.max_steps=0", "output.image_every=1", "output.plot_every=1", "output.image_background=light",
                  "output.image_scale.temperature=log", "output.image_colours.cold=diverging")
        for name, look in (("temperature", "scale=log"), ("cold", "colours=diverging")):
            run("ashlar", "slice", self.folder / "plt000000", self.folder / f"{name}.png", f"fields={name}", look,
                "pixels=64", "background=light")
            self.assertEqual((self.folder / f"slice000000_{name}.png").read_bytes(),
                             (self.folder / f"{name}.png").read_bytes())

    def test_they_are_due_by_time_and_share_a_landing_with_plots(self):
        pictures = self.heat("time.stop=0.0012", "output.exact_times=1", "output.image_interval=1e-4",
                             "output.plot_interval=3e-4")
        self.assertEqual(len(pictures), 2 * 13)
        self.assertEqual(sorted(plot.name for plot in self.folder.glob("plt*")), [f"plt{3 * n:06}" for n in range(5)])

    @unittest.skipUnless(HAS_HDF5, "needs checkpoints")
    def test_a_restart_keeps_them_and_a_new_run_moves_them_aside(self):
        self.heat("time.max_steps=2", "output.image_every=2", "checkpoint.every=2")
        self.assertEqual(len(self.heat("time.max_steps=4", "output.image_every=2", "restart=latest")), 6)
        self.assertEqual(len(self.heat("time.max_steps=0", "output.image_every=2")), 2)
        self.assertEqual(len(list(self.folder.glob("earlier-*/slice*.png"))), 6)


if __name__ == "__main__":
    unittest.main()
