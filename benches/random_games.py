"""Seeded farming games, as `.econ` text and as a linear program that HiGHS solves in floats.

The program is written from the game's own lists, and shares nothing with the engine.
"""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Goods = Mapping[str, float]

#: A step that is small beside every amount, and large beside the solver's tolerance.
NUDGE = 1e-4
#: SciPy's status for a program with no optimum.
UNBOUNDED = 3


@dataclass
class Rate:
    name: str
    takes: Goods
    #: The outcomes, each with its weight.
    gives: Sequence[tuple[int, Goods]]
    is_intended: bool = False
    #: For how many days it ties up a plot.
    days: int = 0

    def changes(self) -> Goods:
        """What a firing adds on average. `plot` is in days of a plot."""
        total = sum(weight for weight, _ in self.gives)
        changes = {good: -amount for good, amount in self.takes.items()}
        for weight, goods in self.gives:
            for good, amount in goods.items():
                changes[good] = changes.get(good, 0) + amount * weight / total
        return changes | ({"plot": -self.days} if self.days else {})

    def text(self, has_clock: bool) -> str:
        def total(goods: Goods) -> str:
            return " + ".join(f"{amount} {good}" for good, amount in goods.items())

        takes, gives = total(self.takes), total(self.gives[0][1])
        if len(self.gives) > 1:
            gives = "one of { " + ", ".join(f"{n}: {total(it)}" for n, it in self.gives) + " }"
        if self.days and has_clock:
            takes, gives = f"{takes} + plot", f"{gives} + plot after {self.days} days"
        elif self.days:
            takes += f" + {self.days} plot"
        return f"{'intended ' * self.is_intended}rate {self.name}: {takes} -> {gives}"


@dataclass
class Game:
    items: list[str]
    #: What a day brings.
    limits: Goods
    has_clock: bool
    rates: list[Rate] = field(default_factory=list)

    def text(self) -> str:
        lines = ["currency gold", f"asset {', '.join([*self.limits, *self.items])}"]
        daily = {good: amount for good, amount in self.limits.items() if good != "plot"}
        if self.has_clock:
            refills = ", ".join(f"{good} to {amount}" for good, amount in daily.items())
            lines += [f"account player: {self.limits['plot']} plot", f"every day: set {refills}"]
        else:
            refills = " + ".join(f"{amount} {good}" for good, amount in self.limits.items())
            lines += [f"intended rate day: nothing -> {refills}"]
        return "\n".join([*lines, *(rate.text(self.has_clock) for rate in self.rates), ""])

    def most(self, rates: list[Rate], supply: Goods, forced: Rate | None = None) -> float | None:
        """The most gold from a supply of goods, with one firing of `forced`.

        It is infinite where it has no end, and None where that firing cannot be made.
        """
        from scipy.optimize import linprog

        goods, columns = [*self.limits, *self.items], [rate.changes() for rate in rates]
        fixed = forced.changes() if forced else {}
        result: Any = linprog(
            [-column.get("gold", 0) for column in columns],
            [[-column.get(good, 0) for column in columns] for good in goods],
            [supply.get(good, 0) + fixed.get(good, 0) for good in goods],
            method="highs-ds",
            options={"presolve": False},
        )
        if result.status == UNBOUNDED:
            return math.inf
        return float(fixed.get("gold", 0) - result.fun) if result.success else None

    def income(self, more: Goods | None = None, forced: Rate | None = None) -> float | None:
        supply = dict(self.limits)
        for good, amount in (more or {}).items():
            supply[good] = supply.get(good, 0) + amount
        return self.most(self.rates, supply, forced)

    def trades(self) -> list[Rate]:
        """What a loop may use, with the limits free. Play must be able to come by its inputs."""
        had = {"gold", *self.limits}
        for _ in self.items:
            playable = [rate for rate in self.rates if had >= set(rate.takes)]
            had |= {good for rate in playable for _, goods in rate.gives for good in goods}
        return [
            Rate(it.name, {g: n for g, n in it.takes.items() if g not in self.limits}, it.gives)
            for it in self.rates
            if not it.is_intended and had >= set(it.takes)
        ]


def game(seed: int) -> Game:
    """Each item has a hidden worth. Prices lie around it, so that a few games have a loop."""
    rng = random.Random(seed)
    items = [f"item{number}" for number in range(rng.randint(6, 20))]
    limits = {"minute": rng.randint(60, 240), "energy": rng.randint(50, 200), "plot": 12}
    made = Game(items, limits, has_clock=seed % 2 == 1)
    raw = items[: len(items) // 3 + 1]
    worth = {item: float(rng.randint(5, 40)) for item in raw}

    def effort() -> dict[str, int]:
        return {"minute": rng.randint(1, 6), "energy": rng.randint(1, 8)}

    for number in range(rng.randint(2, 4)):
        finds = [(rng.randint(1, 5), {it: rng.randint(1, 5)}) for it in rng.sample(raw, 2)]
        made.rates.append(Rate(f"gather{number}", effort(), finds[: rng.randint(1, 2)], True))
    for number in range(2):
        crop = [(1, {rng.choice(raw): rng.randint(3, 9)})]
        made.rates.append(Rate(f"grow{number}", effort(), crop, True, rng.randint(1, 5)))
    for at, item in enumerate(items[len(raw) :], len(raw)):
        for way in range(rng.randint(1, 2)):
            inputs = {it: rng.randint(1, 4) for it in rng.sample(items[:at], rng.randint(1, 3))}
            outputs = {item: rng.randint(1, 3)}
            spare = [it for it in raw if it not in inputs]
            if spare and rng.random() < 0.3:
                outputs[rng.choice(spare)] = 1
            cost = sum(worth[it] * n for it, n in inputs.items())
            cost -= sum(worth[it] * n for it, n in outputs.items() if it != item)
            worth[item] = min(worth.get(item, math.inf), max(cost, 1) / outputs[item])
            work = {"minute": rng.randint(1, 5)} if rng.random() < 0.7 else {}
            made.rates.append(Rate(f"make{at}_{way}", inputs | work, [(1, outputs)]))
    for item in items:
        pay = worth[item] * (rng.uniform(0.3, 0.7) if item in raw else rng.uniform(0.6, 1.15))
        made.rates.append(Rate(f"sell({item})", {item: 1}, [(1, {"gold": max(1, int(pay))})]))
        if rng.random() < 0.6:
            price = int(worth[item] * rng.uniform(1.1, 1.6)) + 2
            made.rates.append(Rate(f"buy({item})", {"gold": price}, [(1, {item: 1})]))
    return made
