"""Keeps Python's cycle collector from making linear work superlinear."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 50_000  # between collections; Python's own number is 700 or 2,000


def collect_rarely() -> None:
    """For a process of our own. Each full collection walks all the objects of a model."""
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)  # That spares the last one.


@contextmanager
def collector_paused() -> Iterator[None]:
    """While a large structure grows, the collector walks it again and again, and finds nothing."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
