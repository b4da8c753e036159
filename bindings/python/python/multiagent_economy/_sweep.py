"""One job for each of several values of a model's `let`."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, product
from typing import Generic, TypeVar, overload

from ._audit import Audit, audit
from ._display import Shown, headline
from ._errors import Error, InputError
from ._frames import Frame, to_frame
from ._model import Model
from ._numbers import Value
from ._report import Report
from ._scatter import Executor, scatter

T = TypeVar("T")
Settings = dict[str, Value]

_MOST = 100_000
_BRIEF_ROWS = 20


class Sweep(Shown, Generic[T]):
    """Each combination of values with its result, the last name turning fastest."""

    def __init__(self, settings: list[Settings], results: list[T]) -> None:
        self.settings, self.results = settings, results

    def __iter__(self) -> Iterator[tuple[Settings, T]]:
        return zip(self.settings, self.results, strict=True)

    def __len__(self) -> int:
        return len(self.results)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sweep) and list(self) == list(other)

    def to_frame(self) -> Frame:
        """A row for each combination, with the gist of its result."""
        rows: list[dict[str, object]] = []
        for settings, result in self:
            summary = result._summary() if isinstance(result, Report) else {"result": result}
            named = {f"{name}_" if name in settings else name: it for name, it in summary.items()}
            rows.append({**settings, **named})
        return to_frame(rows, dict.fromkeys(head for row in rows for head in row))

    def text(self, all: bool = False) -> str:
        """The first combinations, or `all`, each with the headline of its result."""
        shown = islice(self, None if all else _BRIEF_ROWS)
        lines = [f"{settings}  {headline(result)}" for settings, result in shown]
        return "\n".join([f"{len(lines):,} of {len(self):,} combinations", *lines])


def _one(model: Model, settings: Settings, reviewed: bool, job: Callable[[Model], T]) -> T:
    try:
        changed = model.set(settings)
        return job(changed.reviewed() if reviewed else changed)
    except Error as error:
        error.add_note(f"with {settings}")
        raise


@overload
def sweep(
    model: Model,
    values: Mapping[str, Iterable[Value]],
    *,
    reviewed: bool = False,
    executor: Executor | None = None,
) -> Sweep[Audit]: ...
@overload
def sweep(
    model: Model,
    values: Mapping[str, Iterable[Value]],
    job: Callable[[Model], T],
    *,
    reviewed: bool = False,
    executor: Executor | None = None,
) -> Sweep[T]: ...
def sweep(
    model: Model,
    values: Mapping[str, Iterable[Value]],
    job: Callable[[Model], object] = audit,
    *,
    reviewed: bool = False,
    executor: Executor | None = None,
) -> object:
    """Audits a model, or does another job, for every combination of values of some `let`.

    `reviewed` vouches for each. Give a job its options with `functools.partial`.
    """
    if any(isinstance(it, str) for it in values.values()):
        raise TypeError("the values of a name must be a list, not one str")
    lists = [list(islice(it, _MOST + 1)) for it in values.values()]
    if not lists or not 0 < math.prod(map(len, lists)) <= _MOST:
        raise InputError(f"a sweep must have from 1 to {_MOST} combinations")
    settings = [dict(zip(values, it, strict=True)) for it in product(*lists)]
    parts = [partial(_one, model, it, reviewed, job) for it in settings]
    return Sweep(settings, scatter(parts, executor))
