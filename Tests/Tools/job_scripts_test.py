"""The Slurm scripts, with stand-ins for `module` and for an `srun` that starts eight ranks."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE

STAND_INS = {
    "module": 'echo "module $*"',
    "srun": """
        while [[ $1 == --* ]]; do echo "srun $1"; shift; done
        for rank in {0..7}; do SLURM_LOCALID=$rank "$@"; done""",
    "program": 'echo "gpu=$ROCR_VISIBLE_DEVICES aware=$MPICH_GPU_SUPPORT_ENABLED [$1] [$2]"',
}


def submit(machine, **replaced):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {**STAND_INS, **replaced}.items():
            Path(folder, name).write_text(f"#!/bin/bash\n{text}\n")
            Path(folder, name).chmod(0o755)
        environment = {"PATH": f"{folder}:{os.defpath}", "SLURM_SUBMIT_DIR": str(SOURCE)}
        command = ["bash", SOURCE / "Tools/Machines" / machine / "job.sbatch", "program", "my inputs", "a=$b"]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


class JobScripts(unittest.TestCase):
    def test_frontier_lets_slurm_bind(self):
        said = submit("Frontier")
        self.assertRegex(said, "module load .*craype-accel-amd-gfx90a")
        self.assertIn("srun --gpu-bind=closest", said)
        self.assertEqual(said.count("gpu= aware=1 [my inputs] [a=$b]"), 8)

    def test_lumi_shows_each_rank_its_own_gpu(self):
        said = submit("LUMI")
        self.assertNotIn("--gpu-bind", said)
        for rank in range(8):
            self.assertIn(f"gpu={rank} aware=1 [my inputs] [a=$b]", said)

    def test_a_missing_module_stops_the_job(self):
        for machine in ("Frontier", "LUMI"):
            with self.assertRaises(subprocess.CalledProcessError):
                submit(machine, module="exit 1")


if __name__ == "__main__":
    unittest.main()
