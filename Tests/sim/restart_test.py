"""Runs that are stopped, killed and restarted come to the same bits as unbroken ones."""

import os
import random
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from programs import BIN, MPIEXEC, SOURCE, rank_counts, results, run

VORTEX = [SOURCE / "Tutorials/Vortex/inputs", "mesh.cells=24 24", "mesh.lo=0 0", "mesh.hi=1 1", "mesh.periodic=1 1",
          "vortex.tracers=1", "output.plot_every=0", "output.image_every=0"]
ENDLESS = ["mesh.cells=16 16", "mesh.hi=1 1", "time.stop=1e9", "output.plot_every=0", "output.image_every=0"]
PATIENCE = 60  # seconds, after which a run is taken to hang


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def steps_saved(folder):
    return sorted(int(path.name[3:]) for path in folder.glob("chk*"))


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline, f"{process.args} makes no progress"
        time.sleep(0.001)


def set_dispositions():
    """Ctrl-C as at a terminal, and SIGUSR1 as some other library may have left it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)


class Restarts(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "out"

    def vortex(self, steps, *arguments, out=None, **how):
        return run("vortex", *VORTEX, f"time.max_steps={steps}", f"output.dir={out or self.out}", *arguments, **how)

    def start(self, *command):
        process = subprocess.Popen([*map(str, command), f"output.dir={self.out}"], stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, text=True, preexec_fn=set_dispositions)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_from_every_step_of_an_adaptive_run(self):
        self.vortex(12, "checkpoint.every=1")
        self.assertEqual(steps_saved(self.out), list(range(1, 13)))
        self.assertEqual(len(results(self.out)["cells"]), 3)
        for step in range(1, 13):
            with self.subTest(step):
                again = self.folder / str(step)
                self.vortex(12, f"restart={self.out}/chk{step:06}", f"mesh.max_box={(64, 8, 16)[step % 3]}", out=again,
                            ranks=rank_counts(1, 3)[-1] if step % 4 == 1 else 1)
                self.assertEqual(results(again), results(self.out))

    def test_of_the_other_tutorials(self):
        for program, *arguments in [("heat", "mesh.cells=12 12"), ("poisson", "mesh.cells=16 16", "time.stop=1"),
                                    ("landau", "mesh.cells=16", "landau.speeds=16", "landau.dt=0.2")]:
            with self.subTest(program):
                whole, chain = self.folder / f"{program}_whole", self.folder / program
                steps = 40 if program == "landau" else 4
                run(program, *arguments, f"time.max_steps={steps}", f"output.dir={whole}")
                for last in (steps // 2, steps, steps):
                    run(program, *arguments, f"time.max_steps={last}", f"output.dir={chain}", "restart=latest",
                        "checkpoint.every=100")
                self.assertEqual(results(chain), results(whole))

    def test_after_50_kills(self):
        dice = random.Random(1)
        chain = ["restart=latest", "checkpoint.every=1", "checkpoint.keep=1", "output.plot_every=3",
                 "output.history_every=1"]
        for _ in range(50):
            before = steps_saved(self.out)[-1:]
            process = self.start(BIN / "heat", *ENDLESS, *chain)
            process.stdout.readline()
            if dice.random() < 0.8:
                wait_until(lambda: steps_saved(self.out)[-1:] > before, process)
            time.sleep(dice.random() * 0.01)
            process.kill()
            self.assertEqual(process.communicate()[1], "")
            self.assertEqual(process.returncode, -signal.SIGKILL)
            self.assertGreaterEqual(steps_saved(self.out)[-1:], before)
        steps = steps_saved(self.out)[-1] + 2
        run("heat", *ENDLESS, *chain, f"time.max_steps={steps}", f"output.dir={self.out}")
        run("heat", *ENDLESS, f"time.max_steps={steps}", f"output.dir={self.folder}/whole", "output.history_every=1")
        self.assertEqual((self.out / "history.csv").read_text(), (self.folder / "whole/history.csv").read_text())
        self.assertEqual(results(self.out), results(self.folder / "whole"))
        self.assertEqual(steps_saved(self.out), [steps])
        self.assertEqual([name for name in names(self.out) if not name.startswith(("chk", "earlier", "history", "s"))],
                         [f"plt{step:06}" for step in [*range(0, steps, 3), steps]])

    def check_stopped(self, printed, cause):
        steps = results(self.out)["steps"]
        self.assertIn(f"stopped by {cause}, with a checkpoint of step {steps}", printed)
        self.assertFalse(results(self.out)["finished"])
        self.assertEqual(steps_saved(self.out)[-1], steps)

    def test_signals_stop_the_run_with_a_checkpoint(self):
        cases = [(signal.SIGTERM, "SIGTERM", []), (signal.SIGUSR1, "SIGUSR1", []), (signal.SIGINT, "Ctrl-C", [])]
        if MPIEXEC:
            # Each rank leaves its process number, so that just one can be signalled.
            cases.append((signal.SIGTERM, "SIGTERM",
                          [MPIEXEC, "-n", 3, "sh", "-c", f'echo $$ > {self.folder}/pid; exec "$@"', "sh"]))
        for number, name, launcher in cases:
            with self.subTest(name, launcher=launcher):
                process = self.start(*launcher, BIN / "heat", *ENDLESS, "restart=latest")
                while not process.stdout.readline().startswith("level 0"):
                    self.assertIsNone(process.poll())
                os.kill(int((self.folder / "pid").read_text()) if launcher else process.pid, number)
                printed = process.communicate(timeout=PATIENCE)[0]
                self.assertEqual(process.returncode, 0)
                self.check_stopped(printed, name)

    def test_a_quiet_run_still_says_that_it_was_stopped(self):
        printed = self.vortex(3, "time.wall_limit=1e-9", "output.quiet=1").stdout
        self.check_stopped(printed, "time.wall_limit")
        self.assertEqual(printed.count("\n"), 1)

    def test_a_chain_of_jobs_under_a_wall_limit(self):
        outputs = ["output.plot_every=2", "output.format=hdf5", "output.overlap=1"]
        self.vortex(3, *outputs, out=self.folder / "whole")
        for job in range(3):
            printed = self.vortex(3, *outputs, "restart=latest", "time.wall_limit=1e-9").stdout
            self.assertIn("restarted from" if job else "starts afresh", printed)
            if job < 2:
                self.check_stopped(printed, "time.wall_limit")
        self.assertEqual(results(self.out), results(self.folder / "whole"))
        self.assertEqual(names(self.out), ["chk000001", "chk000002", "chk000003", "earlier-1", "earlier-2",
                                           *names(self.folder / "whole")])
        run("ashlar", "compare", self.out / "plt000002.h5", self.folder / "whole/plt000002.h5")

    def test_a_second_job_is_kept_out_and_a_killed_one_has_not_finished(self):
        chain = [*ENDLESS, "restart=latest", "checkpoint.every=1000000000"]
        run("heat", *chain, "time.max_steps=2", f"output.dir={self.out}")
        self.assertTrue(results(self.out)["finished"])
        process = self.start(BIN / "heat", *chain)
        wait_until(lambda: (self.out / "earlier-1/settings.inputs").exists()
                   and (self.out / "settings.inputs").exists(), process)
        self.assertIn("another run is writing there", run("heat", *chain, f"output.dir={self.out}", check=False).stderr)
        self.assertIsNone(process.poll())
        self.assertEqual(names(self.out), ["chk000002", "earlier-1", "settings.inputs"])

    def test_going_back_keeps_the_later_output_aside(self):
        self.vortex(4, "checkpoint.every=2", "output.plot_every=2")
        self.vortex(3, "checkpoint.every=2", "output.plot_every=2", f"restart={self.out}/chk000002/")
        texts = ["settings.inputs", "summary.json"]
        self.assertEqual(names(self.out),
                         ["chk000002", "chk000003", "earlier-1", "plt000000", "plt000002", "plt000003", *texts])
        self.assertEqual(names(self.out / "earlier-1"), ["chk000004", "plt000004", *texts])

    def test_a_damaged_latest_is_passed_over_and_kept(self):
        self.vortex(4, "checkpoint.every=1", "checkpoint.keep=2")
        self.assertEqual(steps_saved(self.out), [3, 4])
        whole = results(self.out)
        os.truncate(self.out / "chk000004/data_0000.h5", 100)
        self.assertRegex(self.vortex(4, "checkpoint.every=1", "restart=latest").stderr,
                         "warning.*chk000004/data_0000.h5' is cut short")
        self.assertEqual(results(self.out), whole)
        self.assertEqual(steps_saved(self.out / "earlier-1"), [4])

    def test_refusals_leave_the_folder_as_it_was(self):
        self.vortex(2, "checkpoint.every=2", "output.plot_every=2")
        before = names(self.out)
        for arguments, cause in [(["restart=latest", "mesh.cells=32 32"], "chk000002.*mesh.cells = 24 24.*32 32"),
                                 (["restart=latest", "vortex.tracers=0"], "species 'tracers'.*does not declare"),
                                 ([f"restart={self.out}/chk2"], "chk2.*no such folder"),
                                 ([f"restart={self.out}/plt000002"], "is a plotfile"),
                                 ([f"restart={self.out}/summary.json"], "it is a file"),
                                 (["output.format=hdf5", "mesh.hi=1 2"], "output.format.*use output.format=plotfile"),
                                 (["output.fields=dye"], "output.fields.*'dye'; choose from phi, tracers")]:
            with self.subTest(arguments):
                result = self.vortex(4, *arguments, check=False)
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, cause)
                self.assertEqual(names(self.out), before)


if __name__ == "__main__":
    unittest.main(verbosity=2)
