"""The clusters' toolchain files, and the compilers that are refused. It only configures, so the usual CI runs it."""

import shutil
import unittest
from pathlib import Path

from building import DEBIAN_BITCODE, SOURCE
from stand_ins import StandIns

WITHOUT_PACKAGES = ("-DASHLAR_MPI=OFF", "-DASHLAR_OPENMP=OFF", "-DASHLAR_PNG=OFF")


@unittest.skipUnless(shutil.which("clang++-19") and Path(DEBIAN_BITCODE).exists(), "needs Debian's clang 19 and ROCm")
class Machines(StandIns):
    def setUp(self):
        super().setUp()
        self.load_cray_modules()

    def expect_hdf5(self, lines):
        self.assertIn("HDF5       ON", (self.build / "configure_summary.txt").read_text())
        source = self.folder / "uses_hdf5.cpp"
        source.write_text("#include <hdf5.h>\n")
        line = lines["shared_dataset.cpp"]
        self.compile_like(line, source, "uses_hdf5.o", "-fsyntax-only")

    def test_lumi(self):
        mpicxx = self.folder / "mpich/bin/mpicxx"
        mpicxx.parent.mkdir(parents=True)
        mpicxx.symlink_to(shutil.which("mpicxx"))
        self.environment.update(PE_MPICH_GTL_DIR_amd_gfx90a="-L/gtl/lib", PE_MPICH_GTL_LIBS_amd_gfx90a="-lmpi_gtl_hsa",
                                CRAY_XPMEM_POST_LINK_OPTS="-L/xpmem/lib", MPICH_DIR=str(self.folder / "mpich"))
        self.expect_hdf5(self.preset("lumi", "-DASHLAR_FORTRAN=ON"))
        self.assertRegex(self.configure_log, r"Fortran    .*/ftn\)")
        cache = (self.build / "CMakeCache.txt").read_text().splitlines()
        self.assertIn(f"MPI_CXX_COMPILER:FILEPATH={mpicxx}", cache)
        self.assertIn(f"MPIEXEC_EXECUTABLE:FILEPATH={SOURCE}/Tools/Machines/LUMI/launch", cache)
        link_line = self.command("ninja", "-C", self.build, "-t", "commands", "-s", "bin/heat")
        self.assertIn("--no-as-needed -L/gtl/lib -lmpi_gtl_hsa -L/xpmem/lib -lxpmem", link_line)
        self.assertIn("libhdf5", link_line)

    def test_frontier(self):
        self.expect_hdf5(self.preset("frontier", "-DASHLAR_FORTRAN=OFF"))
        self.assertIn("compiler   cray ", self.configure_log)

    def test_a_machine_without_its_modules_says_what_to_source(self):
        del self.environment["ROCM_PATH"]
        self.assertIn("LUMI/modules.sh", self.refusal("--preset", "lumi"))

    def test_a_project_that_mixes_crays_cc_with_another_compiler_is_told_why_it_has_no_hdf5(self):
        (self.folder / "CMakeLists.txt").write_text(
            f'cmake_minimum_required(VERSION 3.25)\nproject(mine C CXX)\nadd_subdirectory("{SOURCE}" ashlar)\n')
        remedy = "cannot build with the HDF5 that was found .* set CMAKE_C_COMPILER to a plain compiler"
        self.configure(self.folder, "-DCMAKE_C_COMPILER=cc", "-DCMAKE_CXX_COMPILER=amdclang++", *WITHOUT_PACKAGES)
        self.assertRegex(self.configure_log, f"OFF, so no checkpoints: .*{remedy}")
        self.assertRegex(self.refusal("-DASHLAR_HDF5=ON", source=self.folder), remedy)
        self.assertIn("'hdf5.h' file not found", (self.folder / "build/ashlar/hdf5_check.log").read_text())

    def test_classic_flang_is_refused(self):
        self.configure(SOURCE, "-DCMAKE_Fortran_COMPILER=amdflang", "-DASHLAR_HDF5=OFF", "-DASHLAR_TESTS=OFF",
                       *WITHOUT_PACKAGES)
        self.assertRegex(self.configure_log, "Fortran    OFF: .*amdflang is Classic Flang")
        self.assertRegex(self.refusal("-DASHLAR_FORTRAN=ON"), "amdflang is Classic Flang.* ftn ")

    def test_an_old_clang_is_refused(self):
        said = self.refusal("-DCMAKE_CXX_COMPILER=hipcc", "-DCMAKE_CXX_FLAGS=-U__clang_major__ -D__clang_major__=15",
                            "-DASHLAR_HDF5=OFF", *WITHOUT_PACKAGES)
        self.assertRegex(said, r"hipcc is based on clang 15\..* needs clang 16")


if __name__ == "__main__":
    unittest.main()
