"""An exact machine for economies.

Find the loops that make money from nothing, or prove that there are none. Every amount is an
`int` of minor units, and every rule is the Rust engine's.
"""

from . import _engine
from ._audit import Audit, Fix, Loop, Plan, accept, audit
from ._balance import Balance, balance
from ._builder import Builder
from ._diff import Diff, diff
from ._economy import Change, Due, Economy, Receipt
from ._environments import make_env, make_multi_env, make_vector_env
from ._errors import Error, InputError, InternalError, Obstacle, Refused, Rejected, Stopped
from ._evidence import Verification, confirm_loop, confirm_plan, replay, verify
from ._model import Model, from_tables, load, parse
from ._request import Limits
from ._search import Exploration, Search, Solution, explore, search, solve
from ._simulate import Distribution, Mcts, Simulation, simulate
from ._steps import Exchange, Repeat
from ._sweep import Sweep, sweep
from ._tune import Tuning, tune

__version__: str = _engine.VERSION

__all__ = [
    "Audit",
    "Balance",
    "Builder",
    "Change",
    "Diff",
    "Distribution",
    "Due",
    "Economy",
    "Error",
    "Exchange",
    "Exploration",
    "Fix",
    "InputError",
    "InternalError",
    "Limits",
    "Loop",
    "Mcts",
    "Model",
    "Obstacle",
    "Plan",
    "Receipt",
    "Refused",
    "Rejected",
    "Repeat",
    "Search",
    "Simulation",
    "Solution",
    "Stopped",
    "Sweep",
    "Tuning",
    "Verification",
    "accept",
    "audit",
    "balance",
    "confirm_loop",
    "confirm_plan",
    "diff",
    "explore",
    "from_tables",
    "load",
    "make_env",
    "make_multi_env",
    "make_vector_env",
    "parse",
    "replay",
    "search",
    "simulate",
    "solve",
    "sweep",
    "tune",
    "verify",
]

# Tracebacks and pickles then give the public name, which stays when a file is split.
for _name in __all__:
    if hasattr(globals()[_name], "__qualname__"):
        globals()[_name].__module__ = __name__
