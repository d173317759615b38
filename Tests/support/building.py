"""For tests that configure and build in a folder of their own, outside the checkout."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
DEBIAN_BITCODE = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
DEBIAN_HIP = f"--rocm-path=/usr --rocm-device-lib-path={DEBIAN_BITCODE} -Wno-unused-command-line-argument"


class Workshop(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        # With paths made relative, the compiler cache serves one such folder from another.
        self.environment = {**os.environ, "CCACHE_BASEDIR": scratch.name, "CCACHE_NOHASHDIR": "1",
                            "CMAKE_CXX_COMPILER_LAUNCHER": "ccache", "CMAKE_CUDA_COMPILER_LAUNCHER": "ccache",
                            "PATH": os.environ["PATH"] + ":/usr/local/cuda/bin"}

    def command(self, *words, check=True, **environment):
        """All that it printed."""
        result = subprocess.run(list(map(str, words)), cwd=self.folder, env={**self.environment, **environment},
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if check and result.returncode != 0:
            self.fail(f"{words} ended with status {result.returncode}:\n{result.stdout[-5000:]}")
        return result.stdout

    def configure(self, source, *options, cmake="cmake", into="build"):
        self.configure_log = self.command(cmake, "-S", source, "-B", into, "-G", "Ninja",
                                          "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
        return self.folder / into

    @staticmethod
    def compile_lines(build):
        """By the name of the source. Those in a unity file have its line."""
        lines = {}
        for entry in json.loads((build / "compile_commands.json").read_text()):
            file = Path(entry["file"])
            sources = re.findall(r'#include "(.+)"', file.read_text()) if file.parent.name == "Unity" else [file]
            lines.update({Path(source).name: entry["command"] for source in sources})
        return lines
