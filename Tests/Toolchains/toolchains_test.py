"""The flag table on real compile lines, for each AMD compiler and several GPUs. `.ci/run --full` runs this.

ASHLAR_GFX942_BITCODE names oclc_isa_version_942.bc, which Debian's ROCm lacks.
"""

import os
import shlex
import shutil
import unittest
from pathlib import Path

from building import DEBIAN_BITCODE, SOURCE, Workshop

HERE = Path(__file__).resolve().parent
INLINING = ("-mllvm -amdgpu-function-calls=false", "-mllvm -amdgpu-early-inline-all=true")
KERNEL_FILES = ("Tutorials/Vortex/vortex.cpp", "Src/ashlar/mesh/measures.cpp", "Src/ashlar/device/primitives_gpu.cpp",
                "Src/ashlar/device/gpu_checks.cpp")


class Toolchains(Workshop):
    def setUp(self):
        super().setUp()
        self.environment.update(PATH=f"{HERE}/stand-ins:{os.environ['PATH']}", ROCM_PATH="/usr",
                                HIP_DEVICE_LIB_PATH=DEBIAN_BITCODE, HCC_AMDGPU_TARGET="gfx90a")

    def preset(self, name, *options):
        # Debian's HIP package looks for clang's own files beside the compiler, where a wrapper has none.
        headers = self.command("clang++-19", "-print-resource-dir").strip() + "/include"
        self.build = self.configure(SOURCE, "--preset", name, "-DASHLAR_TESTS=OFF",
                                    f"-DHIP_CLANG_INCLUDE_PATH={headers}", *options)
        return self.compile_lines(self.build)

    def compile(self, *files):
        self.command("ninja", "-C", self.build, *(f"{SOURCE / file}^" for file in files))

    def probe(self, line, output, *options):
        """Compiles probe.cpp as the tutorial's file is compiled."""
        words = shlex.split(line)
        self.command(*words[:words.index("-o")], "-Wno-error", *options, "-c", HERE / "probe.cpp", "-o", output)
        return self.folder / output

    def assembly(self, line):
        return self.probe(line, "probe.s", "--cuda-device-only", "-S").read_text()

    def expect_the_table(self, lines, kind):
        self.assertIn(f"compiler   {kind} ", self.configure_log)
        # hipcc shows what it adds only when it runs.
        added = self.command("hipcc", "-###", "-O3", HERE / "probe.cpp", HIPCC_VERBOSE="1") if kind == "hipcc" else ""
        for flag in (*INLINING, "-munsafe-fp-atomics", "-Xarch_host -ffp-contract=off"):
            self.assertIn(flag.removeprefix("-Xarch_host "), self.configure_log)
            for file in ("copy_plan.cpp", "heat.cpp"):
                self.assertIn(flag, lines[file] + added)
        assembly = self.assembly(lines["heat.cpp"])
        self.assertIn("atomic_add_f64", assembly)
        self.assertNotRegex(assembly, "v_fmac?_f64")

    def test_clang(self):
        self.expect_the_table(self.preset("hip"), "clang")

    def test_hipcc_builds_the_tutorials(self):
        self.expect_the_table(self.preset("hip", "-DCMAKE_CXX_COMPILER=hipcc", "-DCMAKE_CXX_FLAGS="), "hipcc")
        self.command("ninja", "-C", self.build, "vortex", "heat")

    def test_frontier_with_a_stand_in_for_crays_wrapper(self):
        lines = self.preset("frontier")
        self.expect_the_table(lines, "cray")
        for flag in INLINING:
            self.assertEqual(lines["heat.cpp"].count(flag), 1, "the table alone supplies it")
        self.compile("Tutorials/Heat/heat.cpp", "Src/ashlar/comm/mpi_transport.cpp")
        self.assertEqual(self.preset("crusher"), lines)

    def test_lumi_links_the_gpu_transport_layer(self):
        self.environment.update(PE_MPICH_GTL_DIR_amd_gfx90a="-L/gtl/lib", PE_MPICH_GTL_LIBS_amd_gfx90a="-lmpi_gtl_hsa",
                                CRAY_XPMEM_POST_LINK_OPTS="-L/xpmem/lib")
        self.expect_the_table(self.preset("lumi"), "amdclang")
        link_line = self.command("ninja", "-C", self.build, "-t", "commands", "-s", "bin/heat")
        self.assertIn("--no-as-needed -L/gtl/lib -lmpi_gtl_hsa -L/xpmem/lib -lxpmem", link_line)

    def test_a_machine_without_its_modules_says_what_to_source(self):
        del self.environment["ROCM_PATH"]
        said = self.command("cmake", "-S", SOURCE, "-B", "build", "--preset", "lumi", check=False)
        self.assertIn("LUMI/modules.sh", said)

    def test_overrides_reach_the_instructions(self):
        line = self.preset("hip", "-DASHLAR_FLAG_HARDWARE_ATOMICS=OFF", "-DASHLAR_STRICT_FP=OFF",
                           "-DASHLAR_FLAG_NO_DEVICE_CALLS=OFF", "-DASHLAR_TRAP_SAFE=ON")["heat.cpp"]
        self.assertGreater(line.rindex("-mllvm -amdgpu-function-calls=true"), line.rindex(INLINING[0]))
        self.assertIn("-Xarch_host -ffp-exception-behavior=maytrap", line)
        assembly = self.assembly(line)
        self.assertNotIn("atomic_add_f64", assembly)
        self.assertRegex(assembly, "v_fmac?_f64")

    def test_the_viscous_kernels_fit_the_registers_without_the_inlining_flags(self):
        self.preset("hip", "-DASHLAR_FLAG_NO_DEVICE_CALLS=OFF", "-DASHLAR_FLAG_EARLY_INLINE=OFF")
        self.compile(*(f"Src/ashlar/multigrid/{name}.cpp" for name in ("cell_operator", "cell_system", "cycle")))
        self.assertIn(" 0 spill or use", self.command(SOURCE / "Tools/check_kernel_resources.py", self.build))

    def test_gfx942(self):
        bitcode = shutil.copytree(DEBIAN_BITCODE, self.folder / "bitcode")
        shutil.copy(os.environ["ASHLAR_GFX942_BITCODE"], bitcode)
        self.environment["HIP_DEVICE_LIB_PATH"] = str(bitcode)
        line = self.preset("hip", "-DGPU_TARGETS=gfx942", "-DCMAKE_CXX_FLAGS=")["heat.cpp"]
        self.assertIn("amdhsa--gfx942", self.assembly(line))
        self.compile(*KERNEL_FILES)

    def test_a_gpu_with_wavefronts_of_32(self):
        line = self.preset("hip", "-DGPU_TARGETS=gfx1030")["heat.cpp"]
        self.assertNotIn("-munsafe-fp-atomics", line)
        self.assertIn(".wavefront_size: 32", self.assembly(line))
        self.compile(*KERNEL_FILES)

    @unittest.skipUnless(shutil.which("nvcc"), "needs the CUDA toolkit")
    def test_hip_on_its_nvidia_platform(self):
        self.assertIn("-D__HIP_PLATFORM_NVIDIA__", self.preset("hip-nvidia")["heat.cpp"])
        self.compile("Src/ashlar/device/backend_gpu.cpp", "Src/ashlar/device/gpu_checks.cpp", "Src/ashlar/amr/tags.cpp")

    def test_the_resource_check_finds_scratch_memory(self):
        self.probe(self.preset("hip")["heat.cpp"], self.build / "probe.o")
        said = self.command(SOURCE / "Tools/check_kernel_resources.py", self.build, check=False)
        self.assertRegex(said, r"probe.o: 0 spills, 8\d\d\d bytes of scratch: hoard\n3 kernels, .* 1 spill or use")


if __name__ == "__main__":
    unittest.main()
