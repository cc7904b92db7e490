"""A pool of worker processes that cannot outlive its owner."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from relboot.support.collector import collect_rarely


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """A worker may be born here. It inherits the mask, so Ctrl-C cannot catch it while it is still importing."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(fn, *args, **kwargs)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def process_pool(count: int, prepare: Callable[..., None] | None = None, *arguments: object) -> Iterator[Executor]:
    """Each worker first calls `prepare` with the arguments."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    with lifeline, _Pool(count, context, _start, (lifeline, prepare, arguments)) as executor:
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
    collect_rarely()
    if prepare:
        prepare(*arguments)
