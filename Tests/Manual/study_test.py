"""The files and commands of Docs/daily.md do what the page says."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import BIN

SAMPLES = Path(os.environ["ASHLAR_SAMPLES"])


class Study(unittest.TestCase):
    def follow(self, script):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for inputs in ("layer", "movie"):
            shutil.copy(SAMPLES / inputs, self.folder)
        return subprocess.run(["sh", "-e", SAMPLES / script], cwd=self.folder, stdout=subprocess.PIPE, text=True,
                              env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}, check=True).stdout

    def test_the_movie(self):
        self.assertIn("level 2:", self.follow("movie.sh"))
        frames = list(self.folder.glob("frames/density_*.png"))
        self.assertEqual((len(frames), len(list(self.folder.glob("lines/*.csv")))), (21, 21))
        self.assertEqual(len({frame.read_bytes()[16:24] for frame in frames}), 1, "width and height")
        columns = (self.folder / "rolls/history.csv").read_text().partition("\n")[0].split(",")
        self.assertLessEqual({"stirring", "density_at_middle", "speed_at_middle"}, set(columns))

    def test_the_order(self):
        printed, shown = self.follow("study.sh").splitlines()[-3:], (SAMPLES / "order.txt").read_text().splitlines()
        number = r"(?<== )\S+"
        for found, expected in zip(printed, shown, strict=True):
            self.assertEqual(re.sub(number, "", found), re.sub(number, "", expected))
            for one, other in zip(re.findall(number, found), re.findall(number, expected)):
                self.assertAlmostEqual(float(one) / float(other), 1, delta=1e-3)


if __name__ == "__main__":
    unittest.main()
