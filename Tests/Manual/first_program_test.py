"""The program of Docs/getting-started.md does what that page says."""

import os
import re
import tempfile
import unittest
from pathlib import Path

from programs import rank_counts, run, summary_of

SAMPLES = Path(os.environ["ASHLAR_SAMPLES"])
INPUTS = SAMPLES / "inputs"


def steady_lines(text):
    """Without the progress and the log, and without what depends on the machine or the build."""
    text = re.sub(r"each with .*| in [^,]*, at .*", "", text)
    return [line for line in text.splitlines() if not re.match(r"step |\d{4}-", line)]


class FirstProgram(unittest.TestCase):
    def test_it_prints_and_writes_what_the_page_shows(self):
        with tempfile.TemporaryDirectory() as folder:
            printed = run("manual_drift", INPUTS, cwd=folder).stdout
            written = {path.name for path in Path(folder, "output").iterdir()}
        self.assertEqual(steady_lines(printed), steady_lines((SAMPLES / "printed.txt").read_text()))
        self.assertLessEqual({"plt000000", "slice000000.png", "settings.inputs", "summary.json"}, written)

    def test_its_help_lists_its_own_key(self):
        self.assertIn("wind.speed", run("manual_drift", "--help").stdout)

    def test_the_square_keeps_its_area_and_its_digest_on_any_ranks(self):
        summaries = [summary_of("manual_drift", INPUTS, "time.max_steps=8", ranks=n) for n in rank_counts(1, 2)]
        for summary in summaries:
            self.assertAlmostEqual(summary["total"], 0.25**2, places=14)
            self.assertEqual(summary["digest"], summaries[0]["digest"])


if __name__ == "__main__":
    unittest.main()
