"""Each program checks its own answer, and ends with a status that says so."""

import tempfile
import unittest
from pathlib import Path

from programs import HAS_HDF5, rank_counts, results, run, summary_of

MESH = "mesh.cells=32 32"


class Reaction:
    def test_it_finds_the_known_answer_whole_or_restarted_on_other_ranks(self):
        whole = summary_of(self.program, MESH, "output.plot_every=20")
        self.assertTrue(whole["finished"])
        self.assertGreater(len(whole["cells"]), 1)
        if not HAS_HDF5:
            return
        with tempfile.TemporaryDirectory() as folder:
            run(self.program, MESH, f"output.dir={folder}", "time.max_steps=7", "checkpoint.every=7")
            run(self.program, MESH, f"output.dir={folder}", "restart=latest", ranks=rank_counts(1, 2)[-1])
            self.assertEqual(results(Path(folder))["digest"], whole["digest"])


class Cpp(Reaction, unittest.TestCase):
    program = "release1_cpp"


class Fortran(Reaction, unittest.TestCase):
    program = "release1_f"


if __name__ == "__main__":
    unittest.main()
