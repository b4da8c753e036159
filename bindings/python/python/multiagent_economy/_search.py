"""The jobs that give a plan."""

from typing import TYPE_CHECKING, Any, Literal

from ._display import Page, counted
from ._frames import to_frame
from ._jobs import Limits, Report, run
from ._model import Model, vouched
from ._numbers import amount, count, digits, major, optional
from ._steps import Step, lift, rows

if TYPE_CHECKING:
    import pandas as pd


class _Planned(Report):
    def __init__(self, report: dict[str, Any], evidence: str) -> None:
        super().__init__(report)
        self.steps = lift(report["steps"])
        self.states: int = report["states"]
        self.evidence = evidence
        """The text of a file that `verify` checks."""

    def to_frame(self) -> "pd.DataFrame":
        """A row for each step."""
        return to_frame(rows(self.steps), ["rate", "units", "passes", "roles"])

    def _with_steps(self, answer: str) -> Page:
        return self._paged(answer, ["", "step"], list(enumerate(self.steps, 1)))


class Search(_Planned):
    """What a search has shown."""

    def __init__(self, report: dict[str, Any], evidence: str) -> None:
        super().__init__(report, evidence)
        self.outcome: Literal["found", "exhausted", "stopped"] = report["outcome"]
        self.target: str = report["target"]
        self.gain = amount(report["gain"])
        self.certificate: Literal["cycle", "surplus"] | None = report["certificate"]

    def _summary(self) -> dict[str, object]:
        return {"outcome": self.outcome, "gain": self.gain, **super()._summary()}

    def _page(self) -> Page:
        gain = f"{major(self.gain, self.json['decimals'])} {self.target}"
        depth = counted(self.json["depth"], "step")
        restored = ", with all else restored" * self.json["restore"]
        answers = {
            "found": f"{gain} can be gained within {depth}{restored}.",
            "exhausted": f"The highest gain within {depth} is {gain}{restored}.",
        }
        stopped = f"Stopped at a gain of {gain}, and more may be possible."
        return self._with_steps(answers.get(self.outcome, stopped))


class Solution(_Planned):
    """The best plan to a model's goal that was found, as the kernel has replayed it."""

    def __init__(self, report: dict[str, Any], evidence: str) -> None:
        super().__init__(report, evidence)
        self.outcome: Literal["found", "unreachable", "stopped"] = report["outcome"]
        self.cost = optional(report["cost"])
        self.costs = tuple(map(amount, report["costs"] or ()))
        self.optimal: bool = report["optimal"]
        self.front: list[tuple[tuple[int, ...], tuple[Step, ...]]] = [
            (tuple(map(amount, it["costs"])), lift(it["steps"])) for it in report["front"] or ()
        ]
        """With `pareto`, the costs and the steps of each plan that no other beats."""

    def _summary(self) -> dict[str, object]:
        answer = {"outcome": self.outcome, "cost": self.cost, "optimal": self.optimal}
        return {**answer, **super()._summary()}

    def _page(self) -> Page:
        if self.cost is None:
            never = self.outcome == "unreachable"
            return self._with_steps("The goal is unreachable." if never else "No plan was found.")
        cost = f"{major(self.cost, self.json['decimals'])} {self.json['minimize'][0]['name'] or 'steps'}"
        proof = "the least" if self.optimal else "not shown to be the least"
        return self._with_steps(f"The goal is reached for {cost}, which is {proof}.")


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
    job = {
        "depth": count(depth, "depth"),
        "min_gain": None if min_gain is None else digits(min_gain),
        "restore": bool(restore),
        "target": target,
    }
    return Search(*run(vouched(model, reviewed), "search", limits, **job))


def solve(
    model: Model,
    solver: Literal["bfs", "dijkstra", "astar", "cp"] = "astar",
    *,
    pareto: bool = False,
    reviewed: bool = False,
    limits: Limits | None = None,
) -> Solution:
    """Reaches the model's goal at the least cost, or with `bfs`, in the fewest steps."""
    native = vouched(model, reviewed)
    return Solution(*run(native, "solve", limits, solver=solver, pareto=bool(pareto)))
