"""The flag table on real compile lines, for each AMD compiler and several GPUs. `.ci/run --full` runs this."""

import shutil
import unittest
from pathlib import Path

from building import SOURCE
from stand_ins import HERE, StandIns

INLINING = ("-mllvm -amdgpu-function-calls=false", "-mllvm -amdgpu-early-inline-all=true")
KERNEL_FILES = ("Tutorials/Vortex/vortex.cpp", "Src/ashlar/mesh/measures.cpp",
                "Src/ashlar/device/backend/primitives_gpu.cpp", "Src/ashlar/device/backend/gpu_checks.cpp")


class Toolchains(StandIns):
    def compile(self, *files):
        self.command("ninja", "-C", self.build, *(f"{SOURCE / file}^" for file in files))

    def probe(self, line, output, *options):
        """Compiles probe.cpp as the tutorial's file is compiled."""
        return self.compile_like(line, HERE / "probe.cpp", output, *options)

    def assembly(self, line):
        return self.probe(line, "probe.s", "--cuda-device-only", "-S").read_text()

    def pretend_rocm(self, major, minor):
        """The option that presents Debian's HIP as another version, whose folder is `rocm`."""
        package = self.folder / "rocm/lib/cmake/hip"
        package.mkdir(parents=True)
        shutil.copytree("/usr/include/hip", self.folder / "rocm/include/hip")
        (package / "hip-config.cmake").write_text(f"""
            include({next(Path("/usr/lib").glob("*/cmake/hip/hip-config.cmake"))})
            set(hip_VERSION_MAJOR {major})
            set(hip_VERSION_MINOR {minor})
            set(hip_INCLUDE_DIR {self.folder}/rocm/include)""")
        return f"-Dhip_DIR={package}"

    def expect_the_table(self, lines, kind, inlining):
        self.assertIn(f"compiler   {kind} ", self.configure_log)
        for flag in INLINING:
            self.assertEqual(flag in self.configure_log, inlining)
        for file in ("copy_plan.cpp", "heat.cpp"):
            self.assertIn("-ffp-contract=off", lines[file])
        for flag in INLINING if inlining else ():
            self.assertIn(flag, lines["heat.cpp"])
        assembly = self.assembly(lines["heat.cpp"])
        self.assertNotIn("atomic_add_f64", assembly)
        self.assertNotRegex(assembly, "v_fmac?_f64")

    def test_clang(self):
        self.expect_the_table(self.preset("hip"), "clang", inlining=True)

    def test_a_current_hipcc(self):
        lines = self.preset("hip", "-DCMAKE_CXX_COMPILER=hipcc", "-DCMAKE_CXX_FLAGS=--rocm-path=/usr",
                            self.pretend_rocm(6, 4))
        self.expect_the_table(lines, "hipcc", inlining=False)
        self.assertNotIn("-mllvm", lines["heat.cpp"])
        self.compile("Tutorials/Heat/heat.cpp")

    def test_frontier(self):
        self.load_cray_modules()
        lines = self.preset("frontier")
        self.expect_the_table(lines, "cray", inlining=False)
        self.assertNotIn("-mllvm", lines["heat.cpp"])
        self.compile("Tutorials/Heat/heat.cpp", "Src/ashlar/comm/mpi/mpi_transport.cpp")
        self.assertEqual(self.preset("crusher"), lines)

    def test_lumi(self):
        self.load_cray_modules()
        self.expect_the_table(self.preset("lumi", self.pretend_rocm(6, 3)), "amdclang", inlining=False)

    def test_the_patch_level_of_rocm_is_read_where_it_is_installed(self):
        option = self.pretend_rocm(7, 2)
        header = "".join(f"#define ROCM_VERSION_{part}\n" for part in ("MAJOR   7", "MINOR   2", "PATCH   4"))
        for name, text, version in (("README", "", "7.2"), ("include/rocm-core/rocm_version.h", header, "7.2.4"),
                                    (".info/version", "7.2.0-43\n", "7.2.0")):
            file = self.folder / "rocm" / name
            file.parent.mkdir(exist_ok=True)
            file.write_text(text)
            self.preset("hip", option)
            self.assertIn(f"ROCm {version}, for", self.configure_log)
            self.assertEqual("has a compiler bug" in self.configure_log, version == "7.2.0")

    def test_overrides_reach_the_instructions(self):
        line = self.preset("hip", "-DASHLAR_FLAG_HARDWARE_ATOMICS=ON", "-DASHLAR_STRICT_FP=OFF",
                           "-DASHLAR_FLAG_NO_DEVICE_CALLS=OFF", "-DASHLAR_TRAP_SAFE=ON")["heat.cpp"]
        self.assertGreater(line.rindex("-mllvm -amdgpu-function-calls=true"), line.rindex(INLINING[0]))
        self.assertIn("-Xarch_host -ffp-exception-behavior=maytrap", line)
        assembly = self.assembly(line)
        self.assertIn("atomic_add_f64", assembly)
        self.assertRegex(assembly, "v_fmac?_f64")

    def test_the_viscous_kernels_fit_the_registers_without_the_inlining_flags(self):
        self.preset("hip", "-DASHLAR_FLAG_NO_DEVICE_CALLS=OFF", "-DASHLAR_FLAG_EARLY_INLINE=OFF")
        self.compile(*(f"Src/ashlar/multigrid/{name}.cpp"
                       for name in ("cell/stress", "cell/cell_discretisation", "cycle/cycle")))
        self.assertIn(": 0 faults", self.command(SOURCE / "Tools/check_kernel_resources.py", self.build))

    def test_a_gpu_with_wavefronts_of_32(self):
        line = self.preset("hip", "-DGPU_TARGETS=gfx1030")["heat.cpp"]
        self.assertIn(".wavefront_size: 32", self.assembly(line))
        self.compile(*KERNEL_FILES)

    @unittest.skipUnless(shutil.which("nvcc"), "needs the CUDA toolkit")
    def test_hip_on_its_nvidia_platform(self):
        self.assertIn("-D__HIP_PLATFORM_NVIDIA__", self.preset("hip-nvidia")["heat.cpp"])
        self.compile("Src/ashlar/device/backend/backend_gpu.cpp", "Src/ashlar/device/backend/gpu_checks.cpp",
                     "Src/ashlar/amr/tags.cpp")

    def test_the_resource_check_finds_scratch_memory(self):
        self.probe(self.preset("hip")["heat.cpp"], self.build / "probe.o")
        for options in ([], ["--allow-scalar-spills"]):
            said = self.command(SOURCE / "Tools/check_kernel_resources.py", self.build, *options, check=False)
            self.assertRegex(said, r"probe.o: 0 spills, 8\d\d\d bytes of scratch: hoard\n3 kernels, .*: 1 faults")


if __name__ == "__main__":
    unittest.main()
