"""The balance. Its figures are floats of major units, for one period."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ._audit import Loop
from ._frames import Frame, frame_of_list
from ._model import Model
from ._report import Report
from ._request import Limits, texts


@dataclass(frozen=True)
class Location:
    """Where something is written. In a workbook, the line is the row."""

    file: str
    line: int
    cell: str | None


@dataclass(frozen=True)
class PlanEntry:
    """How often a rate fires in a period, and all that it then takes and gives."""

    rate: str
    times: float
    takes: dict[str, float]
    gives: dict[str, float]


@dataclass(frozen=True)
class Limit:
    """Something of which a period brings an `amount`, and what one more is `worth`."""

    asset: str
    amount: float
    worth: float
    unit: str | None
    """It is `minute` for the clock's time."""


@dataclass(frozen=True)
class Item:
    """What one more of a good is worth, and its cheapest way to be made."""

    asset: str
    worth: float
    exact: bool
    """Otherwise it is worth at least that."""
    cost: float | None
    made_by: str | None


@dataclass(frozen=True)
class Threshold:
    """A sale pays `now`. An activity would be used if it paid `to`."""

    rate: str
    now: float
    to: float


@dataclass(frozen=True)
class Activity:
    """A rate that uses a limit, or is intended."""

    rate: str
    income: float | None
    """For a player who sells only what it gives."""
    times: float
    """In the best plan."""
    shortfall: float | None
    """What one firing would have to pay more, to be used."""
    pays_at: Threshold | None


@dataclass(frozen=True)
class Perk:
    """What a tool or a perk adds to the income, and after how many periods it has paid its cost."""

    name: str
    adds: float | None
    cost: float | None
    paid_after: float | None


@dataclass(frozen=True)
class Margin:
    """A sale pays `price`, with its best `modifiers`. Above `break_even`, a loop opens."""

    rate: str
    price: float
    break_even: float
    modifiers: tuple[str, ...]
    location: Location | None


@dataclass(frozen=True)
class Draw:
    """The worth of what a rate with chance takes, of its mean outcome, and of its best."""

    rate: str
    cost: float
    mean: float
    best: float
    chance: float
    """That of the best outcome."""


@dataclass(frozen=True)
class Dead:
    """An item or a recipe that is dead content, and where it is written."""

    name: str
    kind: Literal["unobtainable", "useless", "unused"]
    reason: str
    file: str | None
    line: int | None
    cell: str | None
    lost: tuple[str, ...]
    """The items that cannot be had for want of it."""
    lost_rates: tuple[str, ...]


class Balance(Report):
    """The best income in the long run, and what it rests on."""

    target: str
    per: str | None
    income: float | None
    """There is none where a loop pays that nothing paces."""
    reached: float | None
    """What a replay of the plan has earned."""
    proved: bool
    """Whether checked prices allow no more than the income."""
    exact: bool
    plan: list[PlanEntry]
    limits: list[Limit]
    values: dict[str, float]
    items: list[Item]
    activities: list[Activity]
    perks: list[Perk]
    without_perks: float | None
    margins: list[Margin]
    """The thinnest first."""
    safe_sale: float | None
    """The share that may come off every purchase."""
    safe_bonus: float | None
    """The share that may be added to every sale."""
    draws: list[Draw]
    unobtainable: list[str]
    useless: list[str]
    unused: list[str]
    dead: list[Dead]
    loops: list[Loop]

    _GIST = ("income", "safe_sale", "safe_bonus")

    def to_frame(
        self,
        of: Literal[
            "plan", "limits", "items", "activities", "perks", "margins", "draws", "dead", "loops"
        ] = "plan",
    ) -> Frame:
        """A row for each entry of one of its lists."""
        return frame_of_list(self, of)


def balance(
    model: Model,
    per: str | None = None,
    *,
    target: str | None = None,
    without: str | Iterable[str] = (),
    closed: bool = False,
    reviewed: bool = False,
    limits: Limits | None = None,
) -> Balance:
    """The best income with its plan, what each item is worth, the margins and the dead content.

    `per` is an intended rate such as `"day"`, or else a time such as `"12 hours"`. `without` names
    tools, perks, modifiers or rates that the plan does without.
    """
    options = {"per": per, "target": target, "without": texts(without), "closed": bool(closed)}
    return Balance(model, {"balance": options}, limits, reviewed=reviewed)
