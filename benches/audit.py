"""Times whole audits of price and recipe tables beside HiGHS on the bare linear program.

Usage: python3 benches/audit.py [ITEMS ...]

It needs SciPy, a release build, and `../shared`. With no argument it audits the Minecraft tables.
Each ITEMS adds a generated economy of that size, once with no loop and once with ten.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
RUNS = 5


@dataclass
class Audit:
    """One run of the command: reading, solving and the exact proof."""

    seconds: float
    megabytes: float
    answer: str


def audit(prices: Path, recipes: Path) -> Audit:
    command = [str(ROOT / "target/release/multiagent"), "audit", str(prices), str(recipes)]
    command += ["--start", "1000000000", "--stock", "unlimited", "--reviewed", "--json"]
    with tempfile.TemporaryFile() as output:
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        output.seek(0)
        report = json.load(output)
    answer = f"{report['verdict']}, {len(report['loops'])} loops"
    return Audit(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, answer)


def highs_seconds(prices: Path, recipes: Path) -> float:
    """CPU time to find the best mix of at most one firing of each rate. Reading is not counted."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    items: dict[str, int] = {}
    uses: list[tuple[float, int, int]] = []
    costs: list[float] = []

    def use(item: str, amount: float) -> None:
        uses.append((amount, items.setdefault(item, len(items)), len(costs)))

    for row in csv.DictReader(prices.read_text().splitlines()):
        for column, sign in [("buy", 1), ("sell", -1)]:
            if row[column]:
                use(row["item"], -sign)
                costs.append(sign * float(row[column]))
    for row in csv.DictReader(recipes.read_text().splitlines()):
        for column, sign in [("inputs", 1), ("outputs", -1)]:
            for good in row[column].split("+"):
                *count, item = good.split()
                use(item, sign * float(count[0] if count else 1))
        costs.append(0)
    amounts, rows, columns = zip(*uses, strict=True)
    matrix = coo_array((amounts, (rows, columns)), shape=(len(items), len(costs))).tocsr()
    start = time.process_time()
    result = linprog(costs, matrix, [0] * len(items), bounds=(0, 1), method="highs-ipm")
    if not result.success:
        sys.exit(f"HiGHS failed: {result.message}")
    return time.process_time() - start


def compare(name: str, prices: Path, recipes: Path) -> None:
    ours = min((audit(prices, recipes) for _ in range(RUNS)), key=lambda run: run.seconds)
    # A child's peak memory starts at its parent's, so SciPy stays out of this process.
    with ProcessPoolExecutor(1) as pool:
        theirs = min(pool.submit(highs_seconds, prices, recipes).result() for _ in range(2))
    figures = f"{ours.seconds:.3f} | {ours.megabytes:.0f} | {theirs:.3f}"
    print(f"| {name} | {ours.answer} | {figures} | {ours.seconds / theirs:.2f} |", flush=True)


def main(sizes: list[str]) -> None:
    print("| tables | answer | audit, CPU s | MB | HiGHS, CPU s | ratio |")
    print("|---|---|---|---|---|---|")
    tables = SHARED / "tables/minecraft-1.21"
    for prices in sorted(tables.glob("prices-*.csv")):
        compare(f"Minecraft, `{prices.name}`", prices, tables / "recipes.csv")
    for size in sizes:
        for loops in ["0", "10"]:
            with tempfile.TemporaryDirectory() as folder:
                writer = str(SHARED / "tools/big-economy")
                subprocess.run([sys.executable, writer, folder, size, "1", loops], check=True)
                files = Path(folder, "prices.csv"), Path(folder, "recipes.csv")
                compare(f"{int(size):,} items, {loops} planted", *files)


if __name__ == "__main__":
    main(sys.argv[1:])
