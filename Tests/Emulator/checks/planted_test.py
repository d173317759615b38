"""The emulator shows each planted mistake, and nothing once it is mended."""

import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import BIN, SOURCE, run


def planted(mistake, state, settings):
    return run("planted", mistake, state, check=False, environment={"ASHLAR_EMULATOR": settings})


class Mistakes(unittest.TestCase):
    def made(self, mistake, settings=""):
        mended = planted(mistake, "mended", settings)
        self.assertEqual((mended.stdout, mended.stderr), ("right\n", ""), mistake)
        return planted(mistake, "made", settings)

    def expect_fault(self, mistake, *parts, settings=""):
        result = self.made(mistake, settings)
        self.assertEqual(result.returncode, -signal.SIGABRT, mistake)
        for part in parts:
            self.assertIn(part, result.stderr)

    def test_those_that_give_a_wrong_result(self):
        for mistake in ("shuffle", "wait", "streams", "unwritten"):
            self.assertEqual(self.made(mistake).stdout, "wrong\n", mistake)

    def test_blocks_that_count_on_their_order(self):
        self.assertEqual(self.made("block_order").stdout, "right\n")
        self.assertEqual(self.made("block_order", "reverse=1").stdout, "wrong\n")

    def test_missing_barriers(self):
        self.expect_fault("read_after_write", "race in LDS", "which another wrote", "pass_on(int*, int)", "at ds_read")
        self.expect_fault("write_after_read", "a wavefront writes", "which another read", settings="reverse=1")
        self.expect_fault("read_after_atomic", "race in LDS")

    def test_only_the_check_for_races_finds_a_barrier_whose_lack_the_order_hides(self):
        self.assertEqual(self.made("read_after_write", "races=0").stdout, "right\n")

    def test_bad_addresses_in_a_kernel(self):
        self.expect_fault("overrun", "4 bytes at offset 1024 of an allocation of 1024", "wavefront 4", "increment(int*")
        self.expect_fault("lds_size", "4 bytes at offset 1020 of a block's 1023")
        self.expect_fault("freed", "is in no allocation")
        self.expect_fault("host_pointer", "is in no allocation")

    def test_a_fault_can_be_returned_instead(self):
        result = self.made("overrun", "abort=0")
        self.assertEqual((result.returncode, result.stdout), (1, "hipErrorIllegalAddress\n"))

    def test_the_host_cannot_touch_device_memory(self):
        self.assertEqual(self.made("device_pointer").returncode, -signal.SIGSEGV)
        self.assertEqual(self.made("device_pointer", "host_access=1").stdout, "right\n")

    def test_an_unknown_instruction_is_named(self):
        self.expect_fault("instruction", "not emulated: v_cvt_pk_u16_u32")

    def test_each_rocm_punishes_its_own_misuse_of_the_last_error(self):
        for mistake, rocm, result in (("late_check", 6, "wrong"), ("late_check", 7, "right"),
                                      ("stale_error", 6, "right"), ("stale_error", 7, "wrong")):
            self.assertEqual(self.made(mistake, f"rocm={rocm}").stdout, result + "\n", (mistake, rocm))


class Settings(unittest.TestCase):
    def test_nonsense_is_refused_by_name(self):
        for settings, message in (("revers=1", "'revers=1' is not key=value with one of the keys"),
                                  ("reverse", "'reverse' is not key=value"), ("reverse=yes", "from 0 to 1"),
                                  ("gpus=0", "gpus is '0'")):
            result = planted("wait", "mended", settings)
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stderr)

    def test_launches_are_logged_once_with_their_threads_and_lds(self):
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "the launches")
            for mistake in ("block_order", "lds_size"):
                run("planted", mistake, "mended", environment={"ASHLAR_EMULATOR_LAUNCHES": str(log)})
            self.assertRegex(log.read_text(), r"^\w*continue_count\w* 1 0\n\w*use_lds\w* 256 1024\n$")


class Occupancy(unittest.TestCase):
    def check(self, launched, *options):
        """The resource check on `planted`, as if its kernel use_lds alone had been launched, with those sizes."""
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "launches")
            run("planted", "lds_size", "mended", environment={"ASHLAR_EMULATOR_LAUNCHES": str(log)})
            log.write_text(log.read_text().replace("256 1024", launched))
            objects = next(BIN.parent.rglob("planted.dir"))
            command = [SOURCE / "Tools/check_kernel_resources.py", objects, "--launches", log, *options]
            return subprocess.run(command, capture_output=True, text=True)

    def test_two_wavefronts_on_each_of_four_simds_must_share_64_kib(self):
        for launched, status in (("256 32768", 0), ("256 32769", 1), ("512 65536", 0), ("64 8192", 0), ("64 8193", 1)):
            self.assertEqual(self.check(launched).returncode, status, launched)
        self.assertRegex(self.check("256 36736").stdout, r"1 wavefronts on a SIMD, .* 36736 bytes of LDS: .*use_lds")

    def test_a_kernel_that_no_test_launched_is_named(self):
        printed = self.check("256 1024", "--all-launched").stdout
        self.assertRegex(printed, "never launched: .*count_lanes")
        self.assertNotIn("use_lds", printed)


class Script(unittest.TestCase):
    def emulate(self, *words):
        return subprocess.run([SOURCE / "Tools/emulate", "--build", BIN.parent, *words], capture_output=True, text=True)

    def test_passes_on_settings_and_arguments_and_adds_nothing_to_the_output(self):
        self.assertEqual(self.emulate(BIN / "planted", "block_order", "made").stdout, "right\n")
        self.assertEqual(self.emulate("reverse=1", "env", BIN / "planted", "block_order", "made").stdout, "wrong\n")

    def test_refuses_no_program_and_one_that_the_build_lacks(self):
        self.assertIn("usage", self.emulate("reverse=1").stderr)
        self.assertIn("could not build emulator bin/vortec", self.emulate(BIN / "vortec").stderr)


if __name__ == "__main__":
    unittest.main()
