"""The steps of a plan."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ._numbers import amount, digits


@dataclass(frozen=True)
class Exchange:
    """A proposal to fire a rate, by its full name, some number of times in a row."""

    rate: str
    units: int = 1
    roles: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The account of each role."""
    outcome: int | None = None
    """Where this is no firing but Nature's answer to one, which outcome it is, from 1."""
    chosen: Mapping[str, int] = field(default_factory=dict, hash=False)
    """Each number that the rate lets it choose."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of an earlier release chooses nothing."""
        vars(self).update({"chosen": {}, **state})


@dataclass(frozen=True)
class Repeat:
    """Some steps, several times over. With constant rates, any number is as quick to check."""

    times: int
    steps: tuple["Step", ...]


Step = Exchange | Repeat
Steps = tuple[Step, ...]
StepLike = Step | str
"""A name stands for one firing of that rate."""


def lower(step: StepLike) -> dict[str, Any]:
    match step:
        case str():
            return {"rate": step, "units": "1"}
        case Repeat():
            return {"repeat": digits(step.times), "steps": lower_all(step.steps)}
        case Exchange(rate, units, roles, outcome, chosen):
            return {
                "rate": rate,
                "units": digits(units),
                "roles": {**roles},
                "chosen": {name: digits(number) for name, number in chosen.items()},
                "outcome": outcome,
            }
    raise TypeError(f"a step must be an Exchange, a Repeat or a str, not {type(step).__name__}")


def lower_all(steps: Iterable[StepLike]) -> list[dict[str, Any]]:
    if isinstance(steps, str):
        raise TypeError("steps must be a list, not one str")
    return [lower(step) for step in steps]


def lift_exchange(it: dict[str, Any]) -> Exchange:
    chosen = {name: amount(number) for name, number in it.get("chosen", {}).items()}
    return Exchange(it["rate"], amount(it["units"]), it.get("roles", {}), it.get("outcome"), chosen)


def lift(steps: Iterable[dict[str, Any]]) -> Steps:
    return tuple(
        Repeat(amount(it["repeat"]), lift(it["steps"])) if "repeat" in it else lift_exchange(it)
        for it in steps
    )


def rows(steps: Iterable[Step], passes: int = 1) -> Iterator[dict[str, Any]]:
    """A row for each exchange, with how often the repeats around it make it."""
    for step in steps:
        if isinstance(step, Repeat):
            yield from rows(step.steps, passes * step.times)
        else:
            yield {
                "rate": step.rate,
                "units": step.units,
                "passes": passes,
                "roles": {**step.roles},
                "chosen": {**step.chosen},
            }
