"""What the flag table gives each toolchain, those that are not installed here included."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE

SCRIPT = f"""
cmake_minimum_required(VERSION 3.25)
include("{SOURCE}/Tools/CMake/FlagRules.cmake")
message(STATUS "${{ashlar_HOST_flags}};${{ashlar_DEVICE_flags}};${{ashlar_FORTRAN_flags}};${{ashlar_LINK_flags}}")
if(ashlar_gpu_targets)
  message(NOTICE "${{ashlar_OFFLOAD_flags}} ${{ashlar_CLAUSE_flags}}")
endif()
"""
NO_CALLS = "-mllvm -amdgpu-function-calls=false"
EARLY_INLINE = "-mllvm -amdgpu-early-inline-all=true"
MAY_TRAP = "-ffp-exception-behavior=maytrap"


def consult(compiler="amdclang 19", rocm="6.4.2", platform="amd", **options):
    kind, version = compiler.split()
    variables = {"ashlar_compiler": kind, "ashlar_compiler_version": version, "ashlar_rocm_version": rocm,
                 "ashlar_platform": platform, **options}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ask.cmake").write_text(SCRIPT)
        command = [os.environ["ASHLAR_CMAKE"], *(f"-D{name}={value}" for name, value in variables.items())]
        return subprocess.run([*command, "-P", "ask.cmake"], cwd=folder, capture_output=True, text=True)


def flags(*keys, **named):
    result = consult(*keys, **named)
    assert result.returncode == 0, result.stderr
    return [flag for flag in result.stdout.removeprefix("-- ").strip().split(";") if flag]


def inlining(*keys, **named):
    return [flag for flag in flags(*keys, **named) if "-mllvm" in flag]


class FlagTable(unittest.TestCase):
    def test_only_old_toolchains_get_the_inlining_flags(self):
        for compiler, rocm in (("cray 13", "4.5.2"), ("cray 17.0.1", "6.0.3"), ("hipcc 17", "6.1.3"),
                               ("amdclang 17", "5.7.1"), ("clang 19", "5.2")):
            self.assertEqual(inlining(compiler, rocm), [NO_CALLS, EARLY_INLINE], compiler)
        for compiler, rocm in (("cray 20", "6.4.2"), ("hipcc 19", "6.4"), ("amdclang 18", "6.3.4"),
                               ("clang 22", "7.2.4")):
            self.assertEqual(inlining(compiler, rocm), [], compiler)

    def test_the_inlining_flags_can_be_turned_on_and_off(self):
        for compiler in ("cray 20", "amdclang 19"):
            self.assertEqual(inlining(compiler, ASHLAR_FLAG_NO_DEVICE_CALLS="ON"), [NO_CALLS])
            self.assertEqual(inlining(compiler, ASHLAR_FLAG_NO_DEVICE_CALLS="OFF"), [])
        self.assertEqual(inlining("cray 13", "4.5.2", ASHLAR_FLAG_NO_DEVICE_CALLS="OFF"), [EARLY_INLINE])
        self.assertEqual(inlining("clang 19", "5.2", ASHLAR_FLAG_NO_DEVICE_CALLS="OFF"),
                         ["-mllvm -amdgpu-function-calls=true", EARLY_INLINE])

    def test_each_fortran_compiler_offloads_in_its_own_way(self):
        for fortran, platform, gpus, expected in [
            ("gfortran", "nvidia", "90-real;75", "-foffload=nvptx-none .*-misa=sm_75;.* is_device_ptr"),
            ("amdflang", "amd", "gfx942;gfx90a", "-fopenmp .*--offload-arch=gfx90a,gfx942 has_device_addr"),
            ("cray", "amd", "gfx90a", "-homp has_device_addr"),
            ("flang", "cpu", "none", "^ has_device_addr"),
        ]:
            self.assertRegex(consult(platform=platform, ashlar_fortran=fortran, ashlar_gpu_targets=gpus,
                                     ashlar_flang_takes_addresses="ON").stderr, expected)
        self.assertNotIn("-fopenmp", consult(ashlar_fortran="flang", ashlar_gpu_targets="gfx90a").stderr)

    def test_each_fortran_compiler_gets_its_own_flags_and_no_hip_ones(self):
        others = flags()
        for fortran, expected in [("gfortran", "-ffp-contract=off -nostdinc -fintrinsic-modules-path= -frecursive"),
                                  ("flang", "-ffp-contract=off"), ("amdflang", "-ffp-contract=off"),
                                  ("cray", "-hfp0 -eR"), ("other", "")]:
            self.assertEqual(" ".join(flags(ashlar_fortran=fortran)[len(others):]), expected, fortran)
        self.assertIn("-O3", flags(ashlar_fortran="flang", ashlar_fortran_lacks_build_flags="ON")[-1])

    def test_unsafe_atomics_are_passed_only_on_request(self):
        self.assertNotIn("-munsafe-fp-atomics", flags())
        self.assertIn("-munsafe-fp-atomics", flags(ASHLAR_FLAG_HARDWARE_ATOMICS="ON"))

    def test_other_platforms_get_no_amd_flags(self):
        self.assertEqual(flags("clang 19", platform="cpu", ASHLAR_STRICT_FP="ON"),
                         ["-ffp-contract=off", "-Wno-pass-failed"])
        self.assertEqual(flags("gcc 13", platform="nvidia", ASHLAR_STRICT_FP="ON")[-1], "--fmad=false")

    def test_only_clang_needs_a_flag_to_be_trap_safe(self):
        self.assertIn(MAY_TRAP, flags("clang 19", platform="cpu", ASHLAR_TRAP_SAFE="ON"))
        self.assertNotIn(MAY_TRAP, flags("clang 19", platform="cpu"))
        self.assertNotIn(MAY_TRAP, flags("gcc 12", platform="cpu", ASHLAR_TRAP_SAFE="ON"))

    def test_bad_versions_of_rocm_are_warned_of(self):
        for rocm, warnings in (("5.2", 1), ("5.3", 2), ("5.5.1", 2), ("5.6", 1), ("6.3.0", 1), ("6.3.1", 0),
                               ("6.4.2", 0), ("7.0.2", 1), ("7.1.1", 0), ("7.2.0", 1), ("7.2.1", 0)):
            self.assertEqual(consult(rocm=rocm).stderr.count("CMake Warning"), warnings, rocm)
        self.assertEqual(consult(rocm="7.0.2", ASHLAR_FLAG_ROCM_7_0="OFF").stderr, "")

    def test_an_unknown_patch_level_draws_only_the_warnings_that_hold_for_all(self):
        for rocm, warnings in (("7.2", 0), ("6.3", 0), ("7.0", 1), ("6.2", 1)):
            self.assertEqual(consult(rocm=rocm).stderr.count("CMake Warning"), warnings, rocm)

    def test_each_entry_can_be_overridden(self):
        self.assertEqual(flags("gcc 12", platform="cpu", ASHLAR_FLAG_HOST_CONTRACTION="OFF"), [])
        self.assertIn("-march=native", flags("gcc 12", platform="cpu", ASHLAR_FLAG_NATIVE="ON"))
        self.assertEqual(flags("gcc 12", platform="cpu", ASHLAR_FLAG_HOST_CONTRACTION="-a -b"), ["-a -b"])

    def test_a_mistyped_override_is_refused(self):
        for name, value, remedy in (("ASHLAR_FLAG_ATOMICS", "OFF", "HARDWARE_ATOMICS"),
                                    ("ASHLAR_FLAG_NATIVE", "of", "AUTO")):
            result = consult(**{name: value})
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(remedy, result.stderr)


if __name__ == "__main__":
    unittest.main()
