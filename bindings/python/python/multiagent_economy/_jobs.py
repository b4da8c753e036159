"""What every job takes, and what every report has."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal

from . import _engine, _threads
from ._display import Page, Shown
from ._errors import InputError
from ._numbers import count

Conclusion = Literal["clear", "finding", "undecided"]
Status = Literal["definitive", "provisional"]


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
                object.__setattr__(
                    self, name, count(value, name, 1, 10 if name == "threads" else 64)
                )
        if self.seconds is not None and not self.seconds > 0:
            raise InputError("seconds must be above 0")


def caps(limits: Limits | None) -> str:
    given = asdict(limits or Limits())
    seconds = given["seconds"] and min(float(given["seconds"]), 1e9)
    return json.dumps(
        {**given, "seconds": seconds, "threads": given["threads"] or _threads.available()}
    )


def run(model: _engine.Model, job: str, limits: Limits | None, **fields: object) -> tuple[Any, str]:
    report, evidence = _engine.run(model, json.dumps({job: fields}), caps(limits))
    return json.loads(report), evidence


class Report(Shown):
    """The result of a job. Two are equal if they say the very same."""

    def __init__(self, report: dict[str, Any]) -> None:
        self.json = report
        """All of it, as the command prints it with `--json`."""
        self.conclusion: Conclusion = report["conclusion"]
        """What the command's exit code says. Only `clear` is an all-clear."""
        self.status: Status | None = report["status"]
        self.version: str = report["version"]
        self.stop: str | None = report["stop"]
        """The limit that ended the job early."""

    def _summary(self) -> dict[str, object]:
        """Its row in a sweep."""
        return {"conclusion": self.conclusion, "stop": self.stop}

    def _caveats(self) -> list[str]:
        notes = [f"Stopped early, by the limit on {self.stop}."] if self.stop else []
        if self.json.get("reviewed") is False:
            notes.append("Provisional: nobody has reviewed this version of the model.")
        if assumptions := self.json.get("openAssumptions"):
            notes.append(f"Provisional: it assumes, unconfirmed: {assumptions[0]['text']}")
        return [*notes, f"It speaks of model {self.version[7:13]}, as written."]

    def _paged(self, answer: str, heads: list[str], rows: list[Any], *notes: str) -> Page:
        return Page(answer, heads, rows, [*notes, *self._caveats()], self.conclusion)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.json == self.json
