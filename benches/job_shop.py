"""Solves job shops in the OR-Library's format with each solver, and prints a Markdown table.

python3 benches/job_shop.py target/release/multiagent ../shared/jobshop/ft06.txt
"""

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path

Shop = list[list[tuple[int, int]]]


def read(path: Path) -> Shop:
    """The machine and the duration of each operation of each job."""
    lines = [line for line in path.read_text().splitlines() if line.strip() and line[0] != "#"]
    jobs = [[int(word) for word in line.split()] for line in lines[1:]]
    return [list(zip(job[::2], job[1::2], strict=True)) for job in jobs]


def first_come(shop: Shop) -> int:
    """The makespan if the operation that can start soonest always goes next."""
    done, ready, free = [0] * len(shop), [0] * len(shop), [0] * len(shop[0])
    for _ in range(sum(map(len, shop))):
        waiting = [j for j, job in enumerate(shop) if done[j] < len(job)]
        start, j = min((max(ready[j], free[shop[j][done[j]][0]]), j) for j in waiting)
        machine, duration = shop[j][done[j]]
        ready[j] = free[machine] = start + duration
        done[j] += 1
    return max(ready)


def model(shop: Shop, horizon: int) -> str:
    """The time-indexed encoding, in which each job and each machine is a token."""
    machines, last = range(len(shop[0])), len(shop[0])
    tracks = [f"m{m}" for m in machines]
    tracks += [f"j{j}_{k}" for j in range(len(shop)) for k in range(last + 1)]
    opening = [f"m{m}_0" for m in machines] + [f"j{j}_0_0" for j in range(len(shop))]
    lines = ["asset finished, makespan", "goal finished >= 1", "minimize makespan"]
    lines.append("account shop: " + " + ".join(opening))
    for track in tracks:
        lines.append("asset " + ", ".join(f"{track}_{t}" for t in range(horizon + 1)))
        lines += [f"rate wait_{track}_{t}: {track}_{t} -> {track}_{t + 1}" for t in range(horizon)]
    for j, job in enumerate(shop):
        for k, (m, d) in enumerate(job):
            for t in range(horizon - d + 1):
                after = f"j{j}_{k + 1}_{t + d} + m{m}_{t + d}"
                lines.append(f"rate run_{j}_{k}_{t}: j{j}_{k}_{t} + m{m}_{t} -> {after}")
    for t in range(1, horizon + 1):
        jobs = " + ".join(f"j{j}_{last}_{t}" for j in range(len(shop)))
        lines.append(f"rate finish_{t}: {jobs} -> finished + {t} makespan")
    return "\n".join(lines) + "\n"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("shops", type=Path, nargs="+")
    parser.add_argument("--solvers", default="cp,astar,dijkstra")
    parser.add_argument("--seconds", default="60")
    parser.add_argument("--horizon", type=int, help="default: a quarter above first come")
    args = parser.parse_args()
    print("| shop | horizon | solver | makespan | proved | lower bound | stop | CPU seconds |")
    print("|---|---|---|---|---|---|---|---|")
    for path in args.shops:
        shop = read(path)
        horizon = args.horizon or first_come(shop) * 5 // 4
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "shop.econ"
            file.write_text(model(shop, horizon))
            for solver in args.solvers.split(","):
                command = [args.binary, "solve", str(file), "--json", "--solver", solver]
                command += ["--max-seconds", args.seconds]
                before = cpu_seconds()
                ran = subprocess.run(command, capture_output=True, check=False)
                report = json.loads(ran.stdout)
                if "error" in report:
                    raise SystemExit(report["error"]["message"])
                found = [report.get(key) for key in ("cost", "optimal", "lowerBound", "stop")]
                cells = [path.stem, horizon, solver, *found, f"{cpu_seconds() - before:.1f}"]
                print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main()
