"""What write_run writes. See Tests/io/sample_run.hpp."""

import numpy as np

NUMBERS = np.arange(100)
IDENTIFIERS = 2**32 - 50 + NUMBERS
POSITIONS = {"position_x": (400 + NUMBERS * 2) / 1000, "position_y": (400 + NUMBERS * 7 % 200) / 1000,
             "position_z": NUMBERS / 101}
ATTRIBUTES = {"mass": 1e-20 / (NUMBERS + 1), "kind": 50 - NUMBERS, "spin": NUMBERS.astype(np.float32) / np.float32(3)}
DIVISORS = {"state": 3, "flux": 7, "corner": 11, "label": 1}


def columns(dimensions):
    return dict([*POSITIONS.items()][:dimensions]) | ATTRIBUTES


def value(field, level, component, i, j):
    return (i + 100 * j + 5 * component - 7 * level) / DIVISORS[field]
