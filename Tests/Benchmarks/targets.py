"""What each benchmark must reach, what it aims for, and what bounds it. Times are in milliseconds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    arguments: str
    required: float
    goal: float
    amrex: float | None = None  # measured apart
    check: float | None = None
    tolerance: float | None = 1e-9  # of the check; None makes the check an upper bound


GPU = [
    Target("case=heat n=512", 0.89, 0.79, 1.05, 0.567959937072),
    Target("case=heat n=512 box=32", 1.9, 1.2, 18.2, 0.567959937072),
    Target("case=halo n=256 box=32", 0.8, 0.45, 2.28, 11944263.9668),
    Target("case=sum n=512", 0.41, 0.37, 0.407, 67106463.4683),
    Target("case=vortex n=128", 1000, 300, 3040, 7.5e-5, None),
    Target("case=vortex n=256 reps=3", 4600, 1850, 18570, 1.5e-5, None),
    Target("case=euler n=256", 16.7, 6.7),
    Target("case=poisson n=128", 5, 2, 39.9, 0.0280872944376),
    Target("case=poisson n=256", 12, 7, 74.5, 0.028105463982),
    Target("case=poisson n=256 box=64", 25, 13, 129, 0.028105463982),
    Target("case=poisson n=512", 75, 46, 328, 0.02810678048),
    Target("case=varcoef n=256", 36, 15, 145, 0.0292904616114),
    Target("case=composite n=256", 60, 24, 240, 0.0281029338585, 1e-3),
    Target("case=nodal n=256", 63, 25, 189, 0.030512936624, 1e-3),
    Target("case=tensor n=256", 270, 107, 1072, 0.0295289930533, 1e-3),
    Target("case=particles n=128", 1.8, 0.9, 2.65, 2.15490165124),
    Target("case=particles n=128 box=32", 4, 2, 11.4, 2.15490165124),
    Target("case=species n=192 components=36", 4, 2.4, None, 1e-14, None),
    Target("case=species n=192 components=64", 7, 4.3, None, 1e-14, None),
]

# Here `required` and `goal` are how many times faster than AMReX, both on two threads.
CPU = [
    Target("case=heat n=256", 1.1, 1.5, 13.6),
    Target("case=heat n=256 box=16", 1.2, 2, 44),
    Target("case=halo n=128 box=16", 1, 1.5, 21),
    Target("case=sum n=256", 1, 2, 9.4),
    Target("case=vortex n=64 reps=3", 3, 8, 5500, 5.4e-4, None),
    Target("case=poisson n=128", 3, 6, 700),
    Target("case=varcoef n=128", 2.5, 5, 1560),
    Target("case=composite n=128", 2.5, 5, 2150),
    Target("case=nodal n=128", 2.5, 5, 7060),
    Target("case=tensor n=128", 2.5, 5, 11660),
    Target("case=particles n=64", 1, 2, 38),
]

# The arguments, an entry of the result, what it is divided by, and the most that is required and aimed for.
OTHERS = [
    ("case=plan n=100", "seconds", 1, 5, 1),
    ("case=plan n=100", "process_bytes", 1e6, 400, None),
    ("case=checkpoint n=256", "check", 1, 1.5, 1.15),
    ("case=heat n=256", "peak_bytes", 256**3, 19, None),
    ("case=poisson n=256 reps=1", "peak_bytes", 256**3, 64, None),
    ("case=particles n=128", "peak_bytes", 8 * 128**3, 150, None),
    *((f"case=poisson n=64 reps=1 shape={shape}", "iterations", 1, 15, None)
      for shape in ("1 1 2", "1 1 4", "1 1 32", "8 8 1")),
    ("case=poisson n=67 reps=1", "iterations", 1, 15, None),
    ("case=jump n=64 reps=1 pattern=sphere", "iterations", 1, 20, None),
    ("case=jump n=64 reps=1 pattern=checker", "iterations", 1, 20, None),
    ("case=jump n=64 reps=1 pattern=inclusions", "iterations", 1, 50, 20),
]


def least_bytes(result):
    """The memory traffic of reading each input and writing each result once per step, stage or iteration."""
    case, n, box = result["case"], result["n"], result["box"] or result["n"]
    if case == "halo":
        return 2 * 8 * 5 * (n // box)**3 * ((box + 4)**3 - box**3)
    if case == "vortex":
        return 2 * 8 * result["cell_updates"]
    if case == "species":
        return 2 * 8 * result["components"] * n**3
    per_cell = {"copy": 2, "heat": 2, "sum": 1, "euler": 5 * (2 + 3), "particles": 8 * (6 + 3) + 1}
    per_iteration = {"poisson": 3, "varcoef": 3 + 3, "composite": 3 * 3, "nodal": 3 + 1, "tensor": 9 + 3}
    doubles = per_cell[case] if case in per_cell else per_iteration[case] * result["iterations"]
    return 8 * doubles * n**3
