"""The Slurm scripts, with stand-ins for `module`, for Slurm's commands and for the programs that they run."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE

MACHINES = ("Frontier", "LUMI")
STAND_INS = {
    "module": 'echo "module $*"',
    "srun": """
        ranks=8
        while [[ $1 == --* ]]; do
            [[ $1 == --version ]] && exec echo slurm 24.05
            [[ $1 == --ntasks=* ]] && ranks=${1#*=}
            echo "$1" >> "$HOME/srun.log"
            shift
        done
        for ((rank = 0; rank < ranks; ++rank)); do SLURM_LOCALID=$rank "$@" || exit; done""",
    "scancel": 'echo "$*" >> "$HOME/scancel.log"',
    "scontrol": 'echo "$*" >> "$HOME/scontrol.log"',
    "program": 'echo "gpu=$ROCR_VISIBLE_DEVICES aware=$MPICH_GPU_SUPPORT_ENABLED $FI_CXI_RX_MATCH_MODE [$1] [$2]"',
    # Says on its first rank what a simulation would. With WAITS, it first waits for the job script's signal.
    "simulation": """
        ((SLURM_LOCALID == 0)) || exit 0
        printf '[%s]' "$@"; echo
        if [[ $WAITS ]]; then
            echo running
            for _ in {1..2000}; do [[ -f $HOME/scancel.log ]] && break; sleep 0.01; done
        fi
        [[ $REASON ]] && echo "stopped by $REASON, with a checkpoint of step $STEP; restart=latest continues from it"
        exit "${STATUS:-0}" """,
}


class Cluster(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="a user's ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for name, text in STAND_INS.items():
            self.install(f"path/{name}", text)

    def install(self, name, text):
        script = self.folder / name
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(f"#!/bin/bash\n{text}\n")
        script.chmod(0o755)

    def start(self, script, *arguments, **variables):
        environment = {"PATH": f"{self.folder}/path:{os.defpath}", "HOME": self.folder, "TMPDIR": self.folder,
                       "ASHLAR_DIR": SOURCE, "SLURM_JOB_ID": 77, **variables}
        return subprocess.Popen(["bash", SOURCE / "Tools/Machines" / script, *arguments], cwd=self.folder, text=True,
                                env={name: str(value) for name, value in environment.items()},
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def finish(self, job, status=0):
        with job:
            said = job.stdout.read()
        self.assertEqual(job.returncode, status, said)
        return said

    def submit(self, script, *arguments, status=0, **variables):
        return self.finish(self.start(script, *arguments, **variables), status)

    def calls(self, command):
        log = self.folder / f"{command}.log"
        return log.read_text().splitlines() if log.exists() else []


class Launch(Cluster):
    def test_frontier_lets_slurm_bind(self):
        said = self.submit("Frontier/job.sbatch", "program", "my inputs", "a=$b")
        self.assertRegex(said, "module load .*craype-accel-amd-gfx90a")
        self.assertIn("--gpu-bind=closest", self.calls("srun"))
        self.assertEqual(said.count("gpu= aware=1 hybrid [my inputs] [a=$b]"), 8)

    def test_lumi_gives_each_rank_its_own_gpu_and_the_seven_cores_next_to_it(self):
        said = self.submit("LUMI/job.sbatch", "program", "my inputs", "a=$b")
        for rank in range(8):
            self.assertIn(f"gpu={rank} aware=1 hybrid [my inputs] [a=$b]", said)
        placement, binding = self.calls("srun")
        self.assertEqual(placement, "--ntasks-per-node=8")
        masks = [int(mask, 16) for mask in binding.removeprefix("--cpu-bind=mask_cpu:").split(",")]
        self.assertEqual(masks, [0b1111111 << first for first in (49, 57, 17, 25, 1, 9, 33, 41)])

    def test_the_tests_can_ask_for_fewer_ranks(self):
        for machine in MACHINES:
            self.assertEqual(self.submit(f"{machine}/launch", "-n", "3", "program").count("gpu="), 3)
            self.assertIn("1 to 8 ranks", self.submit(f"{machine}/launch", "-n", "9", "program", status=2))

    def test_a_missing_module_or_program_stops_the_job(self):
        for machine in MACHINES:
            self.assertIn("name the program", self.submit(f"{machine}/job.sbatch", status=2))
        self.install("path/module", "exit 1")
        for machine in MACHINES:
            self.submit(f"{machine}/job.sbatch", "program", status=1)
        self.assertEqual(self.calls("srun"), [])


class Chain(Cluster):
    def job(self, *arguments, number=1, step=None, status=0, **variables):
        """The job of that number in a chain, whose run stops at its wall limit unless `variables` say otherwise."""
        variables = {"SLURM_RESTART_COUNT": number - 1, "REASON": "time.wall_limit", "STEP": step or 10 * number,
                     **variables}
        return self.submit("LUMI/job.sbatch", "simulation", *arguments, status=status, **variables)

    def signalled_job(self, machine, number, status=0, **variables):
        job = self.start(f"{machine}/job.sbatch", "simulation", WAITS=1, STEP=10, **variables)
        self.assertIn("running\n", iter(job.stdout.readline, ""))
        job.send_signal(number)
        if number == signal.SIGTERM:
            job.wait()
            (self.folder / "scancel.log").touch()
        return self.finish(job, status)

    def test_the_stand_in_says_what_a_simulation_does(self):
        sources = "".join(file.read_text() for file in (SOURCE / "Src/ashlar/sim").rglob("*.cpp"))
        for text in ('"stopped by {}, with a checkpoint of step {};', '"time.wall_limit"', '"SIGUSR1"'):
            self.assertTrue(text in sources, f"chain.sh looks for {text}")

    def test_the_warning_of_the_time_limit_stops_the_run_and_queues_the_job_again(self):
        for machine in MACHINES:
            options = re.findall("^#SBATCH (.*)", (SOURCE / f"Tools/Machines/{machine}/job.sbatch").read_text(), re.M)
            self.assertLessEqual({"--signal=B:USR1@180", "--requeue", "--open-mode=append"}, set(options))
            self.signalled_job(machine, signal.SIGUSR1, REASON="SIGUSR1")
            self.assertEqual(self.calls("scancel"), ["--signal=USR1 77"])
            (self.folder / "scancel.log").unlink()
        self.assertEqual(self.calls("scontrol"), ["requeue 77"] * 2)

    def test_later_jobs_restart_with_the_same_arguments_until_the_run_is_finished(self):
        arguments = ("my inputs", "a=$(touch b); *", "restart=elsewhere")
        given = "[my inputs][a=$(touch b); *][restart=elsewhere]"
        self.assertIn(f"{given}\n", self.job(*arguments))
        self.assertIn(f"{given}[restart=latest]\n", self.job(*arguments, number=2))
        self.assertIn(f"{given}[restart=latest]\n", self.job(*arguments, number=3, REASON=""))
        self.assertEqual(self.calls("scontrol"), ["requeue 77"] * 2)
        self.assertEqual(sorted(file.name for file in self.folder.iterdir()), ["path", "scontrol.log", "srun.log"])

    def test_a_stop_that_the_user_asked_for_ends_it(self):
        for reason in ("SIGUSR1", "SIGTERM", "Ctrl-C"):
            self.assertIn("did not say that it stopped for lack of time", self.job(REASON=reason))
        said = self.signalled_job("LUMI", signal.SIGTERM, status=-signal.SIGTERM, REASON="time.wall_limit")
        self.assertIn("with a checkpoint", said)
        self.assertEqual(self.calls("scontrol"), [])

    def test_a_failure_ends_it_even_after_a_checkpoint(self):
        self.assertIn("failed with status 3", self.job(STATUS=3, status=3))
        self.signalled_job("LUMI", signal.SIGUSR1, status=3, REASON="SIGUSR1", STATUS=3)
        self.assertEqual(self.calls("scontrol"), [])

    def test_a_run_that_finishes_after_the_warning_ends_it(self):
        self.signalled_job("LUMI", signal.SIGUSR1)
        self.assertEqual(self.calls("scontrol"), [])

    def test_a_job_that_gets_no_further_ends_it(self):
        self.job(step=10)
        self.assertIn("had reached step 10", self.job(number=2, step=10, status=1))
        self.assertEqual(len(self.calls("scontrol")), 1)

    def test_it_has_ten_jobs_at_most(self):
        for number in range(1, 11):
            said = self.job(number=number)
        self.assertIn("ASHLAR_MAX_JOBS is 10", said)
        self.assertEqual(len(self.calls("scontrol")), 9)

    def test_it_can_be_turned_off(self):
        self.job(ASHLAR_MAX_JOBS=1)
        for mistake in ("0", "off", "08", "a[$(touch b)]"):
            self.assertIn("must be a number of jobs", self.job(ASHLAR_MAX_JOBS=mistake, status=2))
        self.assertEqual(self.calls("scontrol"), [])

    def test_a_first_job_whose_node_failed_starts_as_it_was_submitted(self):
        self.assertIn("[inputs]\n", self.job("inputs", number=2))

    def test_a_task_of_an_array_queues_only_itself(self):
        self.job(SLURM_ARRAY_JOB_ID=77, SLURM_ARRAY_TASK_ID=4)
        self.assertEqual(self.calls("scontrol"), ["requeue 77_4"])

    def test_a_refusal_by_slurm_is_reported(self):
        self.install("path/scontrol", "exit 1")
        self.assertIn("could not be queued again", self.job(status=1))


class FirstDay(Cluster):
    # Gives the real figures.py the answer that it expects of each case, too slowly for any target.
    BENCH = f"""
import json, os, sys
sys.path.append("{SOURCE}/Tests/Benchmarks")
import targets
given = dict(word.split("=") for word in sys.argv[1:] if "=" in word)
check = next((target.check for target in targets.GPU if target.arguments.split() == sys.argv[1:]), 0) or 0
print(json.dumps(dict(case=given["case"], n=int(given["n"]), box=0, seconds=100, check=check, iterations=1,
                      digest="00ab", peak_bytes=1, process_bytes=1, cell_updates=1, components=1, ratio=100,
                      cut_cells=1),
                 separators=(",", ":")))
"""

    def setUp(self):
        super().setUp()
        (self.folder / "path/python3").symlink_to(sys.executable)
        (self.folder / "bench.py").write_text(self.BENCH)
        self.install("build/bin/ashlar-bench", '((SLURM_LOCALID > 0)) || exec python3 -BS "$HOME/bench.py" "$@"')
        for tutorial in ("euler", "mhd", "cavity", "collapse"):
            self.install(f"build/bin/{tutorial}", """folder=${*: -1}
                echo '{"seconds": 100, "cell_updates": 1, "radius_error": 0, "max_div_b": 0}' \\
                    > "${folder#*=}/summary.json\"""")
        self.install("build/bin/ashlar", 'echo "$1 on rank ${SLURM_LOCALID-alone}"')
        self.install("path/ctest", 'echo "ctest in $2: 100% tests passed"')
        (self.folder / "build/configure_summary.txt").write_text("  backend    HIP\n")

    def report(self, machine, status):
        before = set(self.folder.iterdir())
        self.submit(f"{machine}/first_day.sbatch", "build", status=status, A_TOKEN="my secret")
        report = self.folder / "ashlar-report-77.txt"
        self.assertEqual(set(self.folder.iterdir()) - before - {self.folder / "srun.log"}, {report})
        return report.read_text()

    def test_one_report_has_it_all(self):
        report = self.report("Frontier", status=0)
        for text in ("module list", "GTL_DISABLE_HSA_IPC_SIGNAL_CACHE=0", "backend    HIP", "doctor on rank 7",
                     "doctor on rank alone", '"digest":"00ab"', "| `poisson n=256` | 100,000 |",
                     f"ctest in {self.folder.resolve()}/build: 100%", "tests: ok"):
            self.assertIn(text, report)
        self.assertNotIn("FAILED", report)
        self.assertNotIn("my secret", report)

    def test_it_records_each_failure_and_goes_on(self):
        self.install("path/module", "exit 1")
        self.install("build/bin/ashlar", "echo no GPU >&2; exit 3")
        self.install("build/bin/ashlar-bench", """echo '{"digest":"'$SLURM_LOCALID$$'"}'""")
        report = self.report("LUMI", status=1)
        for text in ("no GPU", "The digests differ"):
            self.assertIn(text, report)
        for text in ("modules: FAILED", "doctor: FAILED with status 3", "digest of sum: FAILED", "benchmarks: FAILED",
                     "tests: ok"):
            self.assertIn(text, report.partition("==== outcome")[2])


if __name__ == "__main__":
    unittest.main()
