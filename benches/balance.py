"""Holds `balance` against HiGHS on random games, and times it beside the audit on large ones.

Usage: python3 benches/balance.py [--games N] [--runs N] [ITEMS ...]

It needs SciPy and a build of the command. Each ITEMS times the five hard shapes at that size, with a
day's energy and work added, and needs `../shared`. It fails if any figure disagrees.
"""

import argparse
import csv
import json
import math
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import audit
from random_games import NUDGE, Game, Rate, game

#: Each figure with its name, as `balance` gives it and as HiGHS does.
Figures = Iterator[tuple[str, str, float | None, float | None]]


def balance(text: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.econ")
        path.write_text(text)
        command = [audit.COMMAND, "balance", str(path), "--per", "day", "--json"]
        ran = subprocess.run(command, capture_output=True, check=False)
        report: dict[str, Any] = json.loads(ran.stdout)
        return report


def nudged(rate: Rate) -> Rate:
    """So little of a rate that the best plan keeps its shape."""
    changes = {good: amount * NUDGE for good, amount in rate.changes().items()}
    return Rate(rate.name, {}, [(1, changes)])


def worths(made: Game, report: dict[str, Any], income: float) -> Figures:
    limits = {limit["asset"]: limit["worth"] for limit in report["limits"]}
    for good in [*made.limits, *made.items]:
        ours = limits.get(good) if good in made.limits else report["values"][good]
        yield "worth", good, ours, ((made.income({good: NUDGE}) or 0) - income) / NUDGE
    for activity in report["activities"]:
        rate = next(it for it in made.rates if it.name == activity["rate"])
        forced = made.income(forced=nudged(rate))
        loss = None if forced is None else max(0, (income - forced) / NUDGE)
        yield "shortfall", rate.name, activity["shortfall"], loss


def margins(made: Game, report: dict[str, Any]) -> Figures:
    trades = made.trades()
    ours = {margin["rate"]: margin["breakEven"] for margin in report["margins"]}
    for sale in (rate for rate in trades if rate.name.startswith("sell")):
        gain = made.most(trades, {}, sale)
        theirs = None if gain is None else sale.changes()["gold"] - gain
        yield "margin", sale.name, ours.get(sale.name), theirs

    def pays(bonus: float) -> bool:
        def raised(rate: Rate) -> Rate:
            gives = {g: n * (1 + bonus) if g == "gold" else n for g, n in rate.gives[0][1].items()}
            return replace(rate, gives=[(1, gives)])

        return made.most(list(map(raised, trades)), {}) == math.inf

    if (bonus := report["safeBonus"]) is not None:
        yield "bonus", "is the greatest", True, not pays(bonus - NUDGE) and pays(bonus + NUDGE)


def figures(made: Game, report: dict[str, Any]) -> Figures:
    income = made.income()
    yield "income", "", report["income"], None if income == math.inf else income
    if report["income"] is not None and income is not None:
        yield from worths(made, report, income)
    has_loop = made.most(made.trades(), {}) == math.inf
    yield "loop", "", bool(report["loops"]), has_loop
    if not has_loop:
        yield from margins(made, report)


def agree(games: int) -> bool:
    counts: Counter[str] = Counter()
    shares = []
    for seed in range(games):
        made = game(seed)
        report = balance(made.text())
        for kind, name, ours, theirs in figures(made, report):
            counts[kind] += 1
            is_near = ours is not None and theirs is not None
            if ours != theirs and not (
                is_near and math.isclose(ours or 0, theirs or 0, abs_tol=1e-3)
            ):
                print(f"game {seed}: {kind} {name} is {ours}, and {theirs} for HiGHS")
                counts["that disagree"] += 1
        if report["income"]:
            counts["exact"] += report["exact"]
            counts["unproved"] += not report["proved"]
            shares.append((report["reached"] or 0) / report["income"])
    print(f"{games} games:", ", ".join(f"{count} {kind}" for kind, count in counts.items()))
    if shares:
        print(f"replays earn {min(shares):.1%} of the income at the least, of {len(shares)}")
    return not counts["that disagree"] and not counts["unproved"]


def with_work(case: audit.Case) -> audit.Case:
    """The case with a day's energy and minutes, and 200 ways to turn them into its items."""
    rng, prices = random.Random(0), csv.DictReader(case.files[0].read_text().splitlines())
    items = sorted({row["item"] for row in prices})
    lines = ["asset energy, minute", "intended rate day: nothing -> 100 energy + 120 minute"]
    for item in rng.sample(items, 200):
        effort = f"{rng.randint(1, 9)} energy + {rng.randint(1, 9)} minute"
        lines.append(f"intended rate gather({item}): {effort} -> {rng.randint(1, 5)} {item}")
    path = case.files[0].with_name("work.econ")
    path.write_text("\n".join(lines) + "\n")
    return replace(case, files=[*case.files, path])


def race(items: int, runs: int) -> bool:
    print(f"\n| {items:,} items | income | audit, CPU s | balance | MB | ratio |")
    print("|---|---|---|---|---|---|")
    is_right = True
    for case in map(with_work, audit.hard(items, 1)):
        audited, balanced = (
            min((audit.run(job, case) for _ in range(runs)), key=lambda run: run.seconds)
            for job in ["audit", "balance"]
        )
        times = f"{audited.seconds:.2f} | {balanced.seconds:.2f} | {balanced.megabytes:.0f}"
        report, ratio = balanced.report, balanced.seconds / audited.seconds
        answer = "a loop" if report["unpacedLoops"] else "exact" if report["exact"] else "inexact"
        print(f"| {case.name} | {answer} | {times} | {ratio:.1f} |", flush=True)
        if report["stop"] or not (report["income"] or report["unpacedLoops"]):
            print(f"{case.name}: it has neither an income nor a loop", file=sys.stderr)
            is_right = False
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("items", nargs="*", type=int)
    asked = parser.parse_args()
    checks = [agree(asked.games), *(race(items, asked.runs) for items in asked.items)]
    sys.exit(not all(checks))


if __name__ == "__main__":
    main()
