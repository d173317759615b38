"""AMD's code, on the emulator, gives what the CPU build gives."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from programs import BIN, HAS_HDF5, MPIEXEC, SOURCE, run

CPU = Path(os.environ["ASHLAR_CPU_BIN"])
QUIET = ["output.plot_every=0", "output.image_every=0"]


def tutorial(name, *settings):
    return [name.lower(), SOURCE / "Tutorials" / name / "inputs", *QUIET, *settings]


def on_gpu(settings, **environment):
    """The last word for a key wins, so these add to the settings that the whole test is run with."""
    return {"ASHLAR_EMULATOR": f"{os.environ.get('ASHLAR_EMULATOR', '')} {settings}", **environment}


class Case(unittest.TestCase):
    def setUp(self):
        self.assertTrue((CPU / "ashlar-bench").exists(), f"build the cpu preset first, whose programs are in {CPU}")
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def finish(self, folder, program, *arguments, **how):
        """The run's output folder."""
        out = Path(tempfile.mkdtemp(dir=self.folder))
        run(folder / program, *arguments, f"output.dir={out}", **how)
        return out

    def digest(self, folder, *command, **how):
        return json.loads((self.finish(folder, *command, **how) / "summary.json").read_text())["digest"]


class Benchmarks(Case):
    def both(self, case, n):
        return [json.loads(run(folder / "ashlar-bench", f"case={case}", f"n={n}", "reps=1").stdout)
                for folder in (BIN, CPU)]

    def test_digests(self):
        for case, n in (("heat", 20), ("sum", 33), ("poisson", 21), ("composite", 16), ("particles", 9), ("copy", 12),
                        ("halo", 12), ("jump", 12), ("euler", 16), ("vortex", 8), ("species", 8), ("current", 9),
                        ("curlcurl", 9)):
            with self.subTest(case):
                amd, cpu = self.both(case, n)
                self.assertEqual(amd["digest"], cpu["digest"])

    def test_those_whose_coefficients_come_from_another_librarys_sine(self):
        for case in ("varcoef", "nodal", "tensor"):
            with self.subTest(case):
                amd, cpu = self.both(case, 8)
                self.assertAlmostEqual(amd["check"] / cpu["check"], 1, delta=1e-9)
                self.assertEqual(amd["iterations"], cpu["iterations"])


SEDOV = ["euler", SOURCE / "Tutorials/Euler/inputs.sedov", *QUIET, "mesh.cells=16 16 16", "euler.blast_radius=0.2",
         "amr.max_level=1", "time.max_steps=1"]
COLLAPSE = tutorial("Collapse", "mesh.cells=8 8 8", "amr.max_level=1", "time.max_steps=2")


class Tutorials(Case):
    def test_digests(self):
        for command in (tutorial("Euler", "mesh.cells=32", "time.max_steps=4"), SEDOV, COLLAPSE,
                        [*SEDOV, "mesh.coordinates=cylindrical", "mesh.cells=16 16", "mesh.grading=2 1"],
                        [*SEDOV, "mesh.coordinates=spherical", "mesh.cells=16 4 4"],
                        tutorial("Euler", "euler.problem=formulas", "mesh.cells=16 8", "time.max_steps=2",
                                 "amr.max_level=1", "euler.density=1 + x*y", "euler.low_x=given",
                                 "euler.wall.velocity_x=if(y < 0.5, 1 + t, 0)", "tag.where=density > 1.5"),
                        tutorial("Cavity", "mesh.cells=16 16", "time.max_steps=2"),
                        tutorial("Wedge", "mesh.cells=8 8", "amr.max_level=1", "time.max_steps=2"),
                        tutorial("Cylinder", "mesh.cells=44 8", "amr.max_level=1", "time.max_steps=1"),
                        tutorial("Flame", "mesh.cells=32", "flame.species=3", "time.max_steps=1"),
                        tutorial("Poisson", "mesh.cells=16 16 16", "amr.max_level=1")):
            with self.subTest(command):
                self.assertEqual(self.digest(BIN, *command), self.digest(CPU, *command))

    def test_with_graphs(self):
        for command in (tutorial("Euler", "mesh.cells=32", "time.max_steps=4"), COLLAPSE):
            with self.subTest(command):
                self.assertEqual(self.digest(BIN, *command, environment={"ASHLAR_GRAPHS": "1"}),
                                 self.digest(CPU, *command))
        refused = run(*COLLAPSE, "output.dir=", environment={"ASHLAR_GRAPHS": "yes"}, check=False)
        self.assertNotEqual(refused.returncode, 0)
        self.assertIn("ASHLAR_GRAPHS is 'yes'", refused.stderr)

    def test_those_that_call_another_librarys_sine(self):
        for command in (tutorial("Heat", "mesh.cells=24 24"), tutorial("Mhd", "mesh.cells=16 16"),
                        tutorial("Vortex", "mesh.cells=16 16", "vortex.tracers=1"),
                        tutorial("Landau", "mesh.cells=16"),
                        tutorial("Plasma", "mesh.cells=8 4", "mesh.hi=1 1", "plasma.ripple=0.3", "plasma.order=3"),
                        ["plasma", *QUIET, "mesh.cells=32", "mesh.periodic=0", "plasma.problem=wake",
                         "laser.length=0.05"],
                        ["plasma", *QUIET, "mesh.cells=4", "plasma.problem=relaxation"]):
            with self.subTest(command):
                amd, cpu = (max(self.finish(folder, *command, "time.max_steps=3", "output.plot_every=3").glob("plt*"))
                            for folder in (BIN, CPU))
                run(CPU / "ashlar", "compare", amd, cpu, "absolute=1e-9")

    @unittest.skipUnless(MPIEXEC, "needs MPI")
    def test_on_two_ranks_with_staged_messages_and_with_an_mpi_that_takes_device_memory(self):
        for command in (SEDOV, COLLAPSE):
            expected = self.digest(CPU, *command)
            # With so little memory, the larger exchanges are staged all the same.
            direct = [on_gpu(f"host_access=1 memory_mib={size}", ASHLAR_GPU_AWARE_MPI="1") for size in (1024, 20)]
            for environment in (on_gpu("gpus=2"), *direct):
                with self.subTest(command, environment=environment):
                    self.assertEqual(self.digest(BIN, *command, "mesh.max_box=8", ranks=2, environment=environment),
                                     expected)

    @unittest.skipUnless(HAS_HDF5, "no checkpoints")
    def test_each_build_continues_the_others_checkpoint(self):
        expected = self.digest(CPU, *COLLAPSE)
        for first, second in ((BIN, CPU), (CPU, BIN), (BIN, BIN)):
            out = self.finish(first, *COLLAPSE, "time.max_steps=1", "checkpoint.every=1")
            self.assertEqual(self.digest(second, *COLLAPSE, f"restart={out}/chk000001"), expected)


class TileShapes(Case):
    """A small GPU cuts a small mesh as a real one cuts a large mesh."""

    def lds_sizes(self, kernel, command, environments):
        """The most LDS that the kernel takes in each run, all of which must give the CPU's digest."""
        expected, sizes = self.digest(CPU, *command), []
        for n, environment in enumerate(environments):
            log = self.folder / f"launches {n}"
            log.unlink(missing_ok=True)
            logged = {**environment, "ASHLAR_EMULATOR_LAUNCHES": str(log)}
            self.assertEqual(self.digest(BIN, *command, environment=logged), expected, environment)
            sizes.append(max(int(line.split()[2]) for line in log.read_text().splitlines() if kernel in line))
        return sizes

    def test_of_the_smoother_with_many_tiles_for_each_compute_unit_with_some_and_with_few(self):
        command = tutorial("Poisson", "mesh.cells=128 24 24", "amr.max_level=0")
        sizes = self.lds_sizes("Smooth", command, [on_gpu(f"compute_units={count}") for count in (1, 4, 110)])
        self.assertEqual(len(set(sizes)), 3, sizes)
        self.assertLessEqual(max(sizes), 32 << 10)

    def test_of_the_smoother_in_one_and_two_dimensions_with_few_blocks_in_a_launch(self):
        for cells in ("2100", "130 70"):
            command = tutorial("Poisson", f"mesh.cells={cells}", "amr.max_level=0")
            self.lds_sizes("Smooth", command, [on_gpu("compute_units=1 most_blocks=2")])

    def test_of_fluxes_for_any_budget(self):
        budgets = (1, 8, 32, 48)
        sizes = self.lds_sizes("RateOfFluxes", SEDOV, [{"ASHLAR_TILE_SCRATCH_KIB": str(size)} for size in budgets])
        self.assertEqual(sorted(set(sizes)), sizes)
        for size, budget in zip(sizes, budgets):
            self.assertLessEqual(size, budget << 10)


if __name__ == "__main__":
    unittest.main()
