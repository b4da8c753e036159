"""The jobs that go through the states of a model."""

from dataclasses import dataclass
from typing import Literal

from ._frames import Frame, to_frame
from ._model import Model, in_major_units
from ._numbers import amount, count
from ._report import Report
from ._request import Input, Limits, attach
from ._steps import Steps, lift, rows


class _Planned(Report):
    steps: Steps
    states: int

    def to_frame(self) -> Frame:
        """A row for each step."""
        return to_frame(rows(self.steps), ["rate", "units", "passes", "roles", "chosen"])


class Search(_Planned):
    """What a search has shown."""

    outcome: Literal["found", "exhausted", "stopped"]
    target: str
    gain: int
    certificate: Literal["cycle", "surplus"] | None

    _GIST = ("outcome", "gain")


class Solution(_Planned):
    """The best plan to a model's goal that was found, as the kernel has replayed it."""

    outcome: Literal["found", "unreachable", "stopped"]
    cost: int | None
    costs: tuple[int, ...]
    optimal: bool

    _GIST = ("outcome", "cost", "optimal")

    @property
    def front(self) -> list[tuple[tuple[int, ...], Steps]]:
        """With `pareto`, the costs and the steps of each plan that no other beats."""
        plans = self.json["front"] or ()
        return [(tuple(map(amount, it["costs"])), lift(it["steps"])) for it in plans]


@dataclass(frozen=True)
class Counterexample:
    """Steps from the opening state, and all that is held after them."""

    steps: Steps
    balances: dict[str, int]


class Exploration(Report):
    """What the reachable states have shown. `deadlock` and `holds` are `None` while in doubt."""

    complete: bool
    states: int
    edges: int
    deadlock: bool | None
    to_deadlock: Counterexample | None
    holds: bool | None
    counterexample: Counterexample | None
    highest: dict[str, int]
    """The most that each slot was seen to hold."""

    _GIST = ("complete", "states", "deadlock", "holds")


def search(
    model: Model,
    depth: int,
    *,
    min_gain: int | None = None,
    restore: bool = False,
    target: str | None = None,
    reviewed: bool = False,
    limits: Limits | None = None,
) -> Search:
    """The highest gain within so many single firings, or the shortest way to `min_gain`.

    With `restore`, a gain counts only with every other slot as it opened.
    """
    options = {
        "depth": count(depth, "depth"),
        "minGain": in_major_units(model, target, min_gain),
        "restore": bool(restore),
        "target": target,
    }
    return Search(model, {"search": options}, limits, reviewed=reviewed)


def solve(
    model: Model,
    solver: Literal["bfs", "dijkstra", "astar", "cp"] = "astar",
    *,
    pareto: bool = False,
    solution: Input | None = None,
    reviewed: bool = False,
    limits: Limits | None = None,
) -> Solution:
    """Reaches the model's goal at the least cost, or with `bfs`, in the fewest steps.

    `solution` is an outside solver's answer to `model.convert("mps")`, to be replayed instead.
    """
    file = None if solution is None else attach(solution, "solution")
    options = {"solver": solver, "pareto": bool(pareto), "solution": file}
    return Solution(model, {"solve": options}, limits, reviewed=reviewed)


def explore(
    model: Model,
    *,
    always: str | None = None,
    depth: int | None = None,
    reviewed: bool = False,
    limits: Limits | None = None,
) -> Exploration:
    """Counts the reachable states, finds a deadlock, and checks that a condition `always` holds."""
    options = {"always": always, "depth": None if depth is None else count(depth, "depth")}
    return Exploration(model, {"explore": options}, limits, reviewed=reviewed)
