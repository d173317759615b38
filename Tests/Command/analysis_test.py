"""Norms, orders, lines, radial profiles and whole runs, on states whose values are known formulas."""

import csv
import math
import re
import struct
import tempfile
import unittest
from pathlib import Path

from programs import HAS_HDF5, run


def ashlar(*arguments, status=0):
    result = run("ashlar", *arguments, check=False)
    assert result.returncode == status, f"{arguments} gave {result}"
    return result.stdout + result.stderr


def norms_in(output, subject):
    return [float(number) for number in re.search(f"{subject}: L1 = (.*) L2 = (.*) max = (.*)", output).groups()]


def rows_of(path):
    with path.open() as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


class WithRuns(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.runs = 0

    def state(self, formula, *settings):
        """A run of no steps, whose field `f` is that formula on every level."""
        self.runs += 1
        folder = self.folder / f"run{self.runs}"
        run("euler", "euler.problem=formulas", f"derive.f={formula}", "time.max_steps=0", "output.plot_every=1",
            f"output.dir={folder}", *settings)
        return folder

    def assert_close(self, found, expected):
        for one, other in zip(found, expected, strict=True):
            self.assertAlmostEqual(one, other, delta=1e-9 * abs(other) + 1e-14)


class Norms(WithRuns):
    def norms(self, a, b):
        return norms_in(ashlar("compare", a, b, "--norms", "fields=f", status=1), "f")

    def test_on_one_mesh_they_follow_the_usual_report(self):
        a, b = self.state("0", "mesh.cells=4 2", "mesh.hi=4 6"), self.state("x", "mesh.cells=4 2", "mesh.hi=4 6")
        self.assert_close(self.norms(a, b), [2, math.sqrt(21 / 4), 3.5])
        self.assertIn("largest difference 3.5", ashlar("compare", "--norms", a, b, status=1))
        self.assertEqual(norms_in(ashlar("compare", a, a, "--norms"), "f"), [0, 0, 0])

    def test_the_finer_side_is_averaged_wherever_that_is(self):
        # The mean of x^2 over n equal parts of a cell of width h exceeds that at its centre by h^2 (1 - 1/n^2) / 12.
        adaptive = self.state("x^2", "mesh.cells=16 8", "amr.max_level=1", "amr.ratio=4", "amr.fixed.1=0 0 0.25 1",
                              "mesh.first_index=-8 8", "mesh.max_box=8")
        uniform = self.state("x^2", "mesh.cells=32 16")
        outside, inside = (width**2 / 16 for width in (1 / 16, 1 / 32))
        expected = [0.75 * outside + 0.25 * inside, math.sqrt(0.75 * outside**2 + 0.25 * inside**2), outside]
        self.assert_close(self.norms(adaptive, uniform), expected)
        self.assert_close(self.norms(uniform, adaptive), expected)
        self.assertIn("agree", ashlar("compare", adaptive, uniform, "--norms", "absolute=1e-3"))

    def test_a_cell_that_a_level_covers_in_part_counts_whole(self):
        coarse = self.state("0", "mesh.cells=2", "amr.max_level=1", "amr.ratio=2", "amr.tile=2", "amr.fixed.1=0 1")
        fine = self.state("level", "mesh.cells=16", "amr.max_level=1", "amr.tile=2", "amr.fixed.1=0 1/16")
        self.assert_close(self.norms(coarse, fine), [1 / 16, 1 / 8, 1 / 4])

    def test_levels_may_be_finer_along_one_axis_and_coarser_along_another(self):
        runs = [self.state("x^2 + y^2", f"mesh.cells={n} {n}", "amr.max_level=2", "amr.ratio=2 1",
                           "amr.fixed.1=0 0 1 1", "amr.fixed.2=0 0 1 1") for n in (8, 16, 32)]
        self.assert_close(self.norms(*runs[:2]), [(1 / 32**2 + 1 / 8**2) / 16] * 3)
        self.assert_close(norms_in(ashlar("compare", *runs, "--norms"), "f, observed order"), [2] * 3)
        # Both are averaged onto 8 x 8 cells.
        wide, tall = (self.state("x^2 + 3*y^2", f"mesh.cells={cells}") for cells in ("16 8", "8 16"))
        self.assert_close(self.norms(wide, tall), [2 / 8**2 / 16] * 3)

    def test_other_levels_are_judged_by_the_norms(self):
        uniform = self.state("x^2", "mesh.cells=16")
        left, right = (self.state("x^2", "mesh.cells=16", "amr.max_level=1", f"amr.fixed.1={region}")
                       for region in ("0 0.5", "0.5 1"))
        for pair in ((uniform, left), (left, right)):
            self.assert_close(self.norms(*pair)[2:], [1 / 16**3])
            ashlar("compare", *pair, "--norms", "absolute=3e-4")
            ashlar("compare", *pair, "absolute=1", status=1)

    def test_graded_meshes_nest_if_graded_as_advised(self):
        runs = [self.state("x", f"mesh.cells={n} {n}", "mesh.grading=4 1") for n in (8, 16)]
        self.assertIn("G^(1-1/8) and G^(1-1/16)", ashlar("compare", *runs, "--norms", status=2))
        runs = [self.state("x^2", f"mesh.cells={n} {n}", f"mesh.grading=4^(1-1/{n}) 1") for n in (8, 16, 32)]
        self.assertAlmostEqual(norms_in(ashlar("compare", *runs, "--norms"), "f, observed order")[0], 2, delta=0.02)

    def test_curved_cells_weigh_by_their_volumes(self):
        ball = "mesh.coordinates=spherical"
        self.assert_close(self.norms(self.state("0", "mesh.cells=1", ball),
                                     self.state("r < 0.5", "mesh.cells=8", ball)), [1 / 8] * 3)

    def test_three_runs_give_the_order(self):
        runs = [self.folder / str(cells) for cells in (64, 16, 32)]
        for folder in runs:
            run("heat", f"mesh.cells={folder.name}", "heat.initial=cos(pi*x)", "output.plot_every=1000000",
                f"output.dir={folder}")
        for order in norms_in(ashlar("compare", *runs, "--norms"), "temperature, observed order"):
            self.assertAlmostEqual(order, 2, delta=0.1)
        self.assertIn("add --norms", ashlar("compare", *runs, status=2))
        self.assertIn("by one ratio", ashlar("compare", *runs[:2], runs[0], "--norms", status=2))

    def test_meshes_that_do_not_nest_are_refused(self):
        a = self.state("x", "mesh.cells=8")
        self.assertIn("whole multiple", ashlar("compare", a, self.state("x", "mesh.cells=12"), "--norms", status=2))
        self.assertIn("different domains",
                      ashlar("compare", a, self.state("x", "mesh.cells=16", "mesh.hi=2"), "--norms", status=2))


class Tables(WithRuns):
    def test_a_line_between_two_points(self):
        state = self.state("x + 10*y", "mesh.cells=8 8", "amr.max_level=1", "amr.fixed.1=0 0 0.5 0.5")
        ashlar("slice", state / "plt000000", self.folder / "line.csv", "fields=f", "from=0.1 0.2", "to=0.7 1",
               "points=2")
        self.assertEqual(rows_of(self.folder / "line.csv"),
                         [{"distance": 0, "x": 0.1, "y": 0.2, "level": 1, "f": (1.5 + 35) / 16},
                          {"distance": 1, "x": 0.7, "y": 1, "level": 0, "f": (5.5 + 75) / 8}])
        self.assertIn("both ends", ashlar("slice", state, self.folder / "half.csv", "from=0 0", status=2))

    def test_a_line_takes_the_names_of_its_mesh(self):
        state = self.state("r + 10*z", "mesh.cells=2 4", "mesh.coordinates=cylindrical") / "plt000000"
        for axis, values in (("r", [1.5, 2]), ("z", [1.5, 4, 6.5, 9])):
            ashlar("slice", state, self.folder / f"{axis}.csv", "fields=f", f"along={axis}", "through=0.1 0.1")
            self.assertEqual([row["f"] for row in rows_of(self.folder / f"{axis}.csv")], values)
        self.assertIn("are r, z and phi", ashlar("slice", state, self.folder / "y.csv", "along=y", status=2))

    def test_radial_means_count_each_place_once(self):
        cases = (("sqrt((x - 0.5)^2 + (y - 0.5)^2)", 1, []),
                 ("sqrt(r^2 + z^2)", math.pi, ["mesh.coordinates=cylindrical"]))
        for number, (distance, volume, settings) in enumerate(cases):
            state = self.state(f"2*{distance}", "mesh.cells=16 16", "amr.max_level=1", "amr.fixed.1=0 0 .5 .5",
                               *settings)
            ashlar("radial", state, self.folder / f"{number}.csv", "shells=8")
            rows = rows_of(self.folder / f"{number}_000000.csv")
            self.assertEqual(len(rows), 8)
            self.assert_close([row["f"] for row in rows], [2 * row["radius"] for row in rows])
            self.assert_close([sum(row["volume"] for row in rows), rows[3]["density"]], [volume, 1])

    def test_radial_means_do_not_depend_on_the_boxes(self):
        for box in (8, 32):
            ashlar("radial", self.state("sin(9*x*y)", "mesh.cells=24 24", f"mesh.max_box={box}") / "plt000000",
                   self.folder / f"{box}.csv", "shells=4")
        self.assertEqual(rows_of(self.folder / "8.csv"), rows_of(self.folder / "32.csv"))

    def test_info_shows_ranges_and_the_runs_settings(self):
        for format_ in ["plotfile", "HDF5"][:1 + HAS_HDF5]:
            state = self.state("if(x < 0.9, 8*x, sqrt(-x))", "mesh.cells=8", f"output.format={format_}")
            output = ashlar("info", state)
            self.assertIn("field f: float64 on cells, from 0.5 to 6.5, with values that are not finite", output)
            self.assertIn((state / "settings.inputs").read_text(), output)
        self.assertRegex(ashlar("--version"), r"^ashlar \d+\.\d+\.\d+\n$")


class Bodies(WithRuns):
    """The fluid is where x < 0.7. Of 8 cells along x, the sixth is cut and the last two are inside the body."""

    def plot(self, formula, cells=8, body="x - 0.7", settings=()):
        self.runs += 1
        folder = self.folder / f"run{self.runs}"
        run("wedge", f"body.formula={body}", f"derive.f={formula}", f"mesh.cells={cells} {cells}", "time.max_steps=0",
            "output.plot_every=1", f"output.dir={folder}", *settings)
        return folder / "plt000000"

    def test_norms_count_the_fluid_alone(self):
        # At 32 cells the coarse cut cell holds a fine one that is inside the body, and so is 1000.
        coarse, fine = self.plot("0"), self.plot("if(x < 0.5, 0, if(x < 23/32, 1, 1000))", 32)
        for pair in ((coarse, fine), (fine, coarse)):
            output = ashlar("compare", *pair, "--norms", "absolute=1.001")
            self.assert_close(norms_in(output, "f"), [2 / 7, math.sqrt(2 / 7), 1])
        self.assertIn("no fluid in common", ashlar("compare", coarse, self.plot("0", 16, "0.8 - x"), "--norms",
                                                   status=2))

    def test_shells_count_the_fluid_alone(self):
        ashlar("radial", self.plot("if(x < 0.5, 0, if(x < 0.75, 1, 1000))"), self.folder / "all.csv", "shells=1")
        [row] = rows_of(self.folder / "all.csv")
        self.assert_close([row["volume"], row["f"]], [0.7, 2 / 7])

    def test_lines_and_ranges_have_no_values_inside_the_body(self):
        plot = self.plot("8*x")
        for name, keys in (("axis", ["along=x"]), ("line", ["from=1/16 0.4", "to=15/16 0.4", "points=8"])):
            ashlar("slice", plot, self.folder / f"{name}.csv", *keys)
            rows = rows_of(self.folder / f"{name}.csv")
            self.assertEqual([str(row["f"]) for row in rows], "0.5 1.5 2.5 3.5 4.5 5.5 nan nan".split())
            self.assert_close([row["cut_cell_fraction"] for row in rows], [1, 1, 1, 1, 1, 0.6, 0, 0])
        output = ashlar("info", plot)
        self.assertIn("field f: float64 on cells, from 0.5 to 5.5\n", output)
        self.assertIn("field cut_cell_fraction: float64 on cells, from 0 to 1\n", output)

    @unittest.skipUnless(HAS_HDF5, "needs checkpoints")
    def test_a_checkpoint_has_no_means(self):
        checkpoint = self.plot("0", settings=["checkpoint.every=1"]).with_name("chk000000")
        for words in (["radial", checkpoint, self.folder / "a.csv"], ["compare", checkpoint, checkpoint, "--norms"]):
            self.assertIn("which cells are fluid; use a plot", ashlar(*words, status=2))


class Folders(WithRuns):
    def heat(self, name, *settings):
        run("heat", "mesh.cells=16 16", "time.max_steps=4", "output.plot_every=2", "derive.twice=2*temperature",
            f"output.dir={self.folder / name}", *settings)
        return self.folder / name

    def test_each_verb_takes_all_plots(self):
        first, same = self.heat("first"), self.heat("same", "mesh.max_box=8")
        longer = self.heat("longer", "time.max_steps=6")
        self.assertEqual(ashlar("verify", first).count("whole and readable"), 3)
        self.assertEqual(re.findall(r"plotfile of step (\d+)", ashlar("info", first)), ["0", "2", "4", "4"])
        self.assertEqual(ashlar("compare", first, same).count("agree"), 4)
        self.assertIn("step 6: only in", ashlar("compare", first, longer, status=1))
        (self.folder / "empty").mkdir()
        self.assertIn("holds none", ashlar("info", self.folder / "empty", status=2))

    @unittest.skipUnless(HAS_HDF5, "needs checkpoints")
    def test_a_restart_may_change_the_format(self):
        folder = self.heat("run", "checkpoint.every=4")
        self.heat("run", "restart=latest", "time.max_steps=6", "output.format=hdf5")
        self.assertEqual(sorted(plot.name for plot in folder.glob("plt*")),
                         ["plt000000", "plt000002", "plt000004", "plt000006.h5"])
        # One that takes no step adds a plot of the last.
        self.heat("run", "restart=latest", "time.max_steps=6")
        self.assertEqual(ashlar("verify", folder).count("plt000006"), 2)
        self.assertIn("plt000006: plotfile", ashlar("info", folder))
        ashlar("slice", folder, self.folder / "lines/a.csv")
        self.assertEqual(len(list(self.folder.glob("lines/*"))), 4)

    def test_verify_goes_on_past_a_plot_without_its_header(self):
        folder = self.heat("run")
        (folder / "plt000000/Header").unlink()
        (folder / "plt000000").rename(self.folder / "renamed")
        for name in ("plt000000", "chk000000", "empty"):
            (self.folder / name).mkdir()
        for name, status in (("renamed", 1), ("plt000000/", 1), ("chk000000", 1), ("empty", 2)):
            said = ashlar("verify", f"{self.folder}/{name}", folder / "plt000002", status=status)
            self.assertIn("plt000002: whole", said)
            self.assertEqual("output.plot_every" in said, status == 2)
        ashlar("verify", folder.rename(self.folder / "plt1"))

    def test_frames_share_their_size_and_colour_range(self):
        heat, frames = self.heat("heat", "heat.initial=x < 0.1 and y < 0.1"), self.folder / "movie"
        ashlar("slice", heat, frames / "f.png", "fields=temperature twice", "pixels=64")
        self.assertEqual(sorted(frame.name for frame in frames.iterdir()),
                         [f"f_{name}_00000{step}.png" for name in ("temperature", "twice") for step in (0, 2, 4)])
        self.assertEqual(len({struct.unpack(">II", frame.read_bytes()[16:24]) for frame in frames.glob("f_tw*")}), 1)
        ashlar("slice", heat / "plt000004", self.folder / "last.png", "fields=twice", "pixels=64", "range=0 2")
        self.assertEqual((self.folder / "last.png").read_bytes(), (frames / "f_twice_000004.png").read_bytes())

        (frames / "f_temperature_000000.png").unlink()
        self.assertIn("already exists", ashlar("slice", heat, frames / "f.png", "fields=temperature twice", status=2))
        self.assertFalse((frames / "f_temperature_000000.png").exists())


if __name__ == "__main__":
    unittest.main()
