"""The parts of a job, on an executor or on local threads."""

import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from . import _engine, _threads
from ._errors import Error, InputError

T = TypeVar("T")


class Executor(Protocol):
    """Any `concurrent.futures.Executor`, or a Dask `Client`."""

    def submit(self, function: Any, /, *args: Any) -> Any: ...


def _as_part(part: Callable[[], T], cancelled: threading.Event) -> T:
    token = _threads.cancellation.set(cancelled)
    try:
        return part()
    finally:
        _threads.cancellation.reset(token)


def _remotely(part: Callable[[], T], engine: str) -> tuple[T | None, Exception | None]:
    """A part's own error comes back as a value, so any that is raised is the executor's."""
    if engine != _engine.VERSION:
        return None, InputError(f"a worker has multiagent-economy {_engine.VERSION}, not {engine}")
    try:
        return _as_part(part, threading.Event()), None
    except Exception as error:  # noqa: BLE001
        return None, error


def _locally(parts: Sequence[Callable[[], T]]) -> list[T]:
    cancelled, pool = threading.Event(), ThreadPoolExecutor(_threads.available())
    try:
        return list(pool.map(lambda part: _as_part(part, cancelled), parts))
    finally:
        cancelled.set()
        pool.shutdown(wait=False, cancel_futures=True)


def scatter(parts: Sequence[Callable[[], T]], executor: Executor | None) -> list[T]:
    """The result of each part, in order. A part depends on nothing but itself, so one that the
    executor has lost for good is done here."""
    if executor is None:
        return _locally(parts)
    futures, results = [], {}
    loss: BaseException | None = None
    try:
        try:
            for part in parts:
                futures.append(executor.submit(_remotely, part, _engine.VERSION))
        except BrokenExecutor as cause:
            loss = cause
        for at, future in enumerate(futures):
            try:
                results[at], error = future.result()
            except (CancelledError, Error):
                raise
            except Exception as cause:  # noqa: BLE001
                loss = cause
            else:
                if error is not None:
                    raise error
    except BaseException:
        for future in futures:
            future.cancel()
        raise
    if lost := [at for at in range(len(parts)) if at not in results]:
        message = (
            f"the executor lost {len(lost)} of {len(parts)} parts, which now run here: {loss!r}"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=3)
        results.update(zip(lost, _locally([parts[at] for at in lost]), strict=True))
    return [results[at] for at in range(len(parts))]
