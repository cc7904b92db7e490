"""A pool of worker processes that cannot outlive its owner."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection


@contextmanager
def process_pool(count: int, prepare: Callable[..., None] | None = None, *arguments: object) -> Iterator[Executor]:
    """Each worker first calls `prepare` with the arguments."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    with lifeline, ProcessPoolExecutor(count, context, _start, (lifeline, prepare, arguments)) as executor:
        try:
            yield executor
        except BaseException:
            held.close()  # Otherwise the pool would finish its tasks first.
            raise
    held.close()


def _start(lifeline: Connection, prepare: Callable[..., None] | None, arguments: tuple[object, ...]) -> None:
    """The system closes the parent's end of the pipe however the parent dies, so no worker outlives it."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    if prepare:
        prepare(*arguments)
