"""All that a model was made from. A pickle holds this, so it needs no file to be opened again."""

import json
import os
import re
import stat
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from . import _engine
from ._errors import InputError

File = tuple[str, bytes]
Wanted = tuple[str, str]
"""The `.econ` file of a `table` statement, and the path that it writes."""


@dataclass(frozen=True)
class Source:
    files: tuple[File, ...] = ()
    tables: tuple[tuple[Wanted, File], ...] = ()
    options: str = "{}"
    reviews: tuple[File, ...] = ()
    calls: str | None = None
    """Those of a builder, in place of files."""
    baseline: File | None = None
    """That of the project, if it has been written."""
    target: str | None = None
    """That of the project."""


def read_file(path: str, limit: int) -> File:
    """Refuses a pipe or a device, which could block for good."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise InputError("it is not a plain file", "not-a-file", file=path)
    if status.st_size > limit:
        raise InputError(f"the file has more than {limit} bytes", "too-large", file=path)
    with open(path, "rb") as file:
        return os.fsencode(path).decode(errors="replace"), file.read(limit + 1)


def gather(paths: list[str], reading: dict[str, object]) -> tuple[Source, bool]:
    """What some files and folders stand for, and whether a project among them vouches for it."""
    most = _engine.MAX_FILE_BYTES
    given = [(it, None if os.path.isdir(it) else read_file(it, most)) for it in paths]
    found = _engine.gather(given, json.dumps(reading))
    reviews = map(str, filter(os.path.exists, found["reviews"]))
    baseline = found["baseline"]
    source = Source(
        files=tuple(found["files"]),
        options=json.dumps({**reading, "unread": json.loads(found["unread"])}),
        reviews=tuple(read_file(it, _engine.MAX_REVIEW_BYTES) for it in reviews),
        baseline=read_file(str(baseline), most) if baseline and baseline.exists() else None,
        target=found["target"],
    )
    return source, found["vouched"]


def table_beside(model: str, path: str) -> File:
    return read_file(str(Path(model).parent / path), _engine.MAX_FILE_BYTES)


def no_table(model: str, path: str) -> File:
    raise InputError("the model was not given such a table")


def make(
    source: Source, load: Callable[[str, str], File] = no_table
) -> tuple[_engine.Model, Source]:
    """The model, and its source with each table that it has asked for."""
    if source.calls is not None:
        return _engine.Model.build(source.calls), source
    tables: dict[Wanted, File | str] = dict(source.tables)
    reading = json.loads(source.options)
    if isinstance(reading.get("start"), str):
        # A pickle of release 0.1 has one start, in which `1.125` has decimals and no thousands.
        reading["start"] = [re.sub(r"^\d+\.\d{3}$", r"\g<0>0", reading["start"])]
    while isinstance(read := _engine.Model.read(source.files, tables, json.dumps(reading)), tuple):
        try:
            tables[read] = load(*read)
        except InputError as cause:
            tables[read] = cause.message
        except (OSError, ValueError) as cause:
            tables[read] = getattr(cause, "strerror", None) or str(cause)
    loaded = tuple((wanted, it) for wanted, it in tables.items() if not isinstance(it, str))
    return read, replace(source, tables=loaded)


@lru_cache(maxsize=2)
def remake(source: Source) -> _engine.Model:
    """A worker is sent the same model with each part of a job."""
    return make(source)[0]


def with_settings(source: Source, settings: dict[str, str]) -> Source:
    if source.calls is not None:
        raise InputError("a model from a builder has no `let` to set")
    options = json.loads(source.options)
    options["set"] = sorted({**dict(options["set"]), **settings}.items())
    return replace(source, options=json.dumps(options))
