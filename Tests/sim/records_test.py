"""Output changes no result, a restart changes no setting unnoticed, and no job destroys what another wrote."""

import os
import resource
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import BIN, SOURCE, rank_counts, results, run

SOD = ["mesh.cells=35", "amr.max_level=1", "output.history_every=1"]
GAMMA = "euler.gamma=1.667"


def state_of(folder):
    """Each file's bytes, and what would show that it was written again."""
    return {path: (path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns)
            for path in folder.rglob("*") if path.is_file()}


def steps_in(history):
    return [int(row.split(",")[0]) for row in history.read_text().splitlines()[1:]]


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "out"

    def euler(self, steps, *arguments, out=None, **how):
        return run("euler", *SOD, f"time.max_steps={steps}", f"output.dir={out or self.out}", *arguments, **how)

    def expect_refusal(self, cause, steps, *arguments, **how):
        before = state_of(self.out)
        result = self.euler(steps, "restart=latest", *arguments, check=False, **how)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, cause)
        self.assertEqual(state_of(self.out), before)


class Output(InFolder):
    def test_no_kind_of_it_changes_the_results_even_across_a_restart(self):
        self.euler(6, "output.history_every=0")
        plain = results(self.out)
        interval = f"output.plot_interval={plain['time'] / 2.5}"
        for number, output in enumerate([[interval], ["output.plot_every=1", "output.overlap=1"],
                                         ["output.plot_every=2", "output.format=hdf5", "output.precision=single"],
                                         ["output.probes=0.5", "output.profile=1", "checkpoint.every=1"]]):
            with self.subTest(output):
                whole, chain = self.folder / f"whole{number}", self.folder / f"chain{number}"
                self.euler(6, *output, out=whole)
                self.euler(3, *output, "restart=latest", out=chain)
                self.euler(6, *output, "restart=latest", out=chain)
                self.assertEqual(results(whole), plain)
                self.assertEqual(results(chain), plain)
                self.assertEqual(*({path.name for path in folder.glob("plt*") if "000003" not in path.name}
                                   for folder in (whole, chain)))
        self.euler(6, interval, "output.exact_times=1")
        self.assertNotEqual(results(self.out)["digest"], plain["digest"])


class Settings(InFolder):
    def test_output_keys_that_set_the_steps_are_not_free(self):
        self.euler(2, "output.exact_times=1", "output.plot_interval=0.01", "checkpoint.every=2")
        self.expect_refusal("output.exact_times was true", 4, "output.plot_interval=0.01")
        self.expect_refusal("output.plot_interval was 0.01", 4, "output.exact_times=1")

    def test_an_unset_variable_does_not_start_the_run_afresh(self):
        self.euler(2, "checkpoint.every=2")
        self.expect_refusal("restart: no value", 4, "restart=")

    def test_a_key_that_is_left_out_is_refused_by_name(self):
        for key, cause in [(GAMMA, "euler.gamma was 1.667, and would now be 1.4"),
                           ("time.cfl=0.5", "time.cfl was 0.5"),
                           ("tag.energy.curvature=0.5", "tag.energy.curvature was 0.5, and would now be none"),
                           ("tag.density.gradient=none", "tag.density.gradient was none, and would now be 0.01")]:
            with self.subTest(key):
                self.euler(2, key, "tag.density.above=0.9", "checkpoint.every=2")
                self.expect_refusal(f"chk000002.*{cause}", 4, "tag.density.above=0.9",
                                    ranks=rank_counts(1, 3)[-1] if key == GAMMA else 1)
                self.assertNotIn("changed", run("euler", self.out / "settings.inputs", "restart=latest",
                                                "time.max_steps=3").stdout)

    def test_keys_that_cannot_affect_results_are_free(self):
        self.euler(2, "checkpoint.every=2", "checkpoint.files=1", "mesh.max_box=16", "amr.balance_by_time=1",
                   "debug.timeout=500", "time.stop=5", "time.wall_limit=1e6", "time.max_retries=9",
                   "output.plot_interval=0.1")
        self.assertNotIn("changed", self.euler(4, "restart=latest").stdout)
        self.assertEqual(results(self.out)["steps"], 4)

    def test_a_new_value_is_listed_and_each_job_keeps_its_records(self):
        self.euler(2, GAMMA, "restart=latest")
        first = results(self.out)
        said = self.euler(4, "euler.gamma=1.4", "tag.energy.curvature=0.5", "restart=latest").stdout
        self.assertIn("changed at this restart: euler.gamma = 1.4 (was 1.667)\n", said)
        self.assertIn("changed at this restart: tag.energy.curvature = 0.5 (was not set)\n", said)
        self.assertNotIn("euler.gamma", self.euler(6, "tag.energy.curvature=none", "restart=latest").stdout)
        self.assertEqual(results(self.out / "earlier-1"), first)
        for folder, gamma, steps in [("earlier-1", 1.667, 2), ("earlier-2", 1.4, 4), (".", 1.4, 6)]:
            self.assertRegex((self.out / folder / "settings.inputs").read_text(),
                             rf"(?s)time.max_steps += {steps} .*euler.gamma += {gamma} ")

    def test_a_finished_run_is_not_given_other_physics(self):
        self.euler(2, "restart=latest")
        self.expect_refusal(r"no step would be taken with euler.gamma = 1.667 \(was 1.4\)", 2, GAMMA)


class Chains(InFolder):
    def test_a_spare_job_rewrites_nothing(self):
        chain = ["restart=latest", "time.wall_limit=1e-9", "output.plot_every=2", "output.profile=1"]
        for _ in range(3):
            self.euler(3, *chain)
        self.assertTrue(results(self.out)["finished"])
        self.assertEqual(steps_in(self.out / "history.csv"), [0, 1, 2, 3])
        before = state_of(self.out)
        for steps, *arguments in [(3,), (1, "output.probes=0.5"), (2, f"restart={self.out}/chk000002")]:
            said = self.euler(steps, *chain, *arguments, ranks=rank_counts(1, steps)[-1]).stdout
            self.assertIn("takes no step", said)
            self.assertEqual(state_of(self.out), before)

    def test_a_spare_job_adds_what_a_killed_one_did_not_write(self):
        self.euler(3, "restart=latest", "output.plot_every=2")
        summary = results(self.out)
        (self.out / "summary.json").unlink()
        shutil.rmtree(self.out / "plt000003")
        self.euler(3, "restart=latest", "output.plot_every=2")
        self.assertEqual(results(self.out), summary)
        run("ashlar", "verify", self.out / "plt000003")

    def test_rows_that_are_redone_are_kept_aside(self):
        for every, rows in [(1, [0, 1, 2, 3]), (0, [0, 1, 2])]:
            out = self.folder / str(every)
            self.euler(5, "checkpoint.every=2", out=out)
            for name in ("chk000004", "chk000005"):
                shutil.rmtree(out / name)
            history, summary = (out / "history.csv").read_text(), results(out)
            self.euler(5, "restart=latest", "time.wall_limit=1e-9", f"output.history_every={every}", out=out)
            self.assertEqual(steps_in(out / "history.csv"), rows)
            self.assertEqual((out / "earlier-1/history.csv").read_text(), history)
            self.assertEqual(results(out / "earlier-1"), summary)

    def test_a_disk_that_is_full_as_a_restart_begins_strands_no_history(self):
        self.euler(120, "time.stop=9", "checkpoint.every=100")
        history = (self.out / "history.csv").read_text()
        back = ["time.stop=9", f"restart={self.out}/chk000100"]
        # MPI may need files of its own as it starts. The program then waits for its inputs, and the disk fills.
        pipe = self.folder / "inputs"
        os.mkfifo(pipe)
        # Too little room for the probe, and then enough for that but not for the history.
        for room in (64, len(history) - 1):
            with subprocess.Popen([BIN / "euler", pipe, *SOD, *back, f"output.dir={self.out}"], text=True,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                                  preexec_fn=lambda: signal.signal(signal.SIGXFSZ, signal.SIG_IGN)) as process:
                with pipe.open("w"):
                    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))
                self.assertIn("File too large", process.communicate(timeout=500)[1])
            self.assertEqual((self.out / "history.csv").read_text(), history)
        self.euler(120, *back)
        self.assertEqual((self.out / "history.csv").read_text(), history)


class Release1(InFolder):
    """A folder that release 1.0.0 wrote; Tests/Stored/README.md has its command."""

    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "Tests/Stored/output_1.0.0", self.out)

    def test_it_continues_with_the_same_keys_only(self):
        history = (self.out / "history.csv").read_text()
        self.expect_refusal("euler.gamma was 1.667", 4)
        self.assertNotIn("changed", self.euler(4, GAMMA, "restart=latest").stdout)
        self.assertTrue((self.out / "history.csv").read_text().startswith(history))
        self.assertEqual(steps_in(self.out / "history.csv"), [0, 1, 2, 3, 4])
        self.assertEqual(results(self.out / "earlier-1")["steps"], 2)


if __name__ == "__main__":
    unittest.main(verbosity=2)
