"""What a job knows of the thread that it is called on."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar

_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


@contextmanager
def as_part(cancelled: threading.Event) -> Iterator[None]:
    """Jobs in here are one part among many. Each takes one thread, and ends with the event."""
    token = _cancelled.set(cancelled)
    try:
        yield
    finally:
        _cancelled.reset(token)


def check_cancelled() -> None:
    """The engine calls this while it works."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise CancelledError


def available() -> int:
    if _cancelled.get():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
