"""Times whole audits of real games and hard economies beside HiGHS on the bare linear program.

Usage: python3 benches/audit.py [--seed N] [--runs N] [games] [ITEMS ...]

It needs SciPy, a release build, and `../shared`. `games` audits the tables of the real games, and
each ITEMS the five hard shapes at that size: safe and with three planted prices, with unlimited and
with counted stock. It fails if an audit is undecided, or disagrees with what is known of its input.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import highs

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
COMMAND = os.environ.get("MULTIAGENT", str(ROOT / "target/release/multiagent"))
SHAPES = ["byproducts", "recycling", "barter", "deep", "tight"]
UNLIMITED = ["--stock", "unlimited"]


@dataclass
class Case:
    name: str
    files: list[Path]
    money: str | None
    has_loops: bool
    flags: list[str] = field(default_factory=list)


@dataclass
class Run:
    """One run of the command: reading, solving, the exact proof, the mend and its audit."""

    seconds: float
    megabytes: float
    report: dict[str, Any]


def games() -> Iterator[Case]:
    tables = SHARED / "games/tables"
    for name in ["cataclysm", "krastorio", "sea-block", "space-exploration"]:
        yield Case(name, [tables / name / "recipes.csv"], None, name != "space-exploration")
    flags = ["--start", "1000000", *UNLIMITED]
    for name, money in [("minecraft-server", "money"), ("ragnarok", "zeny"), ("tibia", "gold")]:
        files = [tables / name / "prices.csv", tables / name / "recipes.csv"]
        yield Case(name, files, money, True, flags)
    names = ["prices-with-box.csv", "recipes.csv", "boxes.econ"]
    yield Case(
        "ragnarok, with a box", [tables / "ragnarok" / it for it in names], "zeny", True, flags
    )


def hard(items: int, seed: int) -> Iterator[Case]:
    for shape in SHAPES:
        for planted in [0, 3]:
            with tempfile.TemporaryDirectory() as folder:
                writer = [sys.executable, str(SHARED / "tools/hard-economy"), shape, folder]
                subprocess.run([*writer, str(items), str(seed), str(planted)], check=True)
                for stock, prices in [("unlimited", "prices"), ("counted", "prices-counted")]:
                    name = f"{shape}, {stock}, {planted} planted"
                    files = [Path(folder, f"{prices}.csv"), Path(folder, "recipes.csv")]
                    flags = ["--start", str(10**15), *(UNLIMITED if stock == "unlimited" else [])]
                    yield Case(name, files, "money", planted > 0, flags)


def run(job: str, case: Case) -> Run:
    command = [COMMAND, job, *map(str, case.files), *case.flags, "--reviewed", "--json"]
    with tempfile.TemporaryFile() as output:
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.load(output))


def faults(case: Case, report: dict[str, Any], optimum: float) -> Iterator[str]:
    if report["verdict"] == "unknown" or report["stop"] or not report["complete"]:
        yield "it is undecided"
    if bool(report["loops"]) != case.has_loops or len(report["loops"]) > 30:
        yield f"it lists {len(report['loops'])} loops"
    if case.has_loops and not (report["mend"] or {}).get("proved"):
        yield "it has no proved mend"
    if not case.has_loops and report.get("bound", "0") != "0":
        yield f"its bound is {report['bound']}"
    # On some tables the interior point method ends with no optimum, and says so.
    if case.money is None and not math.isnan(optimum) and len(report["grows"]) != round(optimum):
        yield f"{len(report['grows'])} assets grow, and {round(optimum)} for HiGHS"


def compare(title: str, cases: Iterator[Case], runs: int) -> bool:
    """Prints a table, and says whether every answer was right."""
    print(f"\n| {title} | verdict | loops | audit, CPU s | MB | HiGHS, CPU s | ratio |")
    print("|---|---|---|---|---|---|---|")
    ratios, is_right = [], True
    for case in cases:
        ours = min((run("audit", case) for _ in range(runs)), key=lambda it: it.seconds)
        tables = [file for file in case.files if file.suffix == ".csv"]
        # A child's peak memory starts at its parent's, so SciPy stays out of this process.
        with ProcessPoolExecutor(1) as pool:
            theirs, optimum = pool.submit(highs.solve, tables, case.money).result()
        ratios.append(ours.seconds / theirs)
        answer = f"{ours.report['verdict']} | {len(ours.report['loops'])}"
        figures = f"{ours.seconds:.2f} | {ours.megabytes:.0f} | {theirs:.2f} | {ratios[-1]:.2f}"
        print(f"| {case.name} | {answer} | {figures} |", flush=True)
        for fault in faults(case, ours.report, optimum):
            print(f"{case.name}: {fault}", file=sys.stderr)
            is_right = False
    mean = math.exp(sum(map(math.log, ratios)) / len(ratios))
    print(f"| geometric mean | | | | | | {mean:.2f} |")
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("sets", nargs="*", default=["games"])
    asked = parser.parse_args()
    tables = [
        compare("game", games(), asked.runs)
        if name == "games"
        else compare(f"{int(name):,} items", hard(int(name), asked.seed), asked.runs)
        for name in asked.sets
    ]
    sys.exit(not all(tables))


if __name__ == "__main__":
    main()
