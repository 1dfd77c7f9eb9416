"""Sparing a command the searches for garbage that would find none."""

import atexit
import gc
from functools import cache


def collect_garbage_rarely() -> None:
    """Make collections rare: modules, a plan and its jobs are millions of lasting objects."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or Python searches them all once more on its way out


@cache
def spare_what_is_loaded() -> None:
    """Leave what exists by now out of collections. Searching the engine takes 0.1 s."""
    gc.freeze()
