import os
import unittest

from programs import MPIEXEC, rank_counts, run


class Doctor(unittest.TestCase):
    def test_describes_the_build_and_each_rank_and_passes_its_self_test(self):
        for ranks in rank_counts(1, 3):
            said = run("ashlar", "doctor", ranks=ranks).stdout
            self.assertRegex(said, r"backend +(CPU|CUDA|HIP)")
            self.assertRegex(said, r"compiler +\w+ \d+")
            self.assertEqual(said.count("HOST_CONTRACTION: -ffp-contract=off"), 1)
            self.assertRegex(said, r"MPI: (none|.*GPU-aware: )")
            for rank in range(ranks):
                self.assertRegex(said, rf"\nrank {rank}: node \S+, cores \d")
            self.assertEqual(said.count("self-test passed"), 3)

    def test_refuses_what_it_does_not_know(self):
        for words in (["docter"], ["doctor", "now"]):
            result = run("ashlar", *words, check=False)
            self.assertEqual(result.returncode, 2)
            self.assertIn(f"'{words[-1]}'", result.stderr)
        self.assertIn("doctor", run("ashlar", "--help").stdout)


class MockAmdGpu(unittest.TestCase):
    @unittest.skipUnless(MPIEXEC, "needs MPI")
    def test_warns_of_a_shared_gpu_and_fails_where_kernels_do_nothing(self):
        result = run("ashlar", "doctor", ranks=2, check=False,
                     environment={"LD_PRELOAD": os.environ["ASHLAR_MOCK_HIP"], "MOCK_GPU": ""})
        self.assertIn("Mock GPU (architecture gfx90a, wavefronts of 64)", result.stdout)
        self.assertIn("-mllvm -amdgpu-function-calls=false", result.stdout)
        self.assertIn("ranks 0-1 share the GPU at 0000:c1:00.0", result.stdout)
        self.assertIn("the self-test failed", result.stderr)
        self.assertNotEqual(result.returncode, 0)


if __name__ == "__main__":
    unittest.main()
