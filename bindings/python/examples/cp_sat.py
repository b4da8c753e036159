"""OR-Tools' CP-SAT proposes a schedule for the job shop, and it counts once the kernel replays it.

python bindings/python/examples/cp_sat.py examples/planning/job-shop.econ
"""

import sys
from itertools import pairwise

from ortools.sat.python import cp_model

import multiagent_economy as me

Jobs = dict[str, list[tuple[str, int]]]
Starts = dict[str, list[int]]

# What the solver is told. If that is not what the model says, the replay fails.
JOBS: Jobs = {
    "chair": [("saw", 3), ("lathe", 2), ("paint", 2)],
    "bench": [("saw", 2), ("paint", 1), ("lathe", 4)],
    "stool": [("lathe", 4), ("paint", 3), ("saw", 1)],
}


def schedule(jobs: Jobs) -> Starts:
    """The hour at which each operation of each job starts."""
    problem = cp_model.CpModel()
    horizon = sum(hours for job in jobs.values() for _, hours in job)
    makespan = problem.new_int_var(0, horizon, "makespan")
    starts = {
        name: [problem.new_int_var(0, horizon, "") for _ in job] for name, job in jobs.items()
    }
    busy: dict[str, list[cp_model.IntervalVar]] = {}
    for name, job in jobs.items():
        spans = pairwise([*starts[name], makespan])
        for (machine, hours), (start, following) in zip(job, spans, strict=True):
            problem.add(start + hours <= following)
            interval = problem.new_fixed_size_interval_var(start, hours, "")
            busy.setdefault(machine, []).append(interval)
    for intervals in busy.values():
        problem.add_no_overlap(intervals)
    problem.minimize(makespan)
    solver = cp_model.CpSolver()
    if solver.solve(problem) != cp_model.OPTIMAL:
        raise RuntimeError("CP-SAT found no best schedule")
    return {name: [solver.value(it) for it in job] for name, job in starts.items()}


def plan(jobs: Jobs, starts: Starts) -> list[str]:
    """The same schedule as firings of the model's rates."""
    makespan = max(starts[name][-1] + job[-1][1] for name, job in jobs.items())
    steps = []
    for name, job in jobs.items():
        now = 0
        for step, ((_, hours), start) in enumerate(zip(job, starts[name], strict=True)):
            steps += [f"wait({name}, {step}, {t + 1})" for t in range(now, start)]
            steps.append(f"run({name}, {step}, {start})")
            now = start + hours
        steps += [f"wait({name}, {len(job)}, {t + 1})" for t in range(now, makespan)]
    return [*steps, f"finish({makespan})"]


if __name__ == "__main__":
    try:
        print(me.confirm_plan(me.load(sys.argv[1]), plan(JOBS, schedule(JOBS))))
    except me.Error as error:
        sys.exit(str(error))
