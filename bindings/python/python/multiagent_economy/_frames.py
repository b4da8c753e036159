"""Tables, from data frames and to them."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import is_dataclass
from types import UnionType
from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints

from ._errors import InputError
from ._numbers import written

if TYPE_CHECKING:
    from pandas import DataFrame as Frame
else:
    Frame = Any

__all__ = ["Frame", "Table", "frame_of", "frame_of_list", "no_such_frame", "to_csv", "to_frame"]

Table = Any
"""A pandas or Polars data frame, a dict of columns, or a list of dicts."""


def _columns(table: Table, name: str) -> list[tuple[str, Sequence[object]]]:
    if isinstance(table, Mapping):
        if any(isinstance(column, str) for column in table.values()):
            raise TypeError(f"each column of {name} must be a list, not a str")
        return [(head, list(column)) for head, column in table.items()]
    if hasattr(table, "reset_index"):
        table = table.reset_index() if any(table.index.names) else table
        # `to_list` would widen a float32, and `to_numpy` would make floats of ints with gaps.
        return [(head, list(column.array)) for head, column in table.items()]
    if hasattr(table, "iter_columns"):
        return [
            (it.name, list(it.to_numpy()) if it.dtype.is_float() else it.to_list())
            for it in table.iter_columns()
        ]
    rows = list(table) if isinstance(table, Iterable) else [table]
    if not all(isinstance(row, Mapping) for row in rows):
        raise TypeError(f"{name} must be a data frame, a dict of columns or a list of dicts")
    heads = dict.fromkeys(head for row in rows for head in row)
    return [(head, [row.get(head) for row in rows]) for head in heads]


def to_csv(table: Table, name: str) -> bytes:
    """The table as a file, in which its first row is line 2."""
    columns = _columns(table, name)
    if len({len(column) for _, column in columns}) > 1:
        raise InputError("the columns are not all as long", "bad-table", file=name)

    def cell(value: object, head: str, line: int) -> str:
        if value is None or type(value).__name__ == "NAType" or value != value:  # noqa: PLR0124
            return ""
        try:
            return written(bool(value) if type(value).__name__.startswith("bool") else value)
        except (InputError, TypeError) as cause:
            message = f"column `{head}`: {getattr(cause, 'message', cause)}"
            raise InputError(
                message, "bad-table", getattr(cause, "help", None), name, line
            ) from None

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(head for head, _ in columns)
    for at in range(len(columns[0][1]) if columns else 0):
        writer.writerow([cell(column[at], head, at + 2) for head, column in columns])
    return text.getvalue().encode()


def to_frame(rows: Iterable[Mapping[str, Any]], heads: Iterable[str]) -> Frame:
    """No int becomes a float: a column with a gap or a vast number holds Python's objects."""
    try:
        import pandas as pd
    except ImportError as cause:
        raise ImportError("data frames need `pip install multiagent-economy[pandas]`") from cause

    def column(values: list[Any]) -> "pd.Series[Any]":
        has_int = any(type(it) is int for it in values)
        is_plain = not has_int or all(type(it) is int and abs(it) < 1 << 63 for it in values)
        return pd.Series(values, dtype=None if is_plain else object)

    rows = list(rows)
    return pd.DataFrame({head: column([row.get(head) for row in rows]) for head in heads})


def _has_records(kind: Any) -> bool:
    return is_dataclass(kind) or any(map(_has_records, get_args(kind)))


def _paths(kind: Any) -> list[tuple[str, ...]]:
    """The names that lead to each value of a dataclass, but for its lists of other dataclasses."""
    kind = get_args(kind)[0] if get_origin(kind) is UnionType else kind
    if not is_dataclass(kind):
        return [] if _has_records(kind) else [()]
    return [(name, *rest) for name, it in get_type_hints(kind).items() for rest in _paths(it)]


def frame_of(kind: type, records: Iterable[object]) -> Frame:
    """A row for each of some dataclasses. One inside them gives columns such as `supply.mean`."""

    def at(value: object, path: tuple[str, ...]) -> object:
        return value if value is None or not path else at(getattr(value, path[0]), path[1:])

    heads = {".".join(path): path for path in _paths(kind)}
    return to_frame(({head: at(it, path) for head, path in heads.items()} for it in records), heads)


def no_such_frame(name: object, names: Iterable[str]) -> InputError:
    return InputError(f"the result has no frame `{name}`", help=f"give one of {', '.join(names)}")


def frame_of_list(result: object, name: str) -> Frame:
    """The frame of an attribute that is declared as a list of dataclasses."""
    kinds = {
        attribute: get_args(kind)[0]
        for attribute, kind in get_type_hints(type(result)).items()
        if get_origin(kind) is list and _has_records(kind)
    }
    if name not in kinds:
        raise no_such_frame(name, kinds)
    return frame_of(kinds[name], getattr(result, name))
