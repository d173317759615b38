"""What a run says in the log of a batch job, and on a terminal."""

import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import BIN, HAS_HDF5, MPIEXEC, SOURCE, run

CLOCK = r"(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d  "
SMALL = ["mesh.cells=16 16", "amr.max_level=1", "amr.fixed.1=0 0 .5 .5", "time.max_steps=4"]
# A thin band of dense gas in a fast flow, with tiles so small that they add little to the buffer.
BAND = ["euler.problem=formulas", "mesh.cells=128", "mesh.periodic=1", "euler.velocity_x=20", "time.stop=0.03",
        "euler.density=1 + (abs(x - 0.5) < 0.02)", "tag.where=density > 1.5",
        "amr.max_level=1", "amr.tile=2", "output.dir="]


class Log(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_has_the_time_the_cells_the_memory_and_each_file(self):
        for overlap in (0, 1):
            log = run("heat", *SMALL, "output.plot_every=2", f"output.overlap={overlap}", f"output.dir={self.folder}",
                      f"checkpoint.every={3 * HAS_HDF5}").stdout
            self.assertRegex(log, CLOCK + r"step 4 .* cells 256 \+ 256  memory [\d.]+ [KM]iB$")
            self.assertEqual(re.findall(CLOCK + r"wrote the plot .*plt0*(\d)$", log), ["0", "2", "4"])
            self.assertEqual(re.findall(CLOCK + r"wrote the checkpoint .*chk0*(\d)$", log), ["3", "4"] * HAS_HDF5)

    @unittest.skipUnless(MPIEXEC, "needs a launcher")
    def test_has_no_control_characters_under_a_launcher_with_one_rank(self):
        log = subprocess.run([MPIEXEC, "-n", "1", BIN / "heat", *SMALL, "output.dir="], capture_output=True).stdout
        self.assertIn(b"step 4 ", log)
        self.assertNotRegex(log, rb"[\x00-\x09\x0b-\x1f]")

    def test_a_terminal_gets_one_line_of_progress(self):
        shown = []

        def keep(terminal):
            shown.append(os.read(terminal, 4096))
            return shown[-1]

        self.assertEqual(pty.spawn([str(BIN / "heat"), *SMALL, "output.dir="], keep, lambda _: b""), 0)
        self.assertIn(b"\rstep 4 ", b"".join(shown))

    @unittest.skipUnless(HAS_HDF5, "needs checkpoints")
    def test_checkpoints_are_due_by_wall_time(self):
        for interval, steps in (("1e-9", [1, 2, 3, 4]), ("10:00:00", [4])):
            run("heat", *SMALL, f"checkpoint.wall_interval={interval}", f"output.dir={self.folder}",
                ranks=1 + bool(MPIEXEC))
            self.assertEqual(sorted(int(path.name[3:]) for path in self.folder.glob("chk*")), steps)

    def test_says_when_plots_are_not_for_yt(self):
        needles = ["mesh.cells=16 8 8", "amr.max_level=3", "amr.ratio=2 1 1", "tag.where=1", "time.max_steps=0",
                   "output.plot_every=1", f"output.dir={self.folder}"]
        self.assertIn("output.most_repeats=64", run("heat", *needles).stdout)
        self.assertTrue((self.folder / "plt000000/mesh.vtm").exists())
        self.assertNotIn("note:", run("heat", *needles, "output.most_repeats=64").stdout)
        self.assertFalse((self.folder / "plt000000/mesh.vtm").exists())


class Outrun(unittest.TestCase):
    def test_is_noted_once_and_either_remedy_works(self):
        log = run("euler", *BAND, "amr.regrid_every=6").stdout
        self.assertEqual(log.count("outrun level 1"), 1)
        remedies = re.search(r"would not with (\S+), or with (\S+)", log).groups()
        self.assertEqual(remedies, ("amr.buffer=6", "amr.regrid_every=1"))
        for remedy in remedies:
            self.assertNotIn("note:", run("euler", *BAND, "amr.regrid_every=6", remedy).stdout)

    def test_is_not_noted_in_the_stock_runs(self):
        for program, inputs, *settings in (("euler", "Euler/inputs"), ("euler", "Euler/inputs.rz", "time.stop=0.05"),
                                           ("vortex", "Vortex/inputs", "time.stop=0.5")):
            self.assertNotIn("note:", run(program, SOURCE / "Tutorials" / inputs, "output.dir=", *settings).stdout)


if __name__ == "__main__":
    unittest.main()
