"""The tutorial `shallow`, whose kernels are Fortran's own, against exact solutions and against itself."""

import csv
import math
import re
import tempfile
import unittest
from pathlib import Path

from programs import HAS_HDF5, ON_NVIDIA, SOURCE, rank_counts, results, run

INPUTS = [SOURCE / "Tutorials/Shallow/inputs", "output.image_every=0"]
SMALL = [*INPUTS, "mesh.cells=16 16", "amr.tile=4", "time.stop=12"]
BAY = (SOURCE / "Tutorials/Shallow/bay.asc").read_text()


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def finish(self, *arguments, name="run", **how):
        run("shallow", *arguments, f"output.dir={self.folder / name}", **how)
        return results(self.folder / name)

    def column(self, name, folder="run"):
        with (self.folder / folder / "history.csv").open() as file:
            return [(float(row["time"]), float(row[name])) for row in csv.DictReader(file)]

    def bed(self, text):
        path = self.folder / "bed.asc"
        path.write_bytes(text.encode())
        return f"shallow.bed={path}"


class Answers(InFolder):
    def test_a_dam_break_converges_to_ritters_solution(self):
        errors = []
        for cells in (32, 64, 128):
            summary = self.finish(*INPUTS, "shallow.problem=dam", f"mesh.cells={cells} 8", "shallow.steepness=0.002",
                                  "gauge.harbour=60 50", name=str(cells))
            self.assertLess(summary["volume_drift"], 1e-14)
            errors.append(summary["l1_error"])
        self.assertLess(errors[1], 2e-3)
        self.assertGreater(min(errors[0] / errors[1], errors[1] / errors[2]), 1.7)
        self.assertAlmostEqual(self.column("harbour", "128")[-1][1], (2 - 10 / 6 / math.sqrt(9.81))**2 / 9, delta=2e-3)

    def test_a_lake_stays_at_rest_with_its_shore_across_the_edges_of_levels(self):
        # The refined disc is on the shore, which runs from one wall to the other.
        for n, extra in enumerate([[], ["amr.ratio=4", "amr.max_level=1"], ["amr.fixed.1=0 0 100 75"]]):
            summary = self.finish(*INPUTS, "shallow.problem=lake", "mesh.cells=32 32", "amr.tile=4", "time.stop=3",
                                  *extra, name=str(n))
            self.assertLess(max(summary["max_momentum"], summary["l1_error"], summary["volume_drift"]), 1e-12)
            self.assertLess(0, summary["cells"][1])
            self.assertLess(summary["cells"][1], 64 * 64)

    def test_a_smooth_wave_is_of_second_order_across_a_levels_edge(self):
        slope = "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 100\n-3 -2\n-2.5 -1.5\n"
        places = [f"{x} {y}" for x in range(40, 60, 2) for y in range(44, 66, 4)]
        gauges = ["shallow.gauges=harbour island " + " ".join(f"g{n}" for n in range(len(places))),
                  *(f"gauge.g{n}={place}" for n, place in enumerate(places))]
        rises = []
        for cells in (32, 64, 128):
            self.finish(*INPUTS, *gauges, self.bed(slope), f"mesh.cells={cells} {cells}", "amr.max_level=1",
                        "amr.tile=4", "amr.fixed.1=0 25 37.5 75", "time.stop=3", "shallow.hump=0.05",
                        "output.history_every=1000", name=str(cells))
            rises.append([self.column(f"g{n}", str(cells))[-1][1] for n in range(len(places))])
        coarse, fine = (math.dist(rises[n], rises[n + 1]) for n in range(2))
        self.assertGreater(math.log2(coarse / fine), 1.7)

    def test_a_wave_wets_the_beach_and_leaves_it_dry_again(self):
        summary = self.finish(*INPUTS, "mesh.cells=32 32", "amr.max_level=1", "time.stop=30", "gauge.island=88.5 62")
        depths = [rise for _, rise in self.column("island")]
        peak = depths.index(max(depths))
        self.assertEqual(depths[0], 0)
        self.assertGreater(depths[peak], 0.02)
        self.assertLess(min(depths[peak:]), 1e-3)
        self.assertLess(summary["volume_drift"], 1e-14)


class SameBits(InFolder):
    def test_on_any_ranks_threads_and_boxes_and_by_host_routines(self):
        expected = self.finish(*SMALL, threads=1)
        on_host = self.finish(*SMALL, "shallow.kernels=host", name="host", threads=2)
        if ON_NVIDIA:  # its driver fuses the multiplications and additions of a target region
            self.assertEqual(on_host["cell_updates"], expected["cell_updates"])
            self.assertAlmostEqual(on_host["max_momentum"], expected["max_momentum"], delta=1e-13)
        else:
            self.assertEqual(on_host, expected)
        for ranks in rank_counts(1, 3):
            summary = self.finish(*SMALL, "mesh.max_box=8", name=str(ranks), ranks=ranks, threads=2)
            self.assertEqual(summary["digest"], expected["digest"])
            self.assertEqual(self.column("harbour", str(ranks)), self.column("harbour"))

    @unittest.skipUnless(HAS_HDF5, "no checkpoints")
    def test_across_a_restart(self):
        expected = self.finish(*SMALL, name="whole")
        self.finish(*SMALL, "time.max_steps=21", "checkpoint.every=21")
        summary = self.finish(*SMALL, "restart=latest", ranks=rank_counts(1, 2)[-1])
        for key in ("digest", "volume_drift", "max_momentum"):
            self.assertEqual(summary[key], expected[key])
        self.assertEqual(self.column("island"), self.column("island", "whole"))


class Beds(InFolder):
    def test_a_file_as_people_save_it_gives_the_same_run(self):
        short = [*SMALL, "time.max_steps=3"]
        expected = self.finish(*short)["digest"]
        for n, text in enumerate([
            "\ufeff" + BAY.replace("\n", "\r\n"), BAY.upper().replace(" ", "\t"), "\n" + BAY.replace("\n", " \n\n"),
            BAY.rstrip(), BAY.replace("NODATA_value -9999\n", ""), BAY.replace("llcorner 0", "llcenter 2"),
        ]):
            with self.subTest(n):
                self.assertEqual(self.finish(*short, self.bed(text), name=str(n))["digest"], expected)

    def test_a_bad_one_is_refused_with_its_cause(self):
        for text, cause in [
            (BAY[:-40], "fewer than"), (BAY + "1\n", "more than"), (BAY.replace(".", ","), "decimals with a point"),
            (re.sub(r"-2\.\d+", "-9999", BAY, count=1), "NODATA_value"), (BAY.replace("nrows", "rows"), "'rows'"),
            (BAY.replace("cellsize 4", "cellsize 3"), "does not cover"), (BAY.replace("ncols 25\n", ""), "ncols"),
            (BAY.replace("cellsize 4", "cellsize 4,5"), "cellsize needs one number"), ("", "no heights"),
        ]:
            with self.subTest(cause):
                result = run("shallow", *SMALL, self.bed(text), f"output.dir={self.folder / 'run'}", check=False)
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, "shallow.bed: .*bed.asc.*" + cause)

    def test_a_gauge_needs_a_place_and_a_name_that_fits(self):
        for name, cause in [("pier", "set gauge.pier"), ("p" * 33, "longer than 32")]:
            result = run("shallow", *SMALL, f"shallow.gauges={name}", f"output.dir={self.folder}", check=False)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
