"""The simulation."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import partial
from itertools import pairwise

from ._frames import Frame, to_frame
from ._model import Model, vouched
from ._numbers import count
from ._report import Report
from ._request import Attachment, Limits, respond
from ._scatter import Executor, scatter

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


class Simulation(Report):
    """What came of the runs. Every figure covers all of them, finished or not."""

    runs: int
    unfinished: int
    endings: dict[str, int]
    steps: Distribution
    balances: dict[str, Distribution]
    """What each slot, such as `player.gold`, closed with."""
    rewards: dict[str, Distribution]

    def to_frame(self) -> Frame:
        """A row for each slot, which is the index."""
        rows = ({"slot": slot, **asdict(it)} for slot, it in self.balances.items())
        return to_frame(rows, ["slot", *(it.name for it in fields(Distribution))]).set_index("slot")

    def _summary(self) -> dict[str, object]:
        means = {slot: it.mean for slot, it in self.balances.items()}
        return {"unfinished": self.unfinished, "steps": self.steps.mean, **means, "stop": self.stop}


def _policies(policy: Policy | Mapping[str, Policy]) -> dict[str, object]:
    """The options of the job that say how players choose. A policy with no player is everyone's."""
    named, searches = [], []
    for player, it in policy.items() if isinstance(policy, Mapping) else [(None, policy)]:
        if isinstance(it, Mcts):
            effort = count(it.iterations, "iterations", 1), count(it.look_ahead, "look_ahead", 1)
            searches.append((player, *effort))
        elif isinstance(it, str):
            named.append(it if player is None else f"{player}={it}")
        else:
            raise TypeError(f"a policy must be a name or an Mcts, not {type(it).__name__}")
    return {"policy": named, "searches": searches}


def _totals(model: Model, limits: Limits | None, **job: object) -> tuple[str | None, Attachment]:
    """The limit that some runs have reached, and their totals."""
    response = respond(model._native, {"simulate": job}, ["totals"], limits)
    return response.report["stop"], Attachment("totals", response.outputs["totals"])


def simulate(
    model: Model,
    runs: int = 1_000,
    seed: int = 0,
    *,
    steps: int | None = None,
    until: str | None = None,
    policy: Policy | Mapping[str, Policy] = "random",
    target: str | None = None,
    clock: str | None = None,
    first_run: int = 0,
    executor: Executor | None = None,
    limits: Limits | None = None,
) -> Simulation:
    """Plays a model many times. `policy` is everyone's, or a dict by player.

    The page leads with the balance `target`, and its charts count time in the balance `clock`.
    A run depends on the seed and its number alone, so an executor changes only the time.
    """
    model = vouched(model)
    runs, first_run = count(runs, "runs", 1), count(first_run, "first_run")
    job = {
        "seed": count(seed, "the seed"),
        "steps": None if steps is None else count(steps, "steps"),
        "until": until,
        "target": target,
        "clock": clock,
        **_policies(policy),
    }
    if executor is None:
        return Simulation(model, {"simulate": {**job, "runs": runs, "firstRun": first_run}}, limits)
    cuts = pairwise(sorted({first_run + runs * at // _PARTS for at in range(_PARTS + 1)}))
    parts = [partial(_totals, model, limits, firstRun=a, runs=b - a, **job) for a, b in cuts]
    played = scatter(parts, executor)
    # As on one machine, a stop leaves the first so many runs.
    last = next((at for at, (stop, _) in enumerate(played) if stop), len(played) - 1)
    _, merged = _totals(model, None, parts=[totals for _, totals in played[: last + 1]])
    result = Simulation(model, {"simulate": {"target": target, "parts": [merged]}}, None)
    if stop := played[last][0]:
        # Totals do not hold their stop, so the page cannot tell of it.
        warnings.warn(f"a part reached the limit on {stop}", RuntimeWarning, stacklevel=2)
        result.stop, result.conclusion = stop, "undecided"
        result.json.update(stop=stop, conclusion="undecided")
    return result
