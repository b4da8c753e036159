"""The comparison of two versions of a model."""

from dataclasses import dataclass
from typing import Literal

from ._audit import Loop
from ._balance import Dead, Margin
from ._frames import Frame, frame_of_list
from ._model import Model, vouched
from ._report import Report
from ._request import Limits


@dataclass(frozen=True)
class Difference:
    """One thing that differs. Its values are text, with amounts in major units."""

    part: str
    """Such as `takes`, `gives` or `start`. It is `number` for a `let` or a cell."""
    rate: str | None
    name: str | None
    before: str | None
    after: str | None


@dataclass(frozen=True)
class PatchChange(Difference):
    """What a patch has changed, where it is written, and what `follows` from it."""

    kind: Literal["changed", "added", "removed"]
    file: str | None
    line: int | None
    cell: str | None
    follows: tuple[Difference, ...]


@dataclass(frozen=True)
class Shift:
    """A figure in each version that has it."""

    before: float | None
    after: float | None


@dataclass(frozen=True)
class Cause:
    """What the changes at some positions add to the income: `alone`, and when made `last`."""

    changes: tuple[int, ...]
    alone: float | None
    last: float | None


@dataclass(frozen=True)
class PlanShift:
    """How often a rate fires in each best plan."""

    rate: str
    before: float
    after: float


@dataclass(frozen=True)
class MarginShift:
    """A sale whose margin has moved."""

    rate: str
    before: Margin | None
    after: Margin | None


class Diff(Report):
    """What a patch changes. A new or a greater loop is a finding."""

    changes: list[PatchChange]
    new_loops: list[Loop]
    """Those that have only grown are among them."""
    ended_loops: list[Loop]
    target: str | None
    per: str | None
    income: Shift
    causes: list[Cause]
    """The first has moved the income most."""
    plan: list[PlanShift]
    entered: list[str]
    """The rates that only the new best plan has."""
    left: list[str]
    margins: list[MarginShift]
    new_dead: list[Dead]

    def markdown(self) -> str:
        """The report for a pull request."""
        return self._output("markdown")

    def to_frame(
        self,
        of: Literal[
            "changes", "new_loops", "ended_loops", "causes", "plan", "margins", "new_dead"
        ] = "changes",
    ) -> Frame:
        """A row for each entry of one of its lists."""
        return frame_of_list(self, of)

    def _summary(self) -> dict[str, object]:
        answer = {"new_loops": len(self.new_loops), "income": self.income.after}
        return {**answer, **super()._summary()}


def diff(
    old: Model,
    new: Model,
    per: str | None = None,
    *,
    target: str | None = None,
    closed: bool = False,
    reviewed: bool = False,
    limits: Limits | None = None,
) -> Diff:
    """Which numbers changed, which loops opened or ended, and how the income and margins moved.

    `per` is as in `balance`, and `reviewed` vouches for the new version.
    """
    options = {"per": per, "target": target, "closed": bool(closed)}
    return Diff(new, {"diff": options}, limits, reviewed=reviewed, old=vouched(old))
