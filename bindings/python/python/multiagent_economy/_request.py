"""The one way to the library's jobs: a request, and its response."""

import base64
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from . import _engine, _threads
from ._errors import InputError
from ._numbers import count
from ._source import read_file
from ._spelling import SPELLING

Conclusion = Literal["clear", "finding", "undecided"]
Job = str | Mapping[str, object]
"""The name of a job, or its name with its options."""
Input = str | bytes | os.PathLike[str]
"""The path of a file, its bytes, or its text if that is JSON."""

_MOST_SECONDS = 1e9


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What a job may use. One that reaches a limit still gives a report, with the cause in `stop`.

    The defaults are the Rust library's, with no limit on time and a thread for each core.
    """

    states: int | None = None
    seconds: float | None = None
    memory: int | None = None
    """In bytes."""
    digits: int | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        for name in ("states", "memory", "digits", "threads"):
            if (value := getattr(self, name)) is not None:
                bits = 10 if name == "threads" else 64
                object.__setattr__(self, name, count(value, name, 1, bits))
        if self.seconds is not None:
            if not self.seconds > 0:
                raise InputError("seconds must be above 0")
            object.__setattr__(self, "seconds", min(float(self.seconds), _MOST_SECONDS))


@dataclass(frozen=True)
class Attachment:
    """A file that is part of a job, such as a baseline."""

    name: str
    contents: str | bytes

    def __bytes__(self) -> bytes:
        return self.contents.encode() if isinstance(self.contents, str) else self.contents


def attach(given: Input, name: str, limit: int = _engine.MAX_FILE_BYTES) -> Attachment:
    """`name` is for what is given with no path."""
    is_json = isinstance(given, str) and given.lstrip("\ufeff \t\r\n").startswith("{")
    if isinstance(given, str | bytes) and (is_json or isinstance(given, bytes)):
        return Attachment(name, given)
    return Attachment(*read_file(os.fsdecode(given), limit))


def texts(given: str | Iterable[str]) -> list[str]:
    """The values of an option that may be given many times."""
    return [given] if isinstance(given, str) else list(given)


def _encode(file: object) -> dict[str, str]:
    if not isinstance(file, Attachment):
        raise TypeError(f"no option of a job takes a {type(file).__name__}")
    return {"name": file.name, "base64": base64.b64encode(bytes(file)).decode()}


class Response(NamedTuple):
    conclusion: Conclusion
    report: dict[str, Any]
    outputs: dict[str, str]
    files: dict[str, bytes]


def respond(
    model: _engine.Model | None,
    job: Job,
    outputs: Sequence[str] = (),
    limits: Limits | None = None,
    old: _engine.Model | None = None,
    **page: object,
) -> Response:
    """Does a job, and makes only the `outputs` that are named. A diff needs the `old` model."""
    caps = asdict(limits or Limits())
    request = {
        "job": job,
        "limits": {**caps, "threads": caps["threads"] or _threads.available()},
        "page": {"spelling": SPELLING, **page},
        "outputs": outputs,
    }
    answer, files = _engine.respond(model, json.dumps(request, default=_encode), old)
    conclusion, report, made = json.loads(answer)
    return Response(conclusion, report, made, dict(files))
