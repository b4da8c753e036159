"""The simulation."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from . import _engine
from ._display import Page, counted
from ._frames import to_frame
from ._jobs import Limits, Report, run
from ._model import Model, vouched
from ._numbers import count
from ._scatter import Executor, scatter

if TYPE_CHECKING:
    import pandas as pd

_PARTS = 64


@dataclass(frozen=True)
class Mcts:
    """A policy that chooses by tree search from the player's view."""

    iterations: int = 2_000
    look_ahead: int = 100


Policy = str | Mcts


@dataclass(frozen=True)
class Distribution:
    """Figures over all runs, in major units. One is `None` with too few runs, or past 10**308."""

    mean: float | None
    confidence: tuple[float, float] | None
    """The mean's interval, at 95%."""
    deviation: float | None
    min: float | None
    p10: float | None
    median: float | None
    p90: float | None
    max: float | None
    exact: bool
    """Whether the percentiles are not rounded."""


def _distribution(it: dict[str, Any]) -> Distribution:
    given = {field.name: it[field.name] for field in fields(Distribution)}
    return Distribution(**{**given, "confidence": it["confidence"] and tuple(it["confidence"])})


class Simulation(Report):
    """What came of the runs. Every figure covers all of them, finished or not."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.runs: int = report["runs"]
        self.unfinished: int = report["unfinished"]
        self.endings: dict[str, int] = report["endings"]
        self.steps = _distribution(report["steps"])
        self.balances = {slot: _distribution(it) for slot, it in report["balances"].items()}
        """What each slot, such as `player.gold`, closed with."""
        self.rewards = {player: _distribution(it) for player, it in report["rewards"].items()}

    def to_frame(self) -> "pd.DataFrame":
        """A row for each slot, which is the index."""
        rows = ({"slot": slot, **asdict(it)} for slot, it in self.balances.items())
        return to_frame(rows, ["slot", *(it.name for it in fields(Distribution))]).set_index("slot")

    def _summary(self) -> dict[str, object]:
        means = {slot: it.mean for slot, it in self.balances.items()}
        return {"unfinished": self.unfinished, "steps": self.steps.mean, **means, "stop": self.stop}

    def _page(self) -> Page:
        rewards = ((f"reward of {player}", it) for player, it in self.rewards.items())
        every = [("steps", self.steps), *rewards, *self.balances.items()]
        rows = [
            (name, it.mean, it.p10, it.median, it.p90) for name, it in every if it.max or it.min
        ]
        until = f" until {self.json['until']}" if self.json["until"] else ""
        answer = f"{counted(self.runs, 'run')}{until}, {self.unfinished:,} unfinished."
        return self._paged(answer, ["", "mean", "p10", "median", "p90"], rows)


def _way(policy: Policy) -> object:
    if isinstance(policy, Mcts):
        return [
            count(policy.iterations, "iterations", 1),
            count(policy.look_ahead, "look_ahead", 1),
        ]
    if not isinstance(policy, str):
        raise TypeError(f"a policy must be a name or an Mcts, not {type(policy).__name__}")
    return policy


def _play(model: Model, limits: Limits | None, **job: object) -> tuple[str | None, str]:
    report, totals = run(model._native, "simulate", limits, **job)
    return report["stop"], totals


def simulate(
    model: Model,
    runs: int = 1_000,
    seed: int = 0,
    *,
    steps: int | None = None,
    until: str | None = None,
    policy: Policy | Mapping[str, Policy] = "random",
    executor: Executor | None = None,
    limits: Limits | None = None,
) -> Simulation:
    """Plays a model many times. `policy` is everyone's, or a dict by player.

    A run depends on the seed and its number alone, so an executor changes only the time.
    """
    native, runs = vouched(model, False), count(runs, "runs", 1)
    chosen = policy.items() if isinstance(policy, Mapping) else [(None, policy)]
    job = {
        "seed": count(seed, "the seed"),
        "steps": None if steps is None else count(steps, "steps"),
        "until": until,
        "policies": [(player, _way(it)) for player, it in chosen],
    }
    if executor is None:
        return Simulation(run(native, "simulate", limits, runs=runs, first_run=0, **job)[0])
    cuts = pairwise(sorted({runs * at // _PARTS for at in range(_PARTS + 1)}))
    parts = [partial(_play, model, limits, first_run=a, runs=b - a, **job) for a, b in cuts]
    played = scatter(parts, executor)
    # As on one machine, a stop leaves the first so many runs.
    last = next((at for at, (stop, _) in enumerate(played) if stop), len(played) - 1)
    report = json.loads(_engine.merge(native, [totals for _, totals in played[: last + 1]]))
    stop = played[last][0]
    return Simulation({**report, "stop": stop, "conclusion": "undecided"} if stop else report)
