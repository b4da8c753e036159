"""What a job knows of the thread that it is called on."""

import os
import threading
from concurrent.futures import CancelledError
from contextvars import ContextVar

cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)
"""It is set where a job is one part among many. The job takes one thread, and ends with the event."""


def check_cancelled() -> None:
    """The engine calls this while it works."""
    if (cancelled := cancellation.get()) and cancelled.is_set():
        raise CancelledError


def available() -> int:
    if cancellation.get():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
