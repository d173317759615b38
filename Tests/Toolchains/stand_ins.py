"""For tests that configure Ashlar with scripts that present Debian's clang and Flang as ROCm's and Cray's compilers."""

import shlex
from pathlib import Path

from building import DEBIAN_BITCODE, SOURCE, Workshop

HERE = Path(__file__).resolve().parent


class StandIns(Workshop):
    def setUp(self):
        super().setUp()
        self.put_on_path(HERE / "stand-ins/rocm")
        self.environment.update(ROCM_PATH="/usr", HIP_DEVICE_LIB_PATH=DEBIAN_BITCODE)
        # Debian's HIP package looks for clang's own files beside the compiler, where a wrapper has none.
        resources = self.command("clang++-19", "-print-resource-dir").strip()
        self.common_options = ["-DASHLAR_TESTS=OFF", "-DCMAKE_UNITY_BUILD=OFF",
                               f"-DHIP_CLANG_INCLUDE_PATH={resources}/include"]

    def put_on_path(self, folder):
        self.environment["PATH"] = f"{folder}:{self.environment['PATH']}"

    def load_cray_modules(self):
        """Puts Cray's wrappers on the path, and names an HDF5 as the module cray-hdf5 does."""
        cray = self.folder / "cray"
        cray.mkdir()
        # A repository with both CC and cc could not be cloned to a file system that ignores case.
        (cray / "cc").symlink_to(HERE / "stand-ins/cray/CC")
        (cray / "include").symlink_to("/usr/include/hdf5/serial")
        (cray / "lib").symlink_to("/usr/lib/x86_64-linux-gnu/hdf5/serial")
        self.put_on_path(f"{HERE}/stand-ins/cray:{cray}")
        # Without a version, CMake takes the wrappers for old ones that link statically.
        self.environment.update(HDF5_DIR=str(cray), CRAYPE_VERSION="2.7.35")

    def preset(self, name, *options):
        """Configures it, and returns the compile line of each file."""
        self.build = self.configure(SOURCE, "--preset", name, *self.common_options, *options)
        return self.compile_lines(self.build)

    def refusal(self, *options, source=SOURCE):
        """The error of a configure step that must fail, on one line."""
        said = self.command("cmake", "-S", source, "-B", "build", *self.common_options, *options, check=False)
        self.assertIn("CMake Error", said)
        return " ".join(said[said.index("CMake Error"):].split())

    def compile_like(self, line, source, output, *options):
        """Compiles `source` with the flags of a compile line."""
        words = shlex.split(line)
        self.command(*words[:words.index("-o")], "-Wno-error", *options, "-c", source, "-o", output)
        return self.folder / output
