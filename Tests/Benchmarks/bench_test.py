"""The benchmarks compute what they are defined to, on any layout. Nothing here is timed."""

import cmath
import itertools
import json
import math
import unittest

from programs import HAS_FFT, rank_counts, run

N = 8
CELLS = list(itertools.product(range(N), repeat=3))


def noise(i, j, k):
    return hashed(i % N + N * (j % N + N * (k % N)))


def hashed(key):
    """splitmix64, from 0 to 1."""
    mask = 2**64 - 1
    z = (key + 0x9E3779B97F4A7C15) & mask
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & mask
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & mask
    return ((z ^ z >> 31) >> 11) / 2**53


def heat_step(u):
    def neighbours(cell):
        for axis, step in itertools.product(range(3), (-1, 1)):
            yield u[tuple((n + step * (axis == other)) % N for other, n in enumerate(cell))]

    return {cell: u[cell] + 0.125 * (sum(neighbours(cell)) - 6 * u[cell]) for cell in CELLS}


def bench(case, *arguments, n=N, ranks=1):
    return json.loads(run("ashlar-bench", f"case={case}", f"n={n}", "reps=1", *arguments, ranks=ranks).stdout)


class Checks(unittest.TestCase):
    def test_species_keeps_its_totals_on_any_layout(self):
        results = [bench("species", "components=5", *boxes) for boxes in ([], ["box=4"])]
        self.assertLess(results[0]["check"], 1e-15)
        self.assertEqual(results[0]["digest"], results[1]["digest"])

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

    def test_rz_is_of_second_order_on_any_layout(self):
        coarse, fine = (bench("rz", n=n) for n in (16, 32))
        self.assertAlmostEqual(coarse["check"] / fine["check"], 4, delta=0.1)
        self.assertEqual(bench("rz", "box=8", n=16)["digest"], coarse["digest"])

    @unittest.skipUnless(HAS_FFT, "there is no library for transforms")
    def test_transforms(self):
        mode = sum(noise(i, j, k) * cmath.exp(-2j * math.pi * (i + 2 * j + 3 * k) / N) for i, j, k in CELLS)
        self.assertAlmostEqual(bench("fft", "box=4")["check"] / abs(mode), 1, delta=1e-11)
        self.assertLess(bench("fftpoisson")["residual"], 1e-14)
        self.assertAlmostEqual(bench("fftpoisson", "wall=dirichlet")["check"], bench("poisson")["check"], delta=1e-11)
        self.assertLess(bench("openpoisson", n=64)["check"], 1e-13)

    def test_curl_curl_finds_its_solution_on_any_layout(self):
        whole, cut = bench("curlcurl"), bench("curlcurl", "box=4", ranks=rank_counts(1, 3)[-1])
        self.assertLess(whole["check"], 1e-8)
        self.assertEqual(whole["digest"], cut["digest"])

    def test_formulas_give_what_is_compiled(self):
        self.assertEqual(bench("formula", "pattern=polynomial")["check"], 2.75)
        for pattern in ("polynomial", "bump", "branch"):
            self.assertEqual(bench("formula", f"pattern={pattern}", "box=4")["difference"], 0)

    def test_current_conserves_charge(self):
        whole, cut = bench("current"), bench("current", "box=4")
        self.assertLess(whole["check"], 1e-12)
        self.assertEqual(whole["digest"], cut["digest"])

    def test_blast_keeps_its_energy(self):
        self.assertLess(bench("blast", "coordinates=spherical")["check"], 1e-13)

    def test_halo(self):
        total = math.fsum(noise(*cell) for cell in itertools.product(range(-2, N + 2), repeat=3))
        self.assertAlmostEqual(bench("halo")["check"] / total, 1, delta=1e-11)

    def test_plan_agrees_with_its_brute_force_on_about_the_boxes_asked_for(self):
        result = bench("plan", n=24)
        self.assertGreater(result["check"], 0)
        self.assertAlmostEqual(result["boxes"] / 24**3, 1, delta=0.15)

    def test_euler_converges_on_any_layout(self):
        coarse, fine = bench("euler", n=8), bench("euler", n=16)
        self.assertGreater(coarse["check"] / fine["check"], 4)
        self.assertEqual(bench("euler", "box=4", ranks=rank_counts(1, 3)[-1])["digest"], coarse["digest"])

    def test_particles(self):
        density = dict.fromkeys(CELLS, 0.0)
        for number in range(8 * N**3):
            cell = (number // 8 % N, number // 8 // N % N, number // 8 // N**2)
            place = [cell[axis] + hashed(6 * number + axis) + 10 * (hashed(6 * number + 3 + axis) - 0.5) - 0.5
                     for axis in range(3)]
            for point in itertools.product(*((math.floor(x), math.floor(x) + 1) for x in place)):
                density[tuple(n % N for n in point)] += math.prod(1 - abs(n - x) for n, x in zip(point, place)) / 8
        self.expect_on_any_layout("particles", max(density.values()))


class Solves(unittest.TestCase):
    """The checks are AMReX's, from the same problems."""

    def solve(self, case, n, check, *arguments, digits=9):
        result = bench(case, *arguments, n=n)
        self.assertAlmostEqual(result["check"] / check, 1, delta=10**-digits)
        self.assertLessEqual(result["residual"], 1e-8 if case == "jump" else 1e-10)
        return result

    def test_each_operator_on_any_layout(self):
        for case, check, digits in [("poisson", 0.0280514190013, 9), ("varcoef", 0.0302710524655, 9),
                                    ("nodal", 0.0321866573142, 9), ("tensor", 0.0292091212804, 9),
                                    ("composite", 0.0280694632821, 2)]:
            with self.subTest(case):
                digest = self.solve(case, 32, check, digits=digits)["digest"]
                self.assertEqual(bench(case, "box=16", n=32, ranks=rank_counts(1, 3)[-1])["digest"], digest)

    def test_hard_problems_converge_with_no_tuning(self):
        for case, n, argument, check, limit in [
            ("poisson", 64, "shape=1 1 2", 0.0359351326072, 15),
            ("poisson", 64, "shape=1 1 4", 0.0371129571957, 15),
            ("poisson", 64, "shape=1 1 32", 0.0377840224565, 15),
            ("poisson", 64, "shape=8 8 1", 0.0646375144338, 15),
            ("poisson", 67, "shape=1 1 1", 0.0281045648206, 15),
            ("jump", 64, "pattern=sphere", 0.0220740311, 20),
            ("jump", 64, "pattern=checker", 0.003776399472, 20),
            ("jump", 64, "pattern=inclusions", 0.0199015648612, 50),
        ]:
            with self.subTest(argument):
                result = self.solve(case, n, check, argument, digits=6 if case == "jump" else 9)
                self.assertLessEqual(result["iterations"], limit)


class Bodies(unittest.TestCase):
    def test_a_sphere_and_its_triangles_have_its_volume(self):
        for case, argument in (("cut", "body=centred"), ("stl", "edge=40")):
            self.assertLess(abs(bench(case, argument, n=32)["volume_error"]), 0.01)

    def test_hard_bodies_converge_with_no_tuning(self):
        for body in ("sphere levels=2", "plate size=0.5", "gap size=0.5", "slot size=2.5", "lattice", "pack",
                     "tiny size=1e-4", "sliver size=1e-6"):
            for case in ("cutpoisson", "cutpoisson wall=neumann", "cutproject"):
                with self.subTest(body=body, case=case):
                    self.assertLessEqual(bench(*f"{case} body={body}".split(), n=32)["iterations"], 30)


if __name__ == "__main__":
    unittest.main()
