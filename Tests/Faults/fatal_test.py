"""Faults that end a program name their cause. The arguments choose the cases that suit the build."""

import signal
import unittest

from programs import run, summary_of


class Case(unittest.TestCase):
    def expect_failure(self, settings, *parts, **how):
        result = run("provoke", "mesh.cells=256 256", *settings.split(), check=False, **how)
        self.assertNotEqual(result.returncode, 0)
        for part in parts:
            self.assertIn(part, result.stderr)
        return result


class ExactTraps(Case):
    def test_a_guarded_division_and_the_tutorials_do_not_trap(self):
        self.assertNotIn("spurious", run("provoke", "mesh.cells=256 256", "debug.trap_fpe=1").stdout)
        for program, cells in (("heat", "24"), ("heat", "12 12 12"), ("vortex", "16 16"), ("vortex", "16 16 2")):
            plain, trapped = (summary_of(program, f"mesh.cells={cells}", "time.max_steps=20", f"debug.trap_fpe={trap}")
                              for trap in (0, 1))
            self.assertEqual(trapped["digest"], plain["digest"])


class InexactTraps(Case):
    def test_the_build_says_so(self):
        result = run("provoke", "mesh.cells=8", "time.max_steps=0", "debug.trap_fpe=1")
        self.assertIn("-DASHLAR_TRAP_SAFE=ON", result.stdout)


class CpuTraps(Case):
    def test_a_trap_names_its_kernel_once(self):
        for threads in (1, 2):
            result = self.expect_failure("fault=division debug.trap_fpe=1", threads=threads)
            self.assertEqual(result.stderr.count("(SIGFPE) in kernel 'culprit'\n"), 1, result.stderr)


class Cpu(Case):
    def test_a_bad_address_names_its_kernel(self):
        self.expect_failure("fault=address", "(SIGSEGV) in kernel 'culprit'\n")

    def test_without_traps_a_nan_is_found_after_the_step(self):
        self.expect_failure("fault=division", "'u' is NaN", "after step 1", "debug.trap_fpe=1")


class Gpu(Case):
    def test_a_nan_names_its_kernel(self):
        self.expect_failure("fault=division debug.trap_fpe=1", "kernel 'culprit' left a NaN in field 'u' at (0, 0, 0)")

    def test_a_late_fault_names_the_suspects(self):
        self.expect_failure("fault=address", "since the last good wait are", "'guarded' 'culprit'", "debug.wait=1")

    def test_waiting_pins_it_down(self):
        self.expect_failure("fault=address debug.wait=1", "since the last good wait is 'culprit'\n")


class Ranks(Case):
    def test_an_error_on_one_rank_ends_the_job_with_its_message(self):
        self.expect_failure("fault=error culprit=1", "error on rank 1: the culprit's own message", ranks=3)

    def test_a_step_that_one_rank_rejects_ends_the_job_while_the_other_waits_in_an_exchange(self):
        self.expect_failure("fault=rejection culprit=1 exchanges=1 time.max_retries=2",
                            "rejected on rank 1 (the culprit's own reason), but not on all ranks", ranks=2)

    def test_and_at_once_with_a_timeout_while_it_waits_in_a_reduction(self):
        self.expect_failure("fault=rejection culprit=1 debug.timeout=60", "rank 1 is in the vote on StepRejected",
                            ranks=2)

    def test_a_timeout_names_the_rank_that_a_collective_call_waits_for(self):
        result = self.expect_failure("fault=stall culprit=2 debug.timeout=3", "rank 0: waited 3 s for rank 2 in a",
                                     ranks=3)
        self.assertEqual(result.stderr.count("waited"), 1, result.stderr)

    def test_and_rank_0_itself(self):
        self.expect_failure("fault=stall culprit=0 debug.timeout=3", "rank 1: waited 10 s for rank 0 in a", ranks=2)

    def test_and_the_rank_that_an_exchange_waits_for(self):
        self.expect_failure("fault=stall culprit=1 exchanges=1 debug.timeout=3",
                            "rank 0: waited 3 s for rank 1 in the exchange 'fill ghosts'", ranks=2)

    def test_and_a_rank_in_another_call(self):
        self.expect_failure("fault=stray culprit=1 debug.timeout=60", "while rank 1 is in a barrier", ranks=3)

    def test_a_timeout_that_is_not_reached_changes_nothing(self):
        plain, watched = (summary_of("vortex", "mesh.cells=32 32", "time.max_steps=6", *keys, ranks=3)
                          for keys in ([], ["debug.timeout=400"]))
        self.assertEqual(watched["digest"], plain["digest"])

    def test_a_setting_for_gpu_aware_mpi_that_is_neither_0_nor_1(self):
        self.expect_failure("", "ASHLAR_GPU_AWARE_MPI is 'yes'", environment={"ASHLAR_GPU_AWARE_MPI": "yes"})


class NoGpu(Case):
    def test_is_one_clear_message(self):
        hidden = {"CUDA_VISIBLE_DEVICES": "", "HIP_VISIBLE_DEVICES": "-1"}
        result = self.expect_failure("", "finds no GPU", "cpu preset", environment=hidden)
        self.assertEqual(result.stderr.count("provoke: error"), 1)


class EmulatedAmdGpu(Case):
    """What only the emulator can stage."""

    def expect_with(self, gpu, settings, *parts):
        return self.expect_failure(settings, *parts, environment={"ASHLAR_EMULATOR": gpu})

    def test_a_binary_for_another_gpu(self):
        self.expect_with("gpu=gfx1100", "", "cannot run on this Emulated Instinct", "-DGPU_TARGETS=gfx1100\n")
        self.expect_with("refuse=wavefront_width", "", "cannot run on this", "hipErrorInvalidDeviceFunction")

    def test_another_wavefront_width(self):
        self.expect_with("wavefront_width=32", "", "built for wavefronts of 64", "has 32")

    def test_a_refused_reduction_is_an_error_and_not_a_zero_under_either_rocm(self):
        for rocm in (6, 7):
            self.expect_with(f"rocm={rocm} refuse=fold_kernel", "", "LaunchKernel, for kernel '", "', failed")

    def test_a_fault_that_the_runtime_returns_names_the_suspects(self):
        self.expect_with("abort=0", "fault=address", "hipErrorIllegalAddress", "'guarded' 'culprit' 'bystander'")

    def test_a_fault_on_which_the_runtime_aborts_names_the_suspects(self):
        result = self.expect_with("", "fault=address", "SIGABRT", "'guarded' 'culprit' 'bystander'", "debug.wait=1")
        self.assertEqual(result.returncode, -signal.SIGABRT)


if __name__ == "__main__":
    unittest.main()
