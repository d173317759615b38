"""Lets a test skip itself where the Python package that gives its independent answer is not installed."""

import sys
from contextlib import contextmanager

SKIPPED = 77  # the SKIP_RETURN_CODE of every test


@contextmanager
def optional_imports():
    try:
        yield
    except ImportError as error:
        print(f"skipped: {error}")
        sys.exit(SKIPPED)
