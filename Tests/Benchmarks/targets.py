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


@dataclass(frozen=True)
class Application:
    """A whole run of a tutorial on the H100, in seconds."""

    command: str
    uniform: str | None  # a run on one level, whose rate of cell updates it is compared with
    required: float
    goal: float
    bound: tuple[str, float] | None = None  # on a figure that it reports


ONE_LEVEL = "mesh.cells=256 256 256 amr.max_level=0"
EULER = f"euler inputs.sedov {ONE_LEVEL} time.max_steps=100"
MHD = f"mhd inputs {ONE_LEVEL} time.max_steps=40"
CAVITY = f"cavity inputs {ONE_LEVEL} time.max_steps=30 output.probes=none"

APPLICATIONS = [
    Application("euler inputs.sedov mesh.cells=128 128 128 time.stop=0.05", EULER, 2.9, 2.0, ("radius_error", 0.006)),
    Application("euler inputs.sedov mesh.cells=64 64 64 amr.max_level=4 time.stop=0.01", EULER, 1.5, 0.9,
                ("radius_error", 0.002)),
    Application("euler inputs.sedov mesh.cells=256 256 256 time.stop=0.03", EULER, 15.5, 12.5,
                ("radius_error", 0.003)),
    Application("mhd inputs mesh.cells=128 128 32 time.stop=0.3", MHD, 3.4, 2.5, ("max_div_b", 1e-12)),
    Application("cavity inputs mesh.cells=128 128 128 amr.max_level=2 amr.regrid_every=5 time.max_steps=30 "
                "output.probes=none", CAVITY, 1.6, 1.1),
    Application("cavity inputs time.max_steps=300 output.probes=none", None, 1.1, 0.45),
    Application("collapse inputs mesh.cells=128 128 128 time.max_steps=20", None, 0.5, 0.25, ("radius_error", 1e-4)),
]

GPU = [
    Target("case=heat n=512", 0.89, 0.79, 1.05, 0.567959937072),
    Target("case=heat n=512 box=32", 1.9, 1.2, 18.2, 0.567959937072),
    Target("case=halo n=256 box=32", 0.67, 0.45, 2.28, 11944263.9668),
    Target("case=sum n=512", 0.38, 0.355, 0.407, 67106463.4683),
    Target("case=vortex n=128", 170, 100, 3040, 7.5e-5, None),
    Target("case=vortex n=256 reps=3", 1250, 950, 18570, 1.5e-5, None),
    Target("case=euler n=256", 7.0, 4.5),
    Target("case=poisson n=128", 1.85, 1.2, 39.9, 0.0280872944376),
    Target("case=poisson n=256", 8.45, 6, 74.5, 0.028105463982),
    Target("case=poisson n=256 box=64", 11.8, 8, 129, 0.028105463982),
    Target("case=poisson n=512", 55.5, 42, 328, 0.02810678048),
    Target("case=varcoef n=256", 15.2, 11, 145, 0.0292904616114),
    Target("case=composite n=256", 32, 22, 240, 0.0281029338585, 1e-3),
    Target("case=nodal n=256", 31, 20, 189, 0.030512936624, 1e-3),
    Target("case=tensor n=256", 130, 60, 1072, 0.0295289930533, 1e-3),
    Target("case=particles n=128", 1.25, 0.9, 2.65, 2.15490165124),
    Target("case=particles n=128 box=32", 1.4, 1.0, 11.4, 2.15490165124),
    Target("case=species n=192 components=36", 4, 2.4, None, 1e-14, None),
    Target("case=species n=192 components=64", 7, 4.3, None, 1e-14, None),
    Target("case=cut n=256 body=centred", 16, 5, 32.8, 0.113097, 1e-4 / 0.113097),
    Target("case=cutpoisson n=256 body=centred solution=noise", 60, 25, 494, 0.00695, 0.01),
    Target("case=cutpoisson n=256 body=centred solution=noise wall=neumann", 45, 20, 334, 0.01443, 0.01),
    Target("case=cutproject n=256 body=centred solution=zero", 80, 35, 326),
    Target("case=fft n=512", 9, 6, 10.1),
    Target("case=fftpoisson n=512", 9.5, 6, 11.0),
    Target("case=curlcurl n=256", 65, 30, 195, 1e-7, None),
]

# Here `required` and `goal` are how many times faster than AMReX, both on two threads.
CPU = [
    Target("case=heat n=256", 1.1, 1.5, 13.6),
    Target("case=heat n=256 box=16", 1.3, 2, 44),
    Target("case=halo n=128 box=16", 1.3, 2, 21),
    Target("case=sum n=256", 1.5, 3, 9.4),
    Target("case=vortex n=64 reps=3", 3, 8, 5500, 5.4e-4, None),
    Target("case=poisson n=128", 4.5, 10, 700),
    Target("case=varcoef n=128", 3, 8, 1560),
    Target("case=composite n=128", 3, 8, 2150),
    Target("case=nodal n=128", 3, 8, 7060),
    Target("case=tensor n=128", 3, 8, 11660),
    Target("case=rz n=1024", 3, 6, 358),
    Target("case=particles n=64", 1.4, 2, 38),
    Target("case=formula n=128 pattern=polynomial", 1.2, 3, 27, 2.75),
    Target("case=formula n=128 pattern=bump", 1.2, 3, 32, 1.00556720266),
    Target("case=formula n=128 pattern=branch", 1.2, 3, 59, 0.562176172832),
    Target("case=cut n=128 body=centred", 3, 8, 1080),
    Target("case=stl n=128 edge=354", 2, 5, 3070),
    Target("case=cutpoisson n=128 body=centred", 3, 8, 1720),
    Target("case=cutpoisson n=128 body=centred wall=neumann", 3, 8, 1320),
    Target("case=cutproject n=128 body=centred", 3, 8, 4970),
    Target("case=fft n=128", 1, 2, 15.0, 65.6703093711),
    Target("case=fftpoisson n=128", 1, 2, 36, 7.19526561059e-05),
    Target("case=openpoisson n=128", 1, 2, 468, 1e-10, None),
    Target("case=curlcurl n=64", 2, 5, 471, 1e-7, None),
]

# The arguments, an entry of the result, what it is divided by, and the most that is required and aimed for.
OTHERS = [
    ("case=plan n=100", "seconds", 1, 5, 1),
    ("case=plan n=100", "process_bytes", 1e6, 400, None),
    ("case=checkpoint n=256", "check", 1, 1.5, 1.15),
    ("case=heat n=256", "peak_bytes", 256**3, 19, None),
    ("case=poisson n=256 reps=1", "peak_bytes", 256**3, 64, None),
    ("case=particles n=128", "peak_bytes", 8 * 128**3, 150, None),
    ("case=cut n=256 body=centred reps=1", "peak_bytes", 256**3, 12, None),
    ("case=cutpoisson n=256 body=centred reps=1", "peak_bytes", 256**3, 110, None),
    *((f"case=poisson n=64 reps=1 shape={shape}", "iterations", 1, 15, None)
      for shape in ("1 1 2", "1 1 4", "1 1 32", "8 8 1")),
    ("case=poisson n=67 reps=1", "iterations", 1, 15, None),
    ("case=jump n=64 reps=1 pattern=sphere", "iterations", 1, 20, None),
    ("case=jump n=64 reps=1 pattern=checker", "iterations", 1, 20, None),
    ("case=jump n=64 reps=1 pattern=inclusions", "iterations", 1, 50, 20),
]
GPU_OTHERS = [(f"case=formula n=512 pattern={pattern}", "ratio", 1, 4, 1.5)
              for pattern in ("polynomial", "bump", "branch")] + [("case=current n=128", "ratio", 1, 1.3, 0.8)]
CPU_OTHERS = [("case=current n=64", "ratio", 1, 2, None)]


def least_bytes(result):
    """The memory traffic of reading each input and writing each result once per step, stage or iteration."""
    case, n, box = result["case"], result["n"], result["box"] or result["n"]
    if case == "halo":
        return 2 * 8 * 5 * (n // box)**3 * ((box + 4)**3 - box**3)
    if case == "vortex":
        return 2 * 8 * result["cell_updates"]
    if case == "rz":
        return 8 * 3 * result["iterations"] * n**2
    if case in ("cut", "stl"):
        return 8 * 25 * result["cut_cells"]
    if case == "species":
        return 2 * 8 * result["components"] * n**3
    per_cell = {"copy": 2, "heat": 2, "sum": 1, "formula": 1, "fft": 4, "fftpoisson": 2, "openpoisson": 2,
                "euler": 5 * (2 + 3), "particles": 8 * (6 + 3) + 1}
    per_iteration = {"poisson": 3, "varcoef": 3 + 3, "composite": 3 * 3, "nodal": 3 + 1, "tensor": 9 + 3,
                     "cutpoisson": 3, "cutproject": 3, "curlcurl": 9}
    doubles = per_cell[case] if case in per_cell else per_iteration[case] * result["iterations"]
    return 8 * doubles * n**3
