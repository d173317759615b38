"""At t = 1 the dye is where its characteristics take it. At t = 2 some errors have undone themselves; here none has."""

import tempfile
import unittest
from pathlib import Path

from skipping import optional_imports

with optional_imports():
    import yt

import numpy as np

from programs import run

yt.set_log_level("error")


def velocity(point, time):
    x, y = np.pi * point
    return np.cos(np.pi * time / 2) * np.array([-np.sin(x)**2 * np.sin(2 * y), np.sin(y)**2 * np.sin(2 * x)])


def exact(point, steps=100):
    """Traces back to t = 0 by the classical Runge-Kutta method."""
    dt = -1 / steps
    for time in np.linspace(1, 0, steps, endpoint=False):
        a = velocity(point, time)
        b = velocity(point + dt / 2 * a, time + dt / 2)
        c = velocity(point + dt / 2 * b, time + dt / 2)
        d = velocity(point + dt * c, time + dt)
        point = point + dt / 6 * (a + 2 * b + 2 * c + d)
    return 1 + np.exp(-((point[0] - 0.5)**2 + (point[1] - 0.75)**2) / 0.01)


def l1_error(n):
    """Over the finest cells everywhere."""
    with tempfile.TemporaryDirectory() as folder:
        run("vortex", f"mesh.cells={n} {n}", "time.stop=1", "output.plot_interval=1", f"output.dir={folder}")
        cells = yt.load(str(max(Path(folder).glob("plt*")))).all_data()
        centres = np.array([cells["index", axis].d for axis in "xy"])
        areas = cells["index", "dx"].d * cells["index", "dy"].d
        return np.sum(np.abs(cells["boxlib", "phi"].d - exact(centres)) * areas)


class Characteristics(unittest.TestCase):
    def test_converges_at_second_order(self):
        errors = np.array([l1_error(n) for n in (32, 64, 128)])
        orders = np.log2(errors[:-1] / errors[1:])
        print("errors", errors, "orders", orders)
        self.assertGreater(orders.min(), 1.9)


if __name__ == "__main__":
    unittest.main()
