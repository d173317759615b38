"""Runs the Fortran tests, and sees how programs end that have no `stat` to fall back on."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import BIN, HAS_HDF5, rank_counts, run


def run_suite(program, **how):
    with tempfile.TemporaryDirectory() as folder:
        run(program, *([f"folder={folder}"] if HAS_HDF5 else []), **how)


class Interface(unittest.TestCase):
    def test_on_any_ranks(self):
        for ranks in rank_counts(1, 3):
            run_suite("fortran_test", ranks=ranks, threads=2)

    def test_kernels(self):
        for program in ("kernels_test_f", "kernels_openmp_test_f"):
            for ranks in rank_counts(1, 3) if (BIN / program).exists() else []:
                run(program, ranks=ranks, threads=2)

    def expect_end(self, program, *arguments, ranks, message):
        result = run(program, *arguments, ranks=ranks, threads=2, check=False)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, message)
        self.assertNotIn("after", result.stdout)
        return result

    def test_an_error_is_printed_once_and_stops_all_ranks(self):
        for ranks in rank_counts(1, 3):
            for fault, message in [("all", "argument 'field' was never created"), ("hook", "own complaint"),
                                   ("one_rank", "names the 2nd component")]:
                with self.subTest(fault, ranks=ranks):
                    result = self.expect_end("provoke_f", f"fault={fault}", ranks=ranks, message=message)
                    self.assertEqual(result.stderr.count("provoke_f: error"), 1)
                    if ranks == 1:
                        self.assertIn("before", result.stdout)
            self.expect_end("provoke_f", "fault=routine", ranks=ranks, message="names the 2nd array")
            self.expect_end("provoke_f", "fault=stop", ranks=ranks, message="own stop")

    def test_help_and_a_clean_end(self):
        for ranks in rank_counts(1, 3):
            self.assertEqual(run("provoke_f", "--help", ranks=ranks).stdout.count("what goes wrong"), 1)
            self.assertEqual(run("provoke_f", ranks=ranks).stdout.count("after 1.0"), ranks)

    @unittest.skipUnless((BIN / "callers_mpi_f").exists(), "no MPI for Fortran")
    def test_the_callers_communicator(self):
        run("callers_mpi_f", ranks=3)
        run("callers_mpi_f", "--help", ranks=3)
        self.expect_end("callers_mpi_f", "fail=1", ranks=3, message="names the 2nd component")


class Coverage(unittest.TestCase):
    def test_every_procedure_is_called(self):
        objects = Path(os.environ["ASHLAR_COUNTED_OBJECTS"])
        for counts in objects.rglob("*.gcda"):
            counts.unlink()
        run_suite("fortran_counted_test")
        run("kernels_counted_test")
        run("provoke_counted_f", "fault=hook", check=False)
        calls = {}
        for notes in objects.rglob("Src/Fortran/**/*.gcno"):
            report = subprocess.run(["gcov", "--json-format", "--stdout", notes], capture_output=True, check=True)
            for file in json.loads(report.stdout)["files"]:
                calls |= {function["name"]: function["execution_count"] for function in file["functions"]}
        self.assertGreater(len(calls), 150)
        # The compiler adds procedures of its own to each type.
        self.assertEqual([name for name, count in calls.items() if count == 0 and "_MOD___" not in name], [])


if __name__ == "__main__":
    unittest.main()
