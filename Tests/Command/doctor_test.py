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


class EmulatedAmdGpu(unittest.TestCase):
    @unittest.skipUnless(MPIEXEC, "needs MPI")
    def test_gives_each_rank_its_own_gpu_while_they_last(self):
        said = run("ashlar", "doctor", ranks=3, environment={"ASHLAR_EMULATOR": "gpus=2"}).stdout
        self.assertRegex(said, r"Emulated Instinct \(architecture gfx9\w+, wavefronts of 64\)")
        self.assertRegex(said, r"rank 0: .*0000:c1:00.0.*\nrank 1: .*0000:c2:00.0.*\nrank 2: .*0000:c1:00.0")

    def test_fails_where_kernels_do_not_run(self):
        result = run("ashlar", "doctor", check=False, environment={"ASHLAR_EMULATOR": "refuse=sum_kernel"})
        self.assertIn("hipErrorInvalidDeviceFunction", result.stderr)
        self.assertNotEqual(result.returncode, 0)


if __name__ == "__main__":
    unittest.main()
