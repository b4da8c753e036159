"""The simulation."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import partial
from itertools import pairwise
from typing import Literal

from ._balance import PlanEntry
from ._errors import InputError
from ._frames import Frame, frame_of, no_such_frame, to_frame
from ._model import Model, vouched
from ._money import Money, Source, Week
from ._numbers import count
from ._report import Report
from ._request import Attachment, Limits, respond
from ._scatter import Executor, scatter

_RUNS = 1_000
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


@dataclass(frozen=True)
class Group:
    """The players of a population who share a policy. The rest is as in a `Simulation`."""

    policy: str
    runs: int
    unfinished: int
    endings: dict[str, int]
    steps: Distribution
    days: Distribution | None
    balances: dict[str, Distribution]
    plan: tuple[PlanEntry, ...]
    money: Money | None


class Simulation(Report):
    """What came of the runs. Every figure covers all of them, finished or not."""

    runs: int
    unfinished: int
    endings: dict[str, int]
    steps: Distribution
    balances: dict[str, Distribution]
    """What each slot, such as `player.gold`, closed with."""
    rewards: dict[str, Distribution]
    days: Distribution | None = None
    """In a model with no clock, how often the period's rate fired, where that is counted."""
    groups: tuple[Group, ...] = ()
    """Only a population has these, a plan and the money."""
    plan: tuple[PlanEntry, ...] = ()
    """What an average player does in a period."""
    money: Money | None = None

    def to_frame(
        self, of: Literal["balances", "groups", "plan", "sources", "weeks", "flows"] = "balances"
    ) -> Frame:
        """A row for each slot, which is the index, or for each entry of a population's list.

        `flows` has the faucet and the sink of each source in each week.
        """
        sources, weeks = (self.money.sources, self.money.weeks) if self.money else ((), ())
        lists = {
            "groups": (Group, self.groups),
            "plan": (PlanEntry, self.plan),
            "sources": (Source, sources),
            "weeks": (Week, weeks),
        }
        if of == "balances":
            rows = ({"slot": slot, **asdict(it)} for slot, it in self.balances.items())
            heads = ["slot", *(it.name for it in fields(Distribution))]
            return to_frame(rows, heads).set_index("slot")
        if of not in ("flows", *lists):
            raise no_such_frame(of, ["balances", *lists, "flows"])
        if not self.groups:
            advice = 'give one, such as population={"best": 100}'
            raise InputError(f"only a population has {of}", help=advice)
        if of == "flows":
            rows = ({"week": week.week, **asdict(it)} for week in weeks for it in week.sources)
            return to_frame(rows, ["week", *(it.name for it in fields(Source))])
        return frame_of(*lists[of])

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


def _groups(population: Mapping[str, int]) -> list[str]:
    if not isinstance(population, Mapping) or not all(isinstance(it, str) for it in population):
        raise TypeError("a population must be a dict from names of policies to numbers of players")
    if not population:
        raise InputError("the population has no group", help='give one, such as {"best": 100}')
    return [f"{policy}={count(players, 'a group', 1)}" for policy, players in population.items()]


def _totals(model: Model, limits: Limits | None, **job: object) -> tuple[str | None, Attachment]:
    """The limit that some runs have reached, and their totals."""
    response = respond(model._native, {"simulate": job}, ["totals"], limits)
    return response.report["stop"], Attachment("totals", response.outputs["totals"])


def simulate(
    model: Model,
    runs: int | None = None,
    seed: int = 0,
    *,
    steps: int | None = None,
    days: int | None = None,
    until: str | None = None,
    per: str | None = None,
    policy: Policy | Mapping[str, Policy] | None = None,
    population: Mapping[str, int] | None = None,
    target: str | None = None,
    clock: str | None = None,
    first_run: int = 0,
    executor: Executor | None = None,
    limits: Limits | None = None,
) -> Simulation:
    """Plays a model 1,000 times, or `runs`. `policy` is everyone's, or a dict by player.

    The policy is `"random"` unless it is given. `"best"` and `"casual"` follow the plan that
    `balance` has for the period `per`. A `population` has the number of players for each policy,
    in place of `runs`, and its result has the money week by week.
    The page leads with the balance `target`, and its charts count time in the balance `clock`.
    A run depends on the seed and its number alone, so an executor changes only the time.
    """
    model = vouched(model)
    runs = None if runs is None else count(runs, "runs", 1)
    first_run = count(first_run, "first_run")
    job = {
        "seed": count(seed, "the seed"),
        "steps": None if steps is None else count(steps, "steps"),
        "days": None if days is None else count(days, "days", 1),
        "until": until,
        "per": per,
        "target": target,
        "clock": clock,
        **_policies({} if policy is None else policy),
    }
    if population is not None:
        job["population"] = _groups(population)
        if executor is not None:
            raise InputError("a population is played on local threads", help="leave out executor=")
    if executor is None:
        return Simulation(model, {"simulate": {**job, "runs": runs, "firstRun": first_run}}, limits)
    runs = runs or _RUNS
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
