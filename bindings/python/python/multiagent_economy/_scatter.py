"""The parts of a job, on an executor or on local threads."""

import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ThreadPoolExecutor
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from . import _engine, _threads
from ._errors import Error, InputError

T = TypeVar("T")


class Executor(Protocol):
    """Any `concurrent.futures.Executor`, or a Dask `Client`."""

    def submit(self, function: Any, /, *args: Any) -> Any: ...


class _Answer(NamedTuple, Generic[T]):
    """A part's own error comes back as a value, so any that is raised is the executor's."""

    value: T | None
    error: Exception | None


def _work(
    part: Callable[[], T], engine: str, cancelled: threading.Event | None = None
) -> _Answer[T]:
    try:
        if engine != _engine.VERSION:
            raise InputError(f"a worker has multiagent-economy {_engine.VERSION}, not {engine}")
        with _threads.as_part(cancelled or threading.Event()):
            return _Answer(part(), None)
    except Exception as error:  # noqa: BLE001
        return _Answer(None, error)


def _value(answer: _Answer[T]) -> Any:
    if answer.error is not None:
        raise answer.error
    return answer.value


def _locally(parts: Sequence[Callable[[], T]]) -> list[T]:
    cancelled, pool = threading.Event(), ThreadPoolExecutor(_threads.available())
    try:
        futures = [pool.submit(_work, part, _engine.VERSION, cancelled) for part in parts]
        return [_value(future.result()) for future in futures]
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
                futures.append(executor.submit(_work, part, _engine.VERSION))
        except BrokenExecutor as cause:
            loss = cause
        for at, future in enumerate(futures):
            try:
                answer = future.result()
            except (CancelledError, Error):
                raise
            except Exception as cause:  # noqa: BLE001
                loss = cause
            else:
                results[at] = _value(answer)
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
