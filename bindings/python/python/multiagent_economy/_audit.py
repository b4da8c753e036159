"""The audit."""

import os
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ._frames import Frame, to_frame
from ._json import fields_of
from ._model import Model, in_major_units, vouched
from ._report import Revision
from ._request import Attachment, Input, Limits, attach
from ._spelling import respell
from ._steps import Steps

Verdict = Literal["unbounded", "bounded", "fair", "unknown"]


@dataclass(frozen=True)
class Plan:
    """Steps from the opening state, and what they gain."""

    gain: int
    steps: Steps


@dataclass(frozen=True)
class Position:
    """A place between two characters of a file. Both numbers are from 1."""

    line: int
    column: int


@dataclass(frozen=True)
class Edit:
    """`text` takes the place of the characters from `start` up to `end`."""

    file: str
    start: Position
    end: Position
    text: str


@dataclass(frozen=True)
class WrittenNumber:
    """A `let`, a cell or a number in a formula. It is `now`, and is to be `to`."""

    kind: Literal["let", "cell", "literal"]
    name: str
    now: str
    to: str


@dataclass(frozen=True)
class Fix:
    """A change that ends a loop: a rate adds `now` to an asset, and may add `at_most`."""

    rate: str
    now: int
    at_most: int
    file: str | None
    line: int | None
    edit: Edit | None = None
    asset: str | None = None
    number: WrittenNumber | None = None
    """What is changed, unless that is the rate's own amount."""
    together_with: "tuple[Fix, ...]" = ()
    """The other changes without which this one ends nothing."""


@dataclass(frozen=True)
class Mend:
    """One set of changes for all the loops, and the verdict of a new audit with them made."""

    changes: tuple[Fix, ...]
    proved: bool
    verdict: Verdict
    stop: str | None


@dataclass(frozen=True)
class Pace:
    """What a loop gains in one period at full tilt, and what keeps it from gaining more."""

    gain: int
    per: Literal["hour", "day", "week"]
    by: tuple[str, ...]


@dataclass(frozen=True)
class Balance:
    """So much of an asset in an account."""

    account: str
    asset: str
    amount: int


@dataclass(frozen=True)
class Routine:
    """Steps that can be played for ever, and gain so much in so many seconds."""

    needs: dict[str, int]
    setup: Steps
    steps: Steps
    gain: int
    seconds: Decimal
    basis: Literal["certain", "expected"]


@dataclass(frozen=True)
class Allow:
    """How all play stands to an `allow` of an `amount` in so many `seconds`."""

    target: str
    amount: int
    seconds: Decimal
    kept: bool | None
    """It is `None` where that was neither proved nor refuted."""
    most: int | None
    """No play earns more in that time, in the long run."""
    routine: Routine | None
    """What earns more than is allowed."""


@dataclass(frozen=True)
class Loop:
    """Steps that raise their target, can be played again, and use up nothing but limits."""

    id: str
    target: str
    decimals: int
    gain: int
    """Of one pass, or of an average one where `basis` is `expected`."""
    basis: Literal["certain", "expected"]
    certificate: Literal["cycle", "surplus"] | None
    withheld: tuple[str, ...]
    """Why it has no certificate."""
    capital: int
    rates: tuple[str, ...]
    setup: Steps
    steps: Steps
    leftovers: dict[str, int]
    fixes: tuple[Fix, ...]
    needs: dict[str, int]
    """The money or the items that are added to the start before the set-up."""
    limited_by: dict[str, int]
    """What one pass uses up, such as time, stock or someone's money."""
    accepted: bool = False
    """Whether the baseline has it."""
    cause: str | None = None
    """The rate that is taken to be at fault."""
    also_pays: tuple[str, ...] = ()
    """The other rates that pay for the same cause."""
    seconds: Decimal | None = None
    """How long a pass takes, if any time at all."""
    pace: Pace | None = None
    compounds: Balance | None = None
    """Where it gains more the more is held, the least balance from which it gains at all."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of release 0.1 lacks these two."""
        vars(self).update({"needs": {}, "limited_by": {}, **state})


class Audit(Revision):
    """What an audit has shown. Amounts are in minor units of the target."""

    verdict: Verdict
    loops: list[Loop]
    target: str | None
    """It is `None` where several assets were audited, and the verdict is the worst of them."""
    decimals: int
    complete: bool
    """Whether no other loop is left, once these are mended."""
    bound: int | None
    """The target never rises more than this above its start."""
    best: Plan | None
    certificate: Literal["prices", "exhaustion", "stockpile"] | None
    mend: Mend | None = None

    @cached_property
    def grows(self) -> list[str]:
        """Where several assets were audited, those that can grow from nothing."""
        return list(self.json.get("grows", []))

    @cached_property
    def allow(self) -> list[Allow]:
        """How play stands to each `allow` of the model."""
        return [Allow(**fields_of(Allow, it)) for it in self.json.get("allow", [])]

    @cached_property
    def warnings(self) -> list[str]:
        """What could hide a loop."""
        return [respell(it["message"]) for it in self.json["warnings"]]

    @cached_property
    def unmended(self) -> str | None:
        """Why a finding has no mend, or one that is not proved."""
        reason = self.json.get("unmended")
        return None if reason is None else respell(reason["message"])

    def sarif(self) -> str:
        """The findings, for code scanning."""
        return self._output("sarif")

    def write_baseline(self, path: str | os.PathLike[str]) -> None:
        """Writes a file that accepts these loops, for `baseline` in later audits."""
        Path(path).write_bytes(self._output("baseline").encode())

    def to_frame(self) -> Frame:
        """A row for each loop."""
        heads = ["id", "target", "gain", "decimals", "capital", "basis", "certificate", "rates"]
        return to_frame(map(vars, self.loops), heads)

    def _summary(self) -> dict[str, object]:
        answer = {"verdict": self.verdict, "loops": len(self.loops), "bound": self.bound}
        return {**answer, "status": self.status, **super()._summary()}


def audit(
    model: Model,
    reviewed: bool = False,
    *,
    target: str | None = None,
    max_gain: int | None = None,
    closed: bool = False,
    baseline: Input | None = None,
    mend: bool | None = None,
    margin: str | None = None,
    limits: Limits | None = None,
) -> Audit:
    """Finds the loops that make the target from nothing, or proves a bound.

    The target is each currency, or with none, every asset. It may be a sum, as `"cash - debt"` is.
    `reviewed` vouches for the model, and a
    gain above `max_gain` is a finding too. With `closed`, the start is all there is, so no loop is
    listed that needs more money or a found item. A loop that `baseline` accepts is no finding.
    With `mend`, the result has `files` with one set of changes made that ends every loop. With
    `mend=False`, no such set is sought, which saves time. A `margin` such as `"5%"` takes each
    changed number that much further than break-even. What is not given is as the model's
    `multiagent.toml` has it.
    """
    of_project = vouched(model)._source.baseline
    known = None if of_project is None else Attachment(*of_project)
    unit = None if max_gain is None else model._native.unit(target or model._source.target)
    options = {
        "target": target,
        "maxGain": in_major_units(model, unit, max_gain),
        "closed": bool(closed),
        "baseline": known if baseline is None else attach(baseline, "baseline"),
        "mend": bool(mend),
        "margin": margin,
        "skipMend": mend is False,
    }
    outputs = ["mended"] if mend else []
    return Audit(model, {"audit": options}, limits, *outputs, reviewed=reviewed)


def accept(model: Model) -> Revision:
    """Gives in `files` a table that accepts each name that the model's tables leave in doubt."""
    return Revision(model, "accept", None)
