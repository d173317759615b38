"""A tutorial, copied out of the checkout, builds by every route that a user has to Ashlar. `.ci/run --full` runs this.

It clones the committed tree. It needs CMake 4 in ASHLAR_CMAKE_4, SUNDIALS 7 in SUNDIALS_ROOT, and these presets built:
flang, and those in ASHLAR_CONSUMER_BACKENDS (cpu, hip and cuda by default).
"""

import json
import os
import re
import shutil
import tarfile
import unittest
from pathlib import Path

from building import DEBIAN_HIP, SOURCE, Workshop

BACKENDS = {
    "cpu": [],
    "hip": ["-DCMAKE_CXX_COMPILER=clang++-19", f"-DCMAKE_CXX_FLAGS={DEBIAN_HIP}"],
    "cuda": [],
}
FORTRAN = {"cpu": "gfortran", "flang": "flang-new-19", "hip": "flang-new-19", "cuda": "gfortran"}
HERE = Path(__file__).parent


class Consumers(Workshop):
    def build_heat(self, backend, project, *options, cmake="cmake"):
        """Runs it too where it can, and returns the compile lines by file name."""
        build = self.configure(project, *BACKENDS[backend], *options, cmake=cmake)
        self.command(cmake, "--build", build)
        [heat] = [path for path in build.rglob("heat") if path.is_file()]
        if backend == "cpu":
            self.command(heat, SOURCE / "Tutorials/Heat/inputs", "time.max_steps=10", "output.image_every=0")
            self.assertEqual(json.loads((self.folder / "output/heat/summary.json").read_text())["steps"], 10)
        else:
            self.assertIn("finds no GPU", self.command(heat, "mesh.cells=8", check=False, CUDA_VISIBLE_DEVICES="",
                                                       HIP_VISIBLE_DEVICES="-1"))
        lines = self.compile_lines(build)
        self.assertIn("-ffp-contract=off", lines["heat.cpp"])
        self.assertIn({"cpu": "", "hip": "--offload-arch=gfx90a", "cuda": "sm_90"}[backend], lines["heat.cpp"])
        return lines

    def copy_tutorial(self):
        return shutil.copytree(SOURCE / "Tutorials/Heat", self.folder / "project")

    def repository(self):
        self.command("git", "init", "--quiet", "--bare", "--initial-branch=main", "ashlar.git")
        self.command("git", "-C", "ashlar.git", "fetch", "--quiet", "--update-shallow", SOURCE, "HEAD:main")
        return (self.folder / "ashlar.git").as_uri()

    def fetch_content(self, backend):
        lines = self.build_heat(backend, self.copy_tutorial(), f"-DASHLAR_REPOSITORY={self.repository()}",
                                f"-DASHLAR_BACKEND={backend.upper()}")
        self.assertEqual([name for name in lines if re.search("vortex|box_test", name)], [])

    def add_subdirectory(self, backend):
        project = shutil.copytree(HERE / "Parent", self.folder / "project")
        shutil.copytree(SOURCE / "Tutorials/Heat", project / "Heat")
        # Where FetchContent puts it, so that the compiler cache serves both routes.
        source = self.folder / "build/_deps/ashlar-src"
        self.command("git", "clone", "--quiet", self.repository(), source)
        lines = self.build_heat(backend, project, f"-DASHLAR_SOURCE={source}", f"-DASHLAR_BACKEND={backend.upper()}",
                                f"-DCMAKE_Fortran_COMPILER={FORTRAN[backend]}")
        for name in ("other.c", "other.f90"):
            flags = [word for word in lines[name].split() if word.startswith("-")]
            self.assertEqual(set(flags), {"-o", "-c"}, lines[name])

    def moved_prefix(self, backend, build, cmake="cmake"):
        self.command(cmake, "--install", build, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved prefix")
        self.use_package(backend, prefix, cmake)

    def archive(self, backend):
        self.command("cpack", "--config", SOURCE / "build" / backend / "CPackConfig.cmake", "-B", self.folder)
        [archive] = self.folder.glob("ashlar-*.tar.gz")
        with tarfile.open(archive) as contents:
            contents.extractall(self.folder / "unpacked")
        self.use_package(backend, next((self.folder / "unpacked").iterdir()))

    def use_package(self, backend, prefix, cmake="cmake"):
        for file in prefix.rglob("*.cmake"):
            self.assertNotIn(str(SOURCE), file.read_text())
        lines = self.build_heat(backend, self.copy_tutorial(), f"-DCMAKE_PREFIX_PATH={prefix}", cmake=cmake)
        self.assertEqual(list(lines), ["heat.cpp"])
        self.assertIn(backend.upper(), self.command(prefix / "bin/ashlar", "doctor", check=backend == "cpu"))

    def installed(self, preset):
        self.command("cmake", "--install", SOURCE / "build" / preset, "--prefix", "first")
        return (self.folder / "first").rename(self.folder / "moved prefix")

    def link_all_ways(self, preset, prefix, cmake="cmake"):
        build = self.configure(HERE / "Languages", *BACKENDS.get(preset, []), f"-DCMAKE_PREFIX_PATH={prefix}",
                               f"-DCMAKE_Fortran_COMPILER={FORTRAN[preset]}", cmake=cmake, into="languages")
        self.command(cmake, "--build", build)
        self.assertNotRegex(self.compile_lines(build)["work.f90"], "hip|offload|mllvm|cuda")
        for program in ("cpp_by_CXX", "cpp_by_Fortran", "f90_by_CXX", "f90_by_Fortran"):
            printed = self.command(build / program, check=False, CUDA_VISIBLE_DEVICES="", HIP_VISIBLE_DEVICES="-1")
            self.assertIn("ranks: 1.0" if preset in ("cpu", "flang") else "finds no GPU", printed)
        return build

    def fortran_from_a_package(self, preset):
        prefix = self.installed(preset)
        build = self.link_all_ways(preset, prefix)

        # With no Fortran enabled, the compiler's runtime must come from the package.
        (self.folder / "plain").mkdir()
        (self.folder / "plain/CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(plain LANGUAGES CXX)
            find_package(ashlar CONFIG REQUIRED)
            add_executable(plain {HERE}/Languages/main.cpp)
            target_link_libraries(plain {build}/libwork.a ashlar::fortran)""")
        self.command("cmake", "--build", self.configure("plain", *BACKENDS.get(preset, []),
                                                        f"-DCMAKE_PREFIX_PATH={prefix}"))

    def make_with_pkg_config(self, preset):
        project = shutil.copytree(SOURCE / "Tutorials/Shallow", self.folder / "project")
        sources = [(project / f"{name}.f90").rename(project / f"{name}.F90").name
                   for name in ("bed", "scheme", "kernels", "host", "shallow")]
        (project / "Makefile").write_text(
            f"shallow: {' '.join(sources)}\n\t$(FC) -O1 -DSHALLOW_BED=\\\"bay.asc\\\" "
            "$(shell pkg-config --cflags ashlar-offload) $^ $(shell pkg-config --libs ashlar-offload) -o $@\n")
        self.command("cmake", "--install", SOURCE / "build" / preset, "--prefix", "prefix")
        self.command("make", "-C", project, f"FC={FORTRAN[preset]}",
                     PKG_CONFIG_PATH=str(self.folder / "prefix/lib/pkgconfig"))
        printed = self.command(project / "shallow", "mesh.cells=16 16", "shallow.problem=dam", check=False,
                               CUDA_VISIBLE_DEVICES="", HIP_VISIBLE_DEVICES="-1")
        self.assertIn("l1_error = 0.00" if preset in ("cpu", "flang") else "finds no GPU", printed)

    def build_plugin(self, backend, *options):
        build = self.configure(HERE / "Plugin", *BACKENDS[backend], f"-DCMAKE_Fortran_COMPILER={FORTRAN[backend]}",
                               *options, into="plugin")
        self.command("cmake", "--build", build)
        return build / "host"

    def shared_library(self, backend):
        host = self.build_plugin(backend, f"-DCMAKE_PREFIX_PATH={self.installed(backend)}")
        printed = self.command(host, check=False, CUDA_VISIBLE_DEVICES="", HIP_VISIBLE_DEVICES="-1")
        self.assertIn("total: 128" if backend == "cpu" else "finds no GPU", printed)

    def test_the_checked_build_by_fetch_content_and_from_its_package(self):
        checked = ["-DASHLAR_CHECKED=ON", "-DASHLAR_INSTALL=ON", "-DASHLAR_FORTRAN=ON"]
        project = shutil.copytree(SOURCE / "Tutorials/HeatF", self.folder / "project")
        build = self.configure(project, f"-DASHLAR_REPOSITORY={self.repository()}", "-DCMAKE_Fortran_COMPILER=gfortran",
                               *checked)
        self.assertIn("-fcheck=bounds", self.compile_lines(build)["heat.f90"])
        self.command("cmake", "--build", build)
        self.command("cmake", "--install", build, "--prefix", "checked")

        plain = self.installed("cpu")
        self.assertIn("built with ASHLAR_CHECKED=OFF", self.command(
            "cmake", "-S", HERE / "Plugin", "-B", "refused", f"-DCMAKE_PREFIX_PATH={plain}", checked[0], check=False))
        host = self.build_plugin("cpu", f"-DCMAKE_PREFIX_PATH={plain};{self.folder}/checked", checked[0])
        self.assertIn("kernel 'neighbours' touched 'u'", self.command(host, "distance=2", check=False))

    def test_cvode_steps_a_field(self):
        for file in (HERE / "Cvode").iterdir():
            self.assertNotIn("detail", file.read_text())
        build = self.configure(HERE / "Cvode", f"-DCMAKE_PREFIX_PATH={self.installed('cpu')}")
        self.command("cmake", "--build", build)
        [(error, digest), other] = [re.findall(r"time 0.01 error (\S+) digest (\w+)", self.command(*words))[0]
                                    for words in ([build / "cvode_heat"], [build / "cvode_heat", "box=5"])]
        self.assertLess(float(error), 1e-7)
        self.assertEqual(other, (error, digest))

    def test_the_first_project_of_the_manual(self):
        self.command("git", "clone", "--quiet", self.repository(), "ashlar")
        project = self.folder / "drift"
        project.mkdir()
        page = (SOURCE / "Docs/getting-started.md").read_text(encoding="utf-8")
        section = page.partition("## A program of your own")[2]
        *files, commands, shown = re.findall(r"^```\w+\n(.*?)^```$", section, re.MULTILINE | re.DOTALL)
        for name, text in zip(("drift.cpp", "inputs", "CMakeLists.txt"), files, strict=True):
            (project / name).write_text(text, encoding="utf-8")
        printed = self.command("sh", "-ec", f"cd drift\n{commands}")
        self.assertIn(shown.splitlines()[-1], printed.splitlines())

    def test_fortran_by_flang_from_a_package(self):
        self.make_with_pkg_config("flang")
        self.fortran_from_a_package("flang")
        self.assertIn("cannot read the modules", self.command(
            "cmake", "-S", HERE / "Languages", "-B", "other", f"-DCMAKE_PREFIX_PATH={self.folder}/moved prefix",
            "-DCMAKE_Fortran_COMPILER=gfortran", check=False))

    def test_fortran_by_fetch_content(self):
        project = shutil.copytree(SOURCE / "Tutorials/HeatF", self.folder / "project")
        build = self.configure(project, f"-DASHLAR_REPOSITORY={self.repository()}", "-DCMAKE_Fortran_COMPILER=gfortran")
        self.command("cmake", "--build", build)
        self.command(build / "heat_f", project / "inputs", "time.max_steps=10", "output.image_every=0")
        self.assertEqual(json.loads((self.folder / "output/heat_f/summary.json").read_text())["steps"], 10)

    def test_shared_and_bare_with_cmake_4(self):
        cmake = os.environ["ASHLAR_CMAKE_4"]
        self.assertIn("version 4", self.command(cmake, "--version"))
        off = [f"-DASHLAR_{name}=OFF" for name in ("FFT", "HDF5", "MPI", "OPENMP", "PNG", "TESTS", "TUTORIALS")]
        uncached = ["-DASHLAR_CCACHE=OFF", "-DCMAKE_CXX_COMPILER_LAUNCHER="]
        build = self.configure(SOURCE, "-DBUILD_SHARED_LIBS=ON", "-DCMAKE_BUILD_TYPE=None", *off, *uncached,
                               cmake=cmake, into="shared")
        self.assertIn("cmake_pch", self.compile_lines(build)["copy_plan.cpp"])
        self.command(cmake, "--build", build)
        self.moved_prefix("cpu", build, cmake)
        self.link_all_ways("cpu", self.folder / "moved prefix", cmake)
        libraries = self.command("ldd", self.folder / "build/heat")
        self.assertIn("moved prefix/lib/libashlar_mesh.so", libraries)
        self.assertNotRegex(libraries, "libfftw|libmpi|libgomp|libpng")

    def test_hip_with_cmake_4(self):
        self.moved_prefix("hip", SOURCE / "build/hip", os.environ["ASHLAR_CMAKE_4"])


def add_tests(backend):
    for route in (Consumers.fetch_content, Consumers.add_subdirectory, Consumers.archive,
                  Consumers.fortran_from_a_package, Consumers.shared_library, Consumers.make_with_pkg_config):
        setattr(Consumers, f"test_{backend}_by_{route.__name__}", lambda self, route=route: route(self, backend))
    setattr(Consumers, f"test_{backend}_from_a_moved_prefix",
            lambda self: self.moved_prefix(backend, SOURCE / "build" / backend))


for name in os.environ.get("ASHLAR_CONSUMER_BACKENDS", " ".join(BACKENDS)).split():
    add_tests(name)

if __name__ == "__main__":
    unittest.main()
