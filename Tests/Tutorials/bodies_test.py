"""The tutorials with bodies give the known answers, and no result depends on the layout or a restart."""

import csv
import math
import tempfile
import unittest
from pathlib import Path

from programs import HAS_HDF5, SOURCE, rank_counts, results, run, summary_of

WEDGE = ["wedge", SOURCE / "Tutorials/Wedge/inputs", "output.image_every=0"]
CYLINDER = ["cylinder", SOURCE / "Tutorials/Cylinder/inputs", "output.image_interval=0"]


def oblique_shock(mach, angle):
    """The weak shock's angle in degrees, and its pressure ratio, for a gamma of 1.4."""
    def deflection(shock):
        return math.atan(2 / math.tan(shock) * ((mach * math.sin(shock)) ** 2 - 1)
                         / (mach ** 2 * (1.4 + math.cos(2 * shock)) + 2))

    shock = math.asin(1 / mach)
    while deflection(shock) < math.radians(angle):
        shock += 1e-5
    return math.degrees(shock), 1 + 2.8 / 2.4 * ((mach * math.sin(shock)) ** 2 - 1)


class Answers(unittest.TestCase):
    def expect_shock(self, summary, angle, ratio):
        self.assertAlmostEqual(summary["shock_angle"], angle, delta=0.3)
        self.assertAlmostEqual(summary["pressure_ratio"] / ratio, 1, delta=0.01)
        self.assertLess(summary["mass_drift"], 1e-13)

    def test_wedges(self):
        for mach, angle in ((2.5, 15), (6, 32)):
            with self.subTest(mach=mach):
                summary = summary_of(*WEDGE, "amr.max_level=1", "time.stop=2", f"wedge.mach={mach}",
                                     f"wedge.angle={angle}")
                self.expect_shock(summary, *oblique_shock(mach, angle))

    def test_cone_of_taylor_and_maccoll(self):
        summary = summary_of(*WEDGE, "mesh.coordinates=cylindrical", "time.stop=1.5", "wedge.mach=2.35",
                             "wedge.angle=10")
        self.expect_shock(summary, 26.7367, 1.37394)

    def test_cylinder_of_schaefer_and_turek(self):
        summary = summary_of(*CYLINDER, "amr.max_level=1", "time.stop=4", "output.history_every=0")
        self.assertAlmostEqual(summary["drag"] / 5.57953523384, 1, delta=0.01)
        self.assertAlmostEqual(summary["pressure_drop"] / 0.11752016697, 1, delta=0.05)


class Runs(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_one_digest_on_any_layout_and_across_a_restart(self):
        for command in ([*WEDGE, "mesh.cells=16 16", "time.max_steps=5"],
                        [*CYLINDER, "mesh.cells=88 16", "amr.regrid_every=2", "time.max_steps=5"]):
            expected = summary_of(*command)["digest"]
            for ranks in rank_counts(1, 3):
                self.assertEqual(summary_of(*command, "mesh.max_box=16", ranks=ranks)["digest"], expected)
            if HAS_HDF5:
                out = f"output.dir={self.folder / command[0]}"
                run(*command, "time.max_steps=3", "checkpoint.every=3", out)
                refused = run(*command, "restart=latest", "body.formula=0.1 - y", out, check=False)
                self.assertIn("another body", refused.stderr)
                run(*command, "restart=latest", "mesh.max_box=24", out)
                self.assertEqual(results(self.folder / command[0])["digest"], expected)

    def test_records_leave_out_the_body(self):
        run(*WEDGE, "mesh.cells=16 16", "time.max_steps=0", "body.formula=0.3 - y", f"output.dir={self.folder}",
            "record.one.integral=1", "record.height.mean=if(y > 0.25, 2, 1e9)", "record.floor.minimum=y")
        names, values = (line.split(",") for line in (self.folder / "history.csv").read_text().splitlines())
        row = dict(zip(names, map(float, values)))
        self.assertAlmostEqual(row["one"], 0.7)
        self.assertAlmostEqual(row["height"], 2)
        self.assertAlmostEqual(row["floor"], 19.5 / 64)

    def history(self, *arguments):
        run(*WEDGE, "mesh.cells=16 16", "time.max_steps=10", f"output.dir={self.folder}", *arguments)
        with open(self.folder / "history.csv") as file:
            return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]

    def test_nothing_passes_a_mirror_that_a_body_touches(self):
        rows = self.history("mesh.periodic=1 0", "record.held.integral=density",
                            "body.formula=max(y - 0.8, 0.15 - sqrt((x - 0.5)^2 + (y - 0.13)^2))")
        self.assertAlmostEqual(rows[-1]["held"], rows[0]["held"], places=14)

    def test_levels_come_and_go_on_the_wall(self):
        for case in ("mesh.coordinates=cylindrical", "body.formula=0.04 - (x - 0.5)^2 - (y - 0.5)^2"):
            whole, in_boxes = (summary_of(*WEDGE, "mesh.cells=16 16", "time.max_steps=6", "tag.body=0", case,
                                          f"mesh.max_box={edge}") for edge in (64, 4))
            self.assertEqual(whole["digest"], in_boxes["digest"])
            self.assertLess(whole["mass_drift"], 1e-14)

    def test_crevices_and_strong_shocks_keep_the_step(self):
        disc = "0.04 - (x - 0.5)^2 - (y - {})^2".format
        for mach, body in ((2.5, disc(0.199)), (1.2, disc(0.2)), (2.5, f"max({disc(0.315)}, {disc(0.715)})"),
                           (6, disc(0.5))):
            rows = self.history("mesh.cells=32 32", "amr.max_level=0", "time.max_steps=150", f"wedge.mach={mach}",
                                f"body.formula={body}")
            self.assertGreater(rows[-1]["time"], 0.9, body)

    def test_a_stream_along_a_rod_stays_uniform(self):
        rows = self.history("mesh.coordinates=cylindrical", "body.formula=0.028 - r",
                            "record.change.maximum=abs(density - 1)")
        self.assertLess(rows[-1]["change"], 1e-12)

    @unittest.skipUnless(HAS_HDF5, "needs checkpoints")
    def test_a_restart_knows_its_body_with_any_ratios(self):
        plate = ["amr.ratio.1=2 1", "body.formula=min(0.002 - abs(y - 0.3*x - 0.3), 0.3 - abs(x - 0.5))"]
        self.history(*plate, "time.max_steps=1", "checkpoint.every=1")
        self.assertEqual(self.history(*plate, "time.max_steps=2", "restart=latest")[-1]["step"], 2)

    def test_a_surface_is_scaled_and_then_shifted(self):
        corners = ((0, 0, -1), (2, 0, -1), (0, 2, -1), (0, 0, 1))  # its section at z = 0 has two sides of 1
        facets = "".join("facet normal 0 0 0\nouter loop\n" + "".join("vertex %d %d %d\n" % corners[n] for n in face)
                         + "endloop\nendfacet\n" for face in ((0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "body.stl"
            path.write_text(f"solid\n{facets}endsolid\n")
            first = self.history("mesh.cells=64 64", "mesh.lo=0 0", "mesh.hi=1 1", "amr.max_level=0",
                                 "time.max_steps=1", f"body.stl={path}", "body.scale=0.3", "body.shift=0.41 0.23",
                                 "record.area.integral=1", "record.x.integral=x", "record.y.integral=y")[0]
        solid = 1 - first["area"]
        self.assertAlmostEqual(solid, 0.3 ** 2 / 2, delta=3e-4)
        self.assertAlmostEqual((0.5 - first["x"]) / solid, 0.41 + 0.1, delta=2e-3)
        self.assertAlmostEqual((0.5 - first["y"]) / solid, 0.23 + 0.1, delta=2e-3)

    def test_a_body_that_misses_the_mesh_is_refused(self):
        for formula, cause in (("y - 1000", "cuts no cell"), ("1", "fills the whole domain")):
            self.assertIn(cause, run(*WEDGE, f"body.formula={formula}", "output.dir=", check=False).stderr)
        self.assertIn("body.stl, which is not set", run(*WEDGE, "body.scale=2", check=False).stderr)


if __name__ == "__main__":
    unittest.main()
