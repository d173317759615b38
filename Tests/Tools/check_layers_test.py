import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK_LAYERS = Path(__file__).resolve().parents[2] / "Tools" / "check_layers.py"


def check(files):
    """Checks a library in which each of `files` includes one header, which other text may follow."""
    with tempfile.TemporaryDirectory() as root:
        for name, header in {"ashlar.hpp": "<vector>", **files}.items():
            path = Path(root, "ashlar", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"// #include <mpi.h>\n#  include {header}\n")
        return subprocess.run([sys.executable, CHECK_LAYERS, root], capture_output=True, text=True)


class CheckLayersTest(unittest.TestCase):
    def assert_refused(self, files, message):
        result = check(files)
        self.assertEqual(result.returncode, 1)
        self.assertIn(message, result.stdout)

    def test_accepts_a_layered_library(self):
        result = check({
            "ashlar.hpp": '"ashlar/sim/a.hpp"',
            "sim/a.hpp": '"ashlar/particles/a.hpp"',
            "particles/a.hpp": '"ashlar/device/a.hpp"',
            "device/a.hpp": "<hip/hip_runtime.h>",
            "comm/a.cpp": "<mpi.h>",
            "base/a.cpp": '"ashlar/base/private.hpp"',
            "base/private.hpp": "<fmt/core.h>",
        })
        self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_refuses_later_layers_siblings_and_the_umbrella(self):
        for header in ("ashlar/io/a.hpp", "ashlar/particles/a.hpp", "ashlar/ashlar.hpp"):
            self.assert_refused({"multigrid/a.cpp": f"<{header}>"}, f"ashlar/multigrid/a.cpp:2: includes {header}")

    def test_keeps_the_solvers_out_of_the_other_libraries(self):
        for file, header in ("sim/a.cpp", "multigrid"), ("io/a.cpp", "linear"), ("particles/a.cpp", "fft"):
            self.assert_refused({file: f'"ashlar/{header}/a.hpp"'}, "only the solvers")

    def test_refuses_relative_includes(self):
        for header in ('"../sim/a.hpp"', "<ashlar/base/../sim/a.hpp>", '"a.hpp"'):
            self.assert_refused({"base/a.cpp": header}, "hides its layer")

    def test_refuses_a_file_outside_the_layers(self):
        self.assert_refused({"misc/a.cpp": "<vector>"}, "is in no layer")

    def test_confines_mpi_and_gpu_headers(self):
        self.assert_refused({"io/a.cpp": "<mpi.h>"}, "only comm/")
        for header in ("<cuda_runtime.h>", "<hip/hip_runtime.h>", "<nvtx3/nvToolsExt.h>", "<roctracer/roctx.h>"):
            self.assert_refused({"mesh/a.cpp": header}, "only device/")

    def test_keeps_public_and_internal_headers_apart(self):
        def defining(namespace, body="struct A {};"):
            return f"<vector>\nnamespace {namespace} {{\n{body}\n}}"

        self.assert_refused({"mesh/a.hpp": defining("detail::inline mesh")}, "is public, but defines")
        self.assert_refused({"mesh/layout/a.hpp": defining("ashlar")}, "is internal, but defines")
        self.assert_refused({"mesh/a.cpp": defining("ashlar::detail")}, "are in detail::inline mesh")
        self.assert_refused({"mesh/layout/a.hpp": defining("ashlar::detail::inline amr")}, "are in detail::inline mesh")
        result = check({"mesh/a.hpp": defining("detail::inline amr", "class B;"),
                        "mesh/layout/a.hpp": defining("ashlar::detail::inline mesh")})
        self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_traces_a_dependency_that_reaches_users(self):
        files = {"ashlar.hpp": '"ashlar/io/a.hpp"', "io/a.hpp": '"ashlar/comm/a.hpp"'}
        route = "ashlar/ashlar.hpp -> ashlar/io/a.hpp -> ashlar/comm/a.hpp"
        for header in ("<mpi.h>", "<fmt/core.h>", "<png.h>", "<hdf5.h>", "<rocprim/rocprim.hpp>", "<cub/cub.cuh>"):
            self.assert_refused({**files, "comm/a.hpp": header}, route)


if __name__ == "__main__":
    unittest.main()
