"""ashlar info, verify, compare and slice."""

import csv
import importlib.util
import os
import shutil
import struct
import tempfile
import unittest
from pathlib import Path

from programs import HAS_HDF5, SOURCE, rank_counts, run

AMREX = SOURCE / "Tests/Stored/amrex"


def ashlar(*arguments, status=0):
    result = run("ashlar", *arguments, check=False)
    assert result.returncode == status, f"{arguments} gave {result}"
    return result.stdout + result.stderr


def replace_in(path, old, new):
    contents = path.read_bytes()
    assert contents.count(old) >= 1, f"{old} is not in {path}"
    path.write_bytes(contents.replace(old, new, 1))


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def copy(self, name="plain"):
        return shutil.copytree(AMREX / name, Path(tempfile.mkdtemp(dir=self.folder), "n=1"))

    def line(self, path, *options):
        table = Path(tempfile.mkdtemp(dir=self.folder), "line.csv")
        ashlar("slice", path, table, *options)
        heading, *rows = csv.reader(table.read_text().splitlines())
        return heading, [[float(value) for value in row] for row in rows]


class Files(InFolder):
    """On plotfiles that AMReX wrote; Tests/Stored/README.md has their values."""

    def test_info(self):
        said = ashlar("info", AMREX / "plain")
        for part in ("plotfile of step 3, at t = 0.75", "2D, from -1 2 to 1 5", "level 1: 32 cells in 2 boxes, 25%",
                     "field Y(H2O): float64 on cells", "species stars: 6 particles, float64 mass, int32 kind"):
            self.assertIn(part, said)

    def test_a_line_has_the_finest_values(self):
        for name, to_centre in [("plain", 0), ("single_with_ghosts", 0), ("nodal_version_2", 8.5)]:
            cells = [(0, i, 2) for i in (-2, -1)] + [(1, i, 4) for i in range(8)] + [(0, i, 2) for i in (4, 5)]
            expected = [[-1 + (i + 0.5) / (4 << level) + 0.5, level, density, -density / 4]
                        for level, i, j in cells for density in [i + 16 * j + 256 * level + to_centre]]
            self.assertEqual(self.line(AMREX / name), (["x", "level", "density", "Y_H2O"], expected), name)
        self.assertEqual(self.line(AMREX / "plain", "along=y", "through=1 5", "fields=density"),
                         (["y", "level", "density"], [[2.375 + 0.75 * j, 0, 5 + 16 * j] for j in range(4)]))

    def test_headers_saved_on_windows(self):
        path = self.copy()
        for header in [*path.rglob("Header"), *path.rglob("Cell_H")]:
            header.write_bytes(header.read_bytes().replace(b"\n", b"\r\n"))
        ashlar("compare", path, AMREX / "plain")

    def test_compare_finds_the_largest_difference(self):
        self.assertIn("stars, kind: equal", ashlar("compare", AMREX / "plain", AMREX / "packed_ids"))
        path = self.copy()
        replace_in(path / "Level_1/Cell_D_00000", struct.pack("<d", 310), struct.pack("<d", 310.5))
        said = ashlar("compare", AMREX / "plain", path, status=1)
        self.assertRegex(said, r"density, level 1: largest difference 0.5 .* at index 6 3, position 0.3125 3.3125: "
                               r"310 and 310.5\n")
        self.assertIn("density, level 0: equal", said)
        for option, status in [("absolute=0.5", 0), ("absolute=0.4", 1), ("relative=0.0015", 0), ("relative=0.0014", 1),
                               ("fields=Y(H2O) stars", 0), ("fields=dens", 2)]:
            ashlar("compare", AMREX / "plain", path, option, status=status)

        replace_in(path / "Level_1/Cell_D_00000", struct.pack("<d", 310.5), struct.pack("<d", float("nan")))
        self.assertIn("310 and nan", ashlar("compare", AMREX / "plain", path, "absolute=1e300", status=1))
        ashlar("compare", path, path)

    def test_compare_matches_particles(self):
        path = self.copy()
        replace_in(path / "stars/Level_1/DATA_00000", struct.pack("<2d", 3.5, 2), struct.pack("<2d", 3.5, 7))
        self.assertRegex(ashlar("compare", AMREX / "plain", path, status=1),
                         "stars, mass: largest difference 5 .* for particle 4: 2 and 7")
        self.assertIn("species stars: only in", ashlar("compare", path, AMREX / "single_with_ghosts", status=1))

    def test_damage_is_named(self):
        def cut(path):
            os.truncate(path, path.stat().st_size - 10)

        for name, damage, cause in [
            ("Level_1/Cell_D_00000", cut, "Cell_D_00000' is cut short"),
            ("Level_1/Cell_D_00000", os.remove, "Cell_D_00000': No such file"),
            ("stars/Level_0/DATA_00000", cut, "DATA_00000' is cut short"),
            ("Header", lambda path: os.truncate(path, 60), "Header is cut short"),
            ("Level_0/Cell_H", lambda path: replace_in(path, b"(2 0", b"(2000000000 0"), "line 5 of Level_0/Cell_H"),
            ("stars/Header", lambda path: replace_in(path, b"\n6\n", b"\n6000000000000\n"), "are claimed"),
        ]:
            path = self.copy()
            damage(path / name)
            said = ashlar("verify", path, AMREX / "plain", status=1)
            self.assertIn(cause, said)
            self.assertIn("plain: whole", said)

    def test_lost_particles_leave_the_fields(self):
        path = self.copy()
        (path / "stars/Header").write_text("")
        self.assertIn("species stars: unreadable", ashlar("info", path))
        ashlar("compare", path, AMREX / "plain", "fields=density")
        self.assertIn("stars/Header is cut short", ashlar("compare", path, AMREX / "plain", status=2))

    def test_a_name_stays_text_in_a_table(self):
        path = self.copy()
        replace_in(path / "Header", b"density", b'=SUM(1,"2")')
        self.assertEqual(self.line(path)[0], ["x", "level", "SUM_1_2", "Y_H2O"])

    def test_misuse(self):
        plain, taken = AMREX / "plain", self.folder / "taken.csv"
        taken.write_text("mine")
        for arguments, cause in [
            (["frobnicate"], "not a command"), (["info"], "one or more paths"), (["compare", plain], "two paths"),
            (["info", self.folder / "none"], "no such file"), (["info", self.folder], "holds none"),
            (["verify", self.folder / "none"], "no such file"),
            (["info", plain / "Header"], "give the folder"), (["info", taken], "HDF5"),
            (["compare", plain, plain, "relatve=1"], "did you mean relative"),
            (["slice", plain, self.folder / "a.jpg"], ".png or .csv"), (["slice", plain, taken], "already exists"),
            (["slice", plain, self.folder / "a.csv", "through=0 0"], "outside the domain"),
            (["slice", plain, self.folder / "a.csv", "along=z"], "only 2 axes"),
            (["slice", plain, self.folder / "a.csv", "fields=rho"], "it has density, Y(H2O)"),
        ]:
            self.assertIn(cause, ashlar(*arguments, status=2))
        self.assertEqual(taken.read_text(), "mine")
        self.assertIn("tolerated", ashlar("compare", "--help"))


@unittest.skipUnless(HAS_HDF5, "this build has no HDF5")
class Runs(InFolder):
    def test_the_three_kinds_agree_whatever_the_boxes(self):
        run("write_run", f"checkpoint={self.folder}/chk", f"plot={self.folder}/plt", "max_box=4",
            ranks=rank_counts(1, 3)[-1])
        run("write_run", f"plot={self.folder}/plt.h5")
        for other in (self.folder / "plt", self.folder / "plt.h5", SOURCE / "Tests/Stored/version_1"):
            said = ashlar("compare", self.folder / "chk", other)
            self.assertEqual(said.count(": equal"), 5 * 3 + 5 + 2 + 5 * (other.name == "version_1"))
            self.assertEqual(self.line(other), self.line(self.folder / "chk"))

    def test_a_checkpoint_is_described_and_verified(self):
        run("vortex", "mesh.cells=16 16", "time.max_steps=2", "checkpoint.every=2", f"output.dir={self.folder}")
        path = self.folder / "chk000002"
        self.assertRegex(ashlar("info", path), r"(?s)checkpoint of step 2.*field phi.*compiler.*mesh.cells += 16 16")
        self.assertIn("sound", ashlar("verify", path))
        with open(path / "data_0000.h5", "r+b") as data:
            data.seek(-1, os.SEEK_END)
            data.write(b"!")
        self.assertIn("data_0000.h5' is damaged", ashlar("verify", path, status=1))

    @unittest.skipUnless(importlib.util.find_spec("h5py"), "h5py is not installed")
    def test_a_dataset_that_was_never_written_is_refused(self):
        path = self.folder / "plt.h5"
        run("write_run", f"plot={path}")
        with importlib.import_module("h5py").File(path, "r+") as plot:
            box = plot["level_0/boxes"].dtype
            del plot["level_0/boxes"]
            plot.create_dataset("level_0/boxes", (10**6,), box, compression="gzip")
        self.assertIn("claims 1000000 items, and only 0 bytes", ashlar("verify", path, status=1))

    def test_tolerances_apply_to_named_values(self):
        for name, amplitude in [("a", 0.01), ("b", 0.01 + 1e-13)]:
            run("landau", "mesh.cells=8", "landau.speeds=8", "time.max_steps=2", "checkpoint.every=2",
                f"landau.amplitude={amplitude}", f"output.dir={self.folder / name}")
        paths = [self.folder / name / "chk000002" for name in "ab"]
        self.assertIn("value log_strengths: largest difference", ashlar("compare", *paths, status=1))
        ashlar("compare", *paths, "absolute=1e-9")

    def test_other_regions_differ(self):
        for name, threshold in [("a", 1.01), ("b", 1.9)]:
            run("vortex", "mesh.cells=32 32", "time.max_steps=0", "output.plot_every=1", "amr.max_level=1",
                f"vortex.thresholds={threshold}", f"output.dir={self.folder / name}")
        said = ashlar("compare", self.folder / "a/plt000000", self.folder / "b/plt000000", "absolute=1", status=1)
        self.assertIn("phi, level 1: the regions differ", said)


if __name__ == "__main__":
    unittest.main()
