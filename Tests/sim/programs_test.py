"""A whole program, as its user meets it: help, refusals, progress and the files that it leaves."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE, rank_counts, run


class Program(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def vortex(self, text, *arguments, **how):
        (self.folder / "inputs").write_bytes(text.encode())
        return run("vortex", "inputs", *arguments, cwd=self.folder, **how)

    def summary(self, folder="output"):
        return json.loads((self.folder / folder / "summary.json").read_text())

    def expect_refusal(self, text, *parts, ranks=1):
        with self.subTest(text=text, ranks=ranks):
            result = self.vortex(text, ranks=ranks, check=False)
            self.assertNotEqual(result.returncode, 0)
            self.assertNotIn("step", result.stdout)
            self.assertEqual(result.stderr.count("vortex: error"), 1, result.stderr)
            for part in parts:
                self.assertIn(part, result.stderr)
            self.assertFalse((self.folder / "output").exists())

    def test_bad_settings_are_refused_with_file_line_and_key(self):
        (self.folder / "file").touch()
        for line, *parts in [
            ("time.sotp = 1", "did you mean time.stop"),
            ("mesh.cells = 8 8", "lines 1 and 2"),
            ("amr.tile = 3000000000", "3000000000"),
            ("time.max_steps = 10 000", "10 000"),
            ("time.cfl = 0,5", "0.5"),
            ("time.cfl = nan", "nan"),
            ("time.stop = -1", "time.start"),
            ("mesh.hi = 1 1 1", "2"),
            ("amr.ratio = 3", "1, 2 or 4"),
            ("amr.tile = 5", "multiple of the ratio"),
            ("amr.max_level = 30", "fewer levels"),
            ("amr.fixed.1 = 0 0 1", "low corner"),
            ("amr.fixed.1 = 4 4 12 12", "not cell indices"),
            ("amr.fixed.5 = 0 0 1 1", "raise amr.max_level"),
            ("amr.fixed.20 = 0 0 1 1\namr.max_level = 20", "level 20 alone need 4 PiB"),
            ("output.image_field = psi", "choose from phi"),
            ("output.dir = file/output", "file/output"),
            ("output.dir = $ASHLAR_UNSET/output", "ASHLAR_UNSET is not set"),
            ("restart = ${ASHLAR_UNSET}/chk000001", "ASHLAR_UNSET is not set"),
        ]:
            self.expect_refusal(f"mesh.cells = 16 16\n{line}\n", f"inputs:2: {line.split()[0]}", *parts)

    def test_a_refusal_is_said_once_and_ends_all_ranks(self):
        (self.folder / "file").touch()
        for ranks in rank_counts(1, 3):
            self.expect_refusal("mesh.cells = 16 16\ntime.sotp = 1", "time.stop", ranks=ranks)
            self.expect_refusal("mesh.cells = 16 16\noutput.dir = file/output", "output.dir", ranks=ranks)
            self.expect_refusal("mesh.cells = 100000 100000 100000", "mesh.cells", "need 14.2 PiB", ranks=ranks)

    def test_a_file_from_another_system_gives_the_same_run(self):
        self.vortex("mesh.cells = 16 16\ntime.stop = 0.1\ntime.cfl = 0.5\namr.subcycle = 1\n")
        self.vortex('\ufeffmesh.cells\t=\u00a016 1.6e1\r\ntime.stop = 1.d-1\r\ntime.cfl = .5\r\n'
                    'amr.subcycle = .TRUE.\r\noutput.dir = "my run"')
        self.assertEqual(self.summary("my run")["digest"], self.summary()["digest"])

    def test_saved_settings_repeat_the_run_and_earlier_output_is_kept(self):
        self.vortex("mesh.cells = 16 16\ntime.stop = 0.1", "time.cfl=0.7", "output.plot_every=100")
        first = self.summary()
        run("vortex", "output/settings.inputs", cwd=self.folder)
        self.assertEqual(self.summary()["digest"], first["digest"])
        self.assertEqual(self.summary("output/earlier-1"), first)
        self.assertTrue((self.folder / "output/earlier-1/plt000000/Header").exists())

    def test_paths_are_expanded_and_an_empty_folder_means_no_output(self):
        text = "mesh.cells = 16 16\ntime.max_steps = 1\noutput.plot_every = 1\noutput.dir = ~/$RUN\n"
        self.assertIn("writes no files", self.vortex(text, "output.dir=").stdout)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["inputs"])
        self.vortex(text, environment={"HOME": str(self.folder), "RUN": "first"})
        self.assertEqual(self.summary("first")["steps"], 1)

    def test_progress_is_plain_lines_and_the_profile_names_kernels(self):
        said = self.vortex("mesh.cells = 16 16\ntime.max_steps = 4\noutput.profile = 1").stdout
        self.assertRegex(said, r" step 2 .* cells/s +50% .* left ")
        self.assertNotIn("\033", said)
        self.assertRegex(said, r"\nadvect +kernel +28 ")

    def test_the_manual_lists_the_keys_that_help_does(self):
        keys = re.compile(r"\b(?:(?:mesh|amr|time|output|checkpoint|debug)\.[a-z_]+|restart)\b")
        in_help = {key for line in run("heat", "--help").stdout.splitlines() for key in keys.findall(line)[:1]}
        table = (SOURCE / "Docs/inputs.md").read_text().split("## Standard keys")[1].split("\n## ")[0]
        in_manual = {key for row in re.findall(r"^\|(.*?)\|", table, re.MULTILINE) for key in keys.findall(row)}
        self.assertIn("time.stop", in_help)
        self.assertEqual(in_manual, in_help)


if __name__ == "__main__":
    unittest.main()
