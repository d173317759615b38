"""The benchmarks compute what they are defined to, on any layout. Nothing here is timed."""

import itertools
import json
import math
import unittest

from programs import rank_counts, run

N = 8
CELLS = list(itertools.product(range(N), repeat=3))


def noise(i, j, k):
    """splitmix64 of the cell's ordinal, wrapped into the domain."""
    mask = 2**64 - 1
    z = (i % N + N * (j % N + N * (k % N)) + 0x9E3779B97F4A7C15) & mask
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & mask
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & mask
    return ((z ^ z >> 31) >> 11) / 2**53


def heat_step(u):
    def neighbours(cell):
        for axis, step in itertools.product(range(3), (-1, 1)):
            yield u[tuple((n + step * (axis == other)) % N for other, n in enumerate(cell))]

    return {cell: u[cell] + 0.125 * (sum(neighbours(cell)) - 6 * u[cell]) for cell in CELLS}


def bench(case, *arguments, ranks=1):
    return json.loads(run("ashlar-bench", f"case={case}", f"n={N}", "reps=1", *arguments, ranks=ranks).stdout)


class Checks(unittest.TestCase):
    def expect_on_any_layout(self, case, check):
        results = [bench(case)] + [bench(case, "box=4", ranks=ranks) for ranks in rank_counts(1, 3)]
        for result in results:
            self.assertAlmostEqual(result["check"] / check, 1, delta=1e-11)
            self.assertEqual(result["digest"], results[0]["digest"])

    def test_sum_and_copy(self):
        for case in ("sum", "copy"):
            self.expect_on_any_layout(case, math.fsum(noise(*cell) for cell in CELLS))

    def test_heat(self):
        u = {cell: noise(*cell) for cell in CELLS}
        for _ in range(20):
            u = heat_step(u)
        self.expect_on_any_layout("heat", max(u.values()))

    def test_halo(self):
        total = math.fsum(noise(*cell) for cell in itertools.product(range(-2, N + 2), repeat=3))
        self.assertAlmostEqual(bench("halo")["check"] / total, 1, delta=1e-11)


if __name__ == "__main__":
    unittest.main()
