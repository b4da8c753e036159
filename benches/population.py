"""Times a population of Willowmere's players, beside the route through a file of trajectories.

Usage: python3 benches/population.py [--runs N] [MIX ...]

It needs a release build. Each MIX, such as casual=700,best=300, plays 90 days on one thread. Its
peer writes every step of one in a hundred of those players, which the kernel replays. It fails if
the money of either does not add up, or if the file does not end with the supply that is reported.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COMMAND = os.environ.get("MULTIAGENT", str(ROOT / "target/release/multiagent"))
GAME = ROOT / "examples/willowmere/mended"
MIXES = ["casual=700,best=300", "best=1000", "random=1000", "casual=7000,best=3000"]
SAMPLE = 100


@dataclass
class Run:
    """One run of the command: reading, planning, playing and the report."""

    seconds: float
    megabytes: float
    report: dict[str, Any]

    @property
    def firings(self) -> float:
        return float(self.report["runs"] * self.report["steps"]["mean"])

    def adds_up(self) -> bool:
        money = self.report["money"]
        held = money["opening"]
        for week in money["weeks"]:
            held += week["faucets"] - week["sinks"]
            if held != week["supply"]["total"]:
                return False
        return bool(held == money["supply"]["total"] and self.report["unfinished"] == 0)


def run(mix: str, *flags: str) -> Run:
    command = [COMMAND, "simulate", str(GAME), "--population", mix, "--days", "90"]
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen([*command, "--threads", "1", "--json", *flags], stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"{mix} was not played to its end")
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.load(output))


def through_trajectories(mix: str) -> tuple[Run, int]:
    """A sample of a mix, and the gold that its players end with by the file."""
    groups = (group.rsplit("=", 1) for group in mix.split(","))
    sample = ",".join(f"{name}={max(1, int(players) // SAMPLE)}" for name, players in groups)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "steps.csv")
        played = run(sample, "--trajectories", str(file))
        with file.open(newline="") as rows:
            closing = {row["run"]: row["player.gold"] for row in csv.DictReader(rows)}
    return played, sum(map(int, closing.values()))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("mixes", nargs="*", default=MIXES)
    asked = parser.parse_args()
    print(
        "| population | million firings | CPU s | MB | µs a firing | through trajectories | "
        "ratio of times | ratio of memory |\n|---|---|---|---|---|---|---|---|"
    )
    for mix in asked.mixes:
        ours = min((run(mix) for _ in range(asked.runs)), key=lambda it: it.seconds)
        peer, gold = through_trajectories(mix)
        own, theirs = (1e6 * it.seconds / it.firings for it in [ours, peer])
        costs = f"{ours.firings / 1e6:.1f} | {ours.seconds:.1f} | {ours.megabytes:.0f} | {own:.2f}"
        ratios = f"{own / theirs:.3f} | {ours.megabytes / peer.megabytes:.2f}"
        print(f"| `{mix}` | {costs} | {theirs:.1f} | {ratios} |", flush=True)
        if not (ours.adds_up() and peer.adds_up()):
            sys.exit(f"the money of {mix} does not add up")
        if gold != peer.report["money"]["supply"]["total"]:
            sys.exit(f"the trajectories of {mix} end with {gold} gold, which is not the supply")


if __name__ == "__main__":
    main()
