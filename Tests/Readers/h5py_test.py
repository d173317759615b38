"""h5py reads checkpoints as Docs/checkpoints.md describes them, and HDF5 plots."""

import re
import shutil
import tempfile
import unittest
import zlib
from pathlib import Path

from skipping import optional_imports

with optional_imports():
    import h5py

import numpy as np
from numpy.testing import assert_array_equal

import sample_run
from programs import SOURCE, rank_counts, run
from sample import HDF5_SAMPLES, write_samples

# The first and last cell of each level, along x and y.
REGIONS = [((-4, 0), (11, 15)), ((0, 8), (15, 23)), ((8, 24), (23, 39))]


def manuals_reader():
    """The function that the manual offers, so that the manual is what is tested."""
    names = {}
    exec(re.search(r"```python\n(.*?)```", (SOURCE / "Docs/checkpoints.md").read_text(), re.DOTALL)[1], names)
    return names["blocks"]


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Checkpoints(InFolder):
    def check_field(self, path, name, level, dtype, nodal):
        (i0, j0), (i1, j1) = REGIONS[level]
        seen = set()
        for lo, component, values in manuals_reader()(path, name, level):
            self.assertEqual(values.dtype, dtype)
            _, j, i = np.indices(values.shape) + np.reshape(lo[::-1], (3, 1, 1, 1))
            assert_array_equal(values, sample_run.value(name, level, component, i, j).astype(dtype))
            seen |= {(component, *point) for point in zip(i.ravel(), j.ravel())}
        self.assertEqual(seen, {(component, i, j) for component in range(2 if name == "state" else 1)
                                for i in range(i0, i1 + 1 + nodal[0]) for j in range(j0, j1 + 1 + nodal[1])})

    def check(self, path):
        for level in range(3):
            self.check_field(path, "state", level, np.float64, (0, 0))
            self.check_field(path, "flux", level, np.float32, (1, 0))
            self.check_field(path, "corner", level, np.float64, (1, 1))
            self.check_field(path, "label", level, np.int32, (0, 0))
        rows = []
        for name in path.glob("data_*.h5"):
            with h5py.File(name) as data:
                rows.append(data["species_dust/present"][:])
        dust = np.sort(np.concatenate(rows), order="id")
        assert_array_equal(dust["id"], sample_run.IDENTIFIERS)
        for name, expected in sample_run.columns(2).items():
            assert_array_equal(dust[name], expected)
        with h5py.File(path / "index.h5") as index:
            self.assertEqual(index.attrs["format_version"], 1)
            self.assertIn(b"Ashlar", index.attrs["build"])
            self.assertEqual([index["level_2"].attrs[key] for key in ("time", "old_time", "steps")], [0.5, 0.25, 1])
            values = index["values"].attrs
            self.assertEqual([values[key] for key in ("count", "seed", "total", "note")],
                             [-3, 2**60, 0.1, b"two\nlines"])
            assert_array_equal(values["history"], [1, 0.5, 1e-300])

    def test_a_restart_on_other_ranks_and_boxes_has_the_same_bits(self):
        first = self.folder / "first"
        run("write_run", f"checkpoint={first}", "files=3", ranks=rank_counts(1, 4)[-1])
        self.check(first)
        for ranks in rank_counts(1, 3, 7, 4):
            with self.subTest(ranks=ranks):
                again = self.folder / f"on_{ranks}"
                run("write_run", f"restart={first}", f"checkpoint={again}", f"max_box={4 * (ranks == 4)}", "files=3",
                    ranks=ranks)
                self.assertEqual(len(list(again.iterdir())), 1 + min(ranks, 3))
                self.check(again)

    def test_the_stored_one(self):
        self.check(SOURCE / "Tests/Stored/version_1")

    def edited(self, change):
        """A copy of the stored checkpoint whose index has been changed, and has the right checksum."""
        path = Path(tempfile.mkdtemp(dir=self.folder), "chk000001")
        shutil.copytree(SOURCE / "Tests/Stored/version_1", path)
        with h5py.File(path / "index.h5", "r+") as index:
            change(index)
        image = (path / "index.h5").read_bytes()
        seal = re.sub(rb"is [0-9a-f]{8}", b"is %08x" % zlib.crc32(image[512:]), image[:512])
        (path / "index.h5").write_bytes(seal + image[512:])
        return path

    def test_a_newer_format_is_refused_and_not_passed_over(self):
        path = self.edited(lambda index: index.attrs.modify("format_version", 3))
        for result in (run("heat", "mesh.cells=8", "restart=latest", f"output.dir={path.parent}", check=False),
                       run("ashlar", "info", path, check=False)):
            self.assertNotEqual(result.returncode, 0)
            self.assertRegex(result.stderr, "chk000001.*format version 3.*later release")
            self.assertNotIn("passing over", result.stderr)
        self.assertEqual(run("ashlar", "verify", path, check=False).returncode, 2)

    def test_claims_are_checked_against_the_files(self):
        def claim(table, member, value):
            def change(index):
                rows = index[table][:]
                rows[member][0] = value
                index[table][:] = rows
            return change

        for change, cause in [(claim("species_dust/present", "count", 2**50), "do not agree"),
                              (claim("species_dust/present", "offset", 2**50), "claims more"),
                              (claim("field_state/level_1", "count", 2**50), "does not fit its block"),
                              (claim("field_state/level_1", "offset", 2**62), "claims more"),
                              (claim("field_state/level_1", "file", 99), "claims more"),
                              (claim("level_1/blocks", "hi_i", 2**31 - 1), "not within its cells")]:
            path = self.edited(change)
            self.assertIn(cause, run("ashlar", "verify", path, check=False).stderr)
            self.assertIn(cause, run("write_run", f"restart={path}", check=False).stderr)


class Plots(InFolder):
    def check(self, sample, plot):
        names = [plot.attrs[f"component_{n}"].decode() for n in range(plot.attrs["num_components"])]
        self.assertEqual(plot.attrs["num_levels"], len(sample.ratios) + 1)
        for level in range(plot.attrs["num_levels"]):
            group = plot[f"level_{level}"]
            data = group["data:datatype=0"]
            self.assertEqual(data.dtype, np.float32 if sample.single else np.float64)
            self.assertEqual(data.compression, "gzip" if sample.compression else None)
            offsets = group["data:offsets=0"][:]
            for box, start, end in zip(group["boxes"][:], offsets, offsets[1:]):
                lo, hi = np.reshape(box.tolist(), (2, -1))
                cells = np.column_stack(np.unravel_index(np.arange(np.prod(hi - lo + 1)), hi - lo + 1, order="F"))
                expected = sample.values(level, (lo + cells + 0.5) * group.attrs["dx"])
                assert_array_equal(data[start:end], np.concatenate([expected[name] for name in names]))

    def test_every_box_has_its_values(self):
        for ranks in rank_counts(1, 3):
            for sample, path in write_samples(self.folder, ranks, HDF5_SAMPLES).items():
                with self.subTest(sample.name, ranks=ranks), h5py.File(path) as plot:
                    self.check(sample, plot)

    def test_ashlar_reads_another_writers_origin_and_ghosts(self):
        def record(values, names, dtype):
            return np.array(tuple(values), [(name, dtype) for name in names])

        path = self.folder / "other.hdf5"
        corners = ("lo_i", "lo_j", "hi_i", "hi_j")
        with h5py.File(path, "w") as plot:
            plot.attrs.update(num_levels=1, num_components=1, component_0=np.array(b"=1,2", "S12"),
                              prob_lo=record((10, 20), "xy", float))
            plot.create_group("Chombo_global").attrs["SpaceDim"] = 2
            level = plot.create_group("level_0")
            level.attrs.update(time=3.0, vec_dx=record((0.5, 2), "xy", float),
                               prob_domain=record((0, 0, 2, 1), corners, np.int32))
            level.create_group("data_attributes").attrs["outputGhost"] = record((1, 1), ("intvecti", "intvectj"), int)
            level["boxes"] = record((0, 0, 2, 1), corners, np.int32).reshape(1)
            level["data:datatype=0"] = np.arange(20.0)
        run("ashlar", "slice", path, self.folder / "line.csv", "through=11 23")
        self.assertEqual((self.folder / "line.csv").read_text(),
                         "x,level,_1_2\n10.25,0,11\n10.75,0,12\n11.25,0,13\n")

        with h5py.File(path, "r+") as plot:
            del plot["level_0/data:datatype=0"]
            plot["level_0"].create_dataset("data:datatype=0", (2**40,), float, chunks=(1024,))
        self.assertRegex(run("ashlar", "info", path, check=False).stderr, "claims 8796093022208 bytes")


if __name__ == "__main__":
    unittest.main()
