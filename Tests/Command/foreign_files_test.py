"""Plotfiles in each form that AMReX reads, and other codes' checkpoints. The tests write these files themselves."""

import importlib.util
import itertools
import struct
import unittest

from inspection_test import InFolder, ashlar
from programs import HAS_HDF5, run

DOUBLE = "(8, (64 11 52 0 1 12 0 1023))"
FLOAT = "(8, (32 8 23 0 1 9 0 127))"
# Boxes as first and last cell. The domain has 8 by 4 cells on level 0, and twice as many each way on level 1.
BOXES = [[((0, 0), (3, 3)), ((4, 0), (7, 3))], [((4, 2), (11, 5))]]


def value(level, component, i, j):
    """Whole numbers that span 0 or 255 in the usual boxes, so that even 8 bits hold them exactly."""
    return 1000 * level + 500 * component + 85 * ((i + 2 * j) % 4)


def box_text(box):
    return "(({},{}) ({},{}) (0,0))".format(*box[0], *box[1])


def points(box):
    return [(i, j) for j in range(box[0][1], box[1][1] + 1) for i in range(box[0][0], box[1][0] + 1)]


def binary(order):
    """`order` numbers the bytes from the most significant. Returns a format: its heading, and how it writes values."""
    def encode(box, components):
        words = [struct.pack(">d" if len(order) == 8 else ">f", number) for number in itertools.chain(*components)]
        return bytes(word[place - 1] for word in words for place in order)

    return f"FAB ({DOUBLE if len(order) == 8 else FLOAT},({len(order)}, ({' '.join(map(str, order))})))", encode


def as_text(box, components):
    rows = zip(points(box), *components)
    return "".join(f"({i},{j})  {'  '.join(map(str, row))}\n" for (i, j), *row in rows).encode()


def as_bytes(box, components):
    return b"".join(f"{min(values)}  {max(values)}\n{len(values)}\n".encode() + bytes(v - min(values) for v in values)
                    for values in components)


NATIVE = binary([8, 7, 6, 5, 4, 3, 2, 1])


class Plotfiles(InFolder):
    def write(self, formats=(NATIVE,), boxes=BOXES, names=("a", "b"), stored=2, grow=0, headings=True, edits=()):
        """`formats` take turns. Each record has `stored` components, and `grow` more cells above its box."""
        path = self.folder / f"plt{len(list(self.folder.iterdir()))}"
        formats = itertools.cycle(formats)
        texts = {"Header": ["HyperCLaw-V1.1", len(names), *names, "2\n1.5\n1\n0 0\n2 1\n2",
                            "((0,0) (7,3) (0,0)) ((0,0) (15,7) (0,0))\n11 22\n0.25 0.25\n0.125 0.125\n0\n0"]}
        for level, of_level in enumerate(boxes):
            texts["Header"] += [f"{level} {len(of_level)} 1.5\n11", *["0 1\n0 1"] * len(of_level),
                                f"Level_{level}/Cell"]
            lines = [1 if headings else 2, 1, stored, 0, f"({len(of_level)} 0", *map(box_text, of_level), ")",
                     len(of_level)]
            data = b""
            for (lo, hi), (heading, encode) in zip(of_level, formats):
                lines.append(f"FabOnDisk: data/Cell_D {len(data)}")
                box = (lo, (hi[0] + grow, hi[1] + grow))
                data += f"{heading}{box_text(box)} {stored}\n".encode() if headings else b""
                data += encode(box, [[value(level, n, i, j) for i, j in points(box)] for n in range(stored)])
            (path / f"Level_{level}/data").mkdir(parents=True)
            if names:
                texts[f"Level_{level}/Cell_H"] = lines + ([] if headings else [heading.removeprefix("FAB ")])
                (path / f"Level_{level}/data/Cell_D").write_bytes(data)
        for name, lines in texts.items():
            text = "".join(f"{line}\n" for line in lines)
            for old, new in edits:
                text = text.replace(old, new)
            (path / name).write_text(text)
        return path

    def expect_values(self, path, fine=range(4, 12)):
        cells = [(1, i, 3) if i in fine else (0, i // 2, 1) for i in range(16) if i in fine or i % 2 == 0]
        self.assertEqual(self.line(path, "through=1 0.45")[1],
                         [[(i + 0.5) / (4 << level), level, value(level, 0, i, j), value(level, 1, i, j)]
                          for level, i, j in cells])
        ashlar("verify", path)

    def test_numbers_in_any_format(self):
        ieee32 = binary([1, 2, 3, 4])
        for formats in [[NATIVE], [ieee32], [binary([1, 2, 3, 4, 5, 6, 7, 8])], [binary([2, 1, 4, 3, 6, 5, 8, 7])],
                        [ieee32, NATIVE], [("FAB: 0 0 Linux\n", as_text)], [("FAB: 4 0 Linux\n", as_bytes)],
                        [("FAB: 1 0 Linux\n", ieee32[1])]]:
            with self.subTest(formats[0][0]):
                self.expect_values(self.write(formats))
        self.expect_values(self.write([ieee32], headings=False))

    def test_headers_as_other_programs_write_them(self):
        for edit in [("\n11 22\n", "\n-9999999 -9999999\n"), ("HyperCLaw-V1.1", "CartGrid-V2.0"),
                     ("\n2 1\n2\n", "\n+2.0E+000 +1\n2 2 2\n"), (" (0,0))", ")"), (",0) (", " , 0, 0)  ("),
                     ("1 1 1.5", "0 1 1.5"), ("((0,0) (7,3) (0,0)) ((", "((0,0) (8,4) (1,1)) ((")]:
            with self.subTest(edit):
                self.expect_values(self.write(edits=[edit]))

    def test_names_that_are_blank_or_repeated(self):
        self.assertEqual(self.line(self.write(names=("", " x velocity ")))[0][2:], ["component_0", "x_velocity"])
        self.assertEqual(self.line(self.write(names=("a", "a")))[0][2:], ["a", "a_1"])

    def test_records_that_hold_more_than_the_header_lists(self):
        self.expect_values(self.write(stored=3, grow=1))

    def test_boxes_that_overlap_or_leave_the_domain(self):
        path = self.write(boxes=[[((-2, -1), (4, 3)), ((2, 0), (8, 4)), ((20, 0), (21, 1))], BOXES[1] * 2])
        self.expect_values(path)
        ashlar("compare", path, self.write())

    def test_a_level_with_no_boxes_and_a_file_with_no_fields(self):
        self.expect_values(self.write(boxes=[BOXES[0], []]), fine=[])
        path = self.write(names=())
        self.assertIn("plotfile of step 11, at t = 1.5", ashlar("info", path))
        ashlar("verify", path)
        ashlar("compare", path, path)

    def test_damage_is_still_named(self):
        for path, cause in [(self.write(edits=[("(3,3) (0,0))", "(4,3) (0,0))")]), "Level_0/Cell_H claims"),
                            (self.write([binary([1, 1, 3, 4])]), "names each byte once"),
                            (self.write([("FAB: 0 0 Linux\n", as_bytes)]), "a point's index"),
                            (self.write([("FAB: 2 0 Cray\n", as_text)]), "a known kind of record")]:
            self.assertIn(cause, ashlar("verify", path, status=1))

    def test_a_checkpoint_of_amrex_is_called_one(self):
        path = self.write(edits=[("HyperCLaw-V1.1", "CheckPointVersion_1.0")])
        self.assertIn("is a checkpoint of an AMReX program", ashlar("info", path, status=2))


@unittest.skipUnless(HAS_HDF5 and importlib.util.find_spec("h5py"), "needs HDF5 and h5py")
class Chombo(InFolder):
    def test_a_checkpoint_is_called_one(self):
        path = self.folder / "chk.2d.h5"
        run("write_run", f"plot={path}")
        h5py = importlib.import_module("h5py")
        with h5py.File(path, "r+") as file:
            del file["ashlar"]
            file.attrs["regrid_interval_0"] = 2
        self.assertIn("Chombo checkpoint of step", ashlar("info", path))
        with h5py.File(path, "r+") as file:
            del file.attrs["regrid_interval_0"]
            file.move("level_0/data:datatype=0", "level_0/velocity:datatype=0")
        self.assertIn("it is a Chombo checkpoint, not a plot", ashlar("verify", path, status=2))


if __name__ == "__main__":
    unittest.main()
