"""Tuning: the least changes that reach a target, and open no loop."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ._diff import Shift
from ._frames import Frame, frame_of_list
from ._model import Model
from ._numbers import Value, count, written
from ._report import Revision
from ._request import Limits, texts


@dataclass(frozen=True)
class Figures(Shift):
    """A figure before and after the changes, and what was wanted of it."""

    wanted: float | None
    tolerance: float | None


@dataclass(frozen=True)
class DialChange:
    """A number is `now`, and is to be `to`. Both are as they are written, such as `12%`."""

    name: str
    rate: str | None
    asset: str | None
    now: str
    to: str
    relative: float
    """The share of the old value that is added."""
    file: str | None
    line: int | None
    cell: str | None


@dataclass(frozen=True)
class Hindrance:
    """What keeps some dials from going further."""

    kind: str
    """Such as `loop`, `bound` or `step`."""
    dials: tuple[str, ...]
    at: str | None
    next: float | None
    """The income or the days at the next step."""
    rates: tuple[str, ...]
    """Those of the loop that would open."""


class Tuning(Revision):
    """What a tuning has come to. It has `files` only where it is proved that they open no loop."""

    met: bool
    proved: bool
    target: str | None
    per: str | None
    income: Figures
    time: Figures | None
    """The mean days to the goal."""
    changes: list[DialChange]
    """Where the target is not met, those that come nearest."""
    total_change: float
    obstacles: list[Hindrance]

    _GIST = ("met", "total_change")
    _NO_FILES = "a tuning has them only where its changes are proved to open no loop"

    def to_frame(self, of: Literal["changes", "obstacles"] = "changes") -> Frame:
        """A row for each entry of one of its lists."""
        return frame_of_list(self, of)


def tune(
    model: Model,
    vary: str | Iterable[str],
    *,
    income: Value | None = None,
    until: str | None = None,
    time: str | None = None,
    tolerance: Value | None = None,
    per: str | None = None,
    target: str | None = None,
    without: str | Iterable[str] = (),
    policy: str | None = None,
    runs: int | None = None,
    seed: int = 0,
    closed: bool = False,
    reviewed: bool = False,
    limits: Limits | None = None,
) -> Tuning:
    """Reaches an `income` in major units, or makes a goal `until` take a `time` such as "30 days".

    `vary` names what may change, as in `"sell(*)"`, with any bounds and step, as in
    `"buy(house)=10000..80000:500"`. A time is the mean of some `runs` of a `policy`.
    """
    options = {
        "vary": texts(vary),
        "income": _figure(income),
        "until": until,
        "time": time,
        "tolerance": _figure(tolerance),
        "per": per,
        "target": target,
        "without": texts(without),
        "policy": policy,
        "runs": None if runs is None else count(runs, "runs", 1),
        "seed": count(seed, "the seed"),
        "closed": bool(closed),
    }
    return Tuning(model, {"tune": options}, limits, "mended", reviewed=reviewed)


def _figure(value: Value | None) -> str | None:
    """A target is only aimed at, so it may be a rounded float, such as 90% of an income."""
    if isinstance(value, float):
        value = float(f"{value:.12g}")
    return None if value is None else written(value)
