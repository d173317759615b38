import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "Tools" / "run_clang_tidy.py"
CONFIG = "{Checks: '-*,modernize-use-nullptr', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}"
HEADER = """\
typedef int Number;
inline int* excused = 0;  // NOLINT
#if LEVEL > 1
inline int* hidden = 0;
#endif
"""


class RecordOfPassesTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        first = self.check()
        self.assertEqual(first.returncode, 0, first.stdout + first.stderr)

    def check(self, clone="first", header=HEADER, config=CONFIG, level=1, compiled="a.cpp", neighbour=None):
        root = self.folder / clone
        database = [{"directory": str(root), "file": compiled, "command": f"g++ -I{root} -DLEVEL={level} a.cpp"}]
        if neighbour:
            database.append({**database[0], "file": "b.cpp"})
        files = {"a.cpp": '#include "a.hpp"\nint twice;\n', "b.cpp": neighbour or "",
                 "a.hpp": header, ".clang-tidy": config,
                 "build/cpu/Unity/unity.cxx": '#include "../../../a.cpp"\n',
                 "build/cpu/compile_commands.json": json.dumps(database), "build/hip/compile_commands.json": "[]"}
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        (root / "Tools").mkdir(exist_ok=True)
        return subprocess.run([sys.executable, shutil.copy(SCRIPT, root / "Tools")], capture_output=True, text=True,
                              env={**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")})

    def assert_fails_each_time(self, message, **changes):
        for _ in range(2):
            result = self.check(**changes)
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stdout + result.stderr)

    def test_another_clone_finds_the_pass(self):
        [record] = (self.folder / "cache/ashlar/clang-tidy").iterdir()
        os.utime(record, (0, 0))
        self.assertEqual(self.check(clone="second").returncode, 0)
        self.assertEqual([path.stat().st_mtime for path in record.parent.iterdir()], [0])

    def test_sees_a_comment_change_in_a_header(self):
        self.assert_fails_each_time("use nullptr", header=HEADER.replace("// NOLINT", ""))

    def test_sees_a_new_option(self):
        self.assert_fails_each_time("use nullptr", level=2)

    def test_checks_the_sources_of_a_unity_file(self):
        self.assert_fails_each_time("use nullptr", level=2, compiled="build/cpu/Unity/unity.cxx")

    def test_names_the_file_at_fault_among_several(self):
        self.assert_fails_each_time("b.cpp:2:", level=0, neighbour='#include "a.hpp"\nint* bad = 0;\n')

    def test_passes_files_that_clash_when_joined(self):
        result = self.check(level=0, neighbour="int twice;\n")
        self.assertEqual(result.returncode, 0)
        self.assertIn("singly", result.stdout)

    def test_checks_sound_files_only_together(self):
        self.assertEqual(self.check(level=0, neighbour="int once;\n").stdout, "2 of 2 files pass clang-tidy\n")

    def test_sees_a_new_check(self):
        self.assert_fails_each_time("instead of 'typedef'", config=CONFIG.replace("nullptr", "using"))

    def test_names_a_missing_header(self):
        self.assert_fails_each_time("'gone.hpp' file not found", header='#include "gone.hpp"\n')


if __name__ == "__main__":
    unittest.main()
