"""An adaptive step is bound by its launches, waits and uploads. Their counts are the same on any GPU."""

import re
import tempfile
import unittest

from programs import SOURCE, run

NO_OUTPUT = [f"output.{key}=0" for key in ("plot_every", "plot_interval", "image_every", "history_every")]


def totals(command, steps):
    program, inputs, *settings = command.split()
    with tempfile.TemporaryDirectory() as folder:
        said = run(program, SOURCE / "Tutorials" / program.capitalize() / inputs, *settings, *NO_OUTPUT,
                   f"time.max_steps={steps}", "output.profile=1", f"output.dir={folder}").stdout
    return map(int, re.search(r"(\d+) launches, (\d+) waits, (\d+) uploads", said).groups())


class Budgets(unittest.TestCase):
    def expect_third_step(self, command, **budgets):
        """The first two also make plans, and check for the program's mistakes."""
        for (name, budget), before, after in zip(budgets.items(), totals(command, 2), totals(command, 3), strict=True):
            with self.subTest(name):
                self.assertLessEqual(after - before, budget)

    def test_subcycled_stages_with_walls_and_outflow(self):
        self.expect_third_step("euler inputs mesh.cells=32 8 amr.max_level=2 amr.regrid_every=0",
                               launches=132, waits=19, uploads=0)

    def test_several_fields_on_faces(self):
        self.expect_third_step("mhd inputs mesh.cells=16 16 amr.max_level=1 amr.fixed.1=0.25 0.25 0.5 0.5",
                               launches=207, waits=5, uploads=0)

    def test_solves_on_two_levels(self):
        self.expect_third_step("cavity inputs mesh.cells=16 16 amr.max_level=1 amr.regrid_every=0 output.probes=none",
                               launches=1036, waits=46, uploads=39)


if __name__ == "__main__":
    unittest.main()
