"""The Fortran tutorials agree with the C++ ones, and the mixed ones with their exact solutions."""

import math
import re
import tempfile
import unittest
from pathlib import Path

from programs import HAS_HDF5, SOURCE, rank_counts, results, run, summary_of

QUIET = ["output.plot_every=0", "output.image_every=0"]
VORTEX = [SOURCE / "Tutorials/Vortex/inputs", *QUIET]
THICK = [*VORTEX, "mesh.cells=32 32 4", "vortex.z_velocity=0.3"]


class Fortran(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def finish(self, program, name, *arguments, **how):
        """The results, and the last plot."""
        run(program, *arguments, "output.plot_every=1000", f"output.dir={self.folder / name}", **how)
        return results(self.folder / name), max((self.folder / name).glob("plt*"))

    def expect_alike(self, first, second):
        for key in first[0].keys() - {"digest"}:
            self.assertAlmostEqual(first[0][key], second[0][key], delta=1e-12, msg=key)
        run("ashlar", "compare", first[1], second[1], "absolute=1e-12")

    def test_they_agree_with_cxx(self):
        heat = [SOURCE / "Tutorials/Heat/inputs", *QUIET, "time.max_steps=20"]
        for n, (program, arguments) in enumerate([
            ("heat", heat), ("heat", [*heat, "mesh.cells=32"]),
            ("heat", [*heat, "mesh.cells=8 8 8", "amr.max_level=1", "amr.fixed.1=0 0 0 0.5 0.5 0.5"]),
            ("vortex", [*VORTEX, "mesh.cells=16 16"]), ("vortex", [*THICK, "time.max_steps=4"]),
            ("vortex", [*VORTEX, "mesh.cells=16 16", "mesh.periodic=0 0", "amr.ratio=4", "time.max_steps=2"]),
        ]):
            with self.subTest(arguments):
                self.expect_alike(self.finish(program, f"{n}", *arguments),
                                  self.finish(f"{program}_f", f"{n}_f", *arguments))

    def test_they_refuse_curved_and_graded_meshes(self):
        for program in ("heat_f", "vortex_f", "shallow"):
            for setting in ("mesh.coordinates=cylindrical", "mesh.grading=2 1"):
                refused = run(program, "mesh.cells=16 16", "mesh.periodic=0 0", setting, "output.dir=", check=False)
                self.assertNotEqual(refused.returncode, 0)
                self.assertRegex(refused.stderr, program.removesuffix("_f") + " needs .*" + setting.partition("=")[0])

    def test_their_own_inputs_files_are_those_of_cxx(self):
        for name in ("Heat", "Vortex"):
            own = (SOURCE / f"Tutorials/{name}F/inputs").read_text()
            self.assertEqual(own.replace(f"{name.lower()}_f", name.lower()),
                             (SOURCE / f"Tutorials/{name}/inputs").read_text())

    def test_vortex_has_one_digest_for_any_ranks_threads_and_boxes(self):
        layouts = [(1, 1, "none"), (1, 2, 8), *((ranks, 1, 16) for ranks in rank_counts(3, 4))]
        digests = {summary_of("vortex_f", *THICK, "time.max_steps=4", f"mesh.max_box={box}", ranks=ranks,
                              threads=threads)["digest"] for ranks, threads, box in layouts}
        self.assertEqual(len(digests), 1)

    @unittest.skipUnless(HAS_HDF5, "no checkpoints")
    def test_each_vortex_continues_the_other(self):
        flat = [*VORTEX, "mesh.cells=32 32"]
        whole = self.finish("vortex", "whole", *flat, "time.max_steps=8")
        for first, second in (("vortex", "vortex_f"), ("vortex_f", "vortex")):
            self.finish(first, first, *flat, "time.max_steps=3", "checkpoint.every=3")
            self.expect_alike(whole, self.finish(second, first, *flat, "time.max_steps=8", "restart=latest",
                                                 ranks=rank_counts(1, 3)[-1]))

    def test_mixed_languages_give_the_exact_solution(self):
        for program, arguments, amplitude in [
            ("mixed", ["mixed.n=12", "mixed.steps=9"], (1 - 1.5 * math.sin(math.pi / 12)**2)**9),
            ("legacy", ["legacy.n=12", "legacy.sweeps=9"], math.cos(math.pi / 12)**9),
        ]:
            for ranks in rank_counts(1, 3):
                printed = run(program, *arguments, "mesh.max_box=5", ranks=ranks).stdout
                figures = re.fullmatch(r"amplitude (\S+), largest error +(\S+)\n", printed)
                self.assertAlmostEqual(float(figures[1]), amplitude, places=6)
                self.assertLess(float(figures[2]), 1e-14)


if __name__ == "__main__":
    unittest.main()
