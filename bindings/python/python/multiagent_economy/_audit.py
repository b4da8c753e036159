"""The audit."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ._display import Page, counted, listed
from ._economy import by_slot
from ._frames import to_frame
from ._jobs import Limits, Report, run
from ._model import Model, vouched
from ._numbers import amount, digits, major, optional
from ._steps import Step, lift

if TYPE_CHECKING:
    import pandas as pd

Verdict = Literal["unbounded", "bounded", "fair", "unknown"]


@dataclass(frozen=True)
class Plan:
    """Steps from the opening state, and what they gain."""

    gain: int
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Fix:
    """A change that ends a loop: a rate adds `now` to the target, and may add `at_most`."""

    rate: str
    now: int
    at_most: int
    file: str | None
    line: int | None


@dataclass(frozen=True)
class Loop:
    """Steps that raise their target, can be played again, and use up nothing but limits."""

    id: str
    target: str
    decimals: int
    gain: int
    """Of one pass, or of an average one where `basis` is `expected`."""
    basis: Literal["certain", "expected"]
    certificate: Literal["cycle", "surplus"] | None
    withheld: tuple[str, ...]
    """Why it has no certificate."""
    capital: int
    rates: tuple[str, ...]
    setup: tuple[Step, ...]
    steps: tuple[Step, ...]
    leftovers: dict[str, int]
    fixes: tuple[Fix, ...]
    needs: dict[str, int] = field(default_factory=dict)
    """The money or the items that are added to the start before the set-up."""
    limited_by: dict[str, int] = field(default_factory=dict)
    """What one pass uses up, such as time, stock or someone's money."""


def _fix(it: dict[str, Any]) -> Fix:
    return Fix(it["rate"], amount(it["from"]), amount(it["to"]), it.get("file"), it.get("line"))


def _loop(it: dict[str, Any]) -> Loop:
    return Loop(
        **{name: it[name] for name in ("id", "target", "decimals", "basis", "certificate")},
        gain=amount(it["gain"]),
        withheld=tuple(it["withheld"]),
        capital=amount(it["capital"]),
        rates=tuple(it["rates"]),
        setup=lift(it["setup"]),
        steps=lift(it["steps"]),
        leftovers=by_slot(it["leftovers"]),
        fixes=tuple(map(_fix, it["fixes"])),
        needs=by_slot(it["needs"]),
        limited_by=by_slot(it["limitedBy"]),
    )


def _catch(loop: Loop) -> str:
    """What stands between a loop and an endless gain from the start."""
    needs = f" It needs more {listed(loop.needs)} than the start has." * bool(loop.needs)
    return needs + f" It is held back only by {listed(loop.limited_by)}." * bool(loop.limited_by)


def _advice(loop: Loop) -> str:
    def words(fix: Fix) -> str:
        pays = fix.now > 0 and fix.at_most >= 0
        change = major(abs(fix.at_most), loop.decimals)
        return f"let {fix.rate} {'pay at most' if pays else 'cost at least'} {change}"

    return ", or ".join(map(words, loop.fixes[:2]))


class Audit(Report):
    """What an audit has shown. Amounts are in minor units of the target."""

    def __init__(self, report: dict[str, Any], evidence: str) -> None:
        super().__init__(report)
        self.verdict: Verdict = report["verdict"]
        self.loops = [_loop(it) for it in report["loops"]]
        self.target: str | None = report["target"]
        """It is `None` where several assets were audited, and the verdict is the worst of them."""
        self.decimals: int = report["decimals"]
        self.complete: bool = report["complete"]
        """Whether no other loop is left, once these are mended."""
        self.bound = optional(report.get("bound"))
        """The target never rises more than this above its start."""
        best = report.get("best")
        self.best = Plan(amount(best["gain"]), lift(best["steps"])) if best else None
        self.certificate: Literal["prices", "exhaustion"] | None = report.get("certificate")
        self.warnings = [f"Warning: {it['message']}." for it in report["warnings"]]
        """What could hide a loop."""
        self.evidence = evidence
        """The text of a file that `verify` checks."""

    def to_frame(self) -> "pd.DataFrame":
        """A row for each loop."""
        heads = ["id", "target", "gain", "decimals", "capital", "basis", "certificate", "rates"]
        return to_frame(map(vars, self.loops), heads)

    def _summary(self) -> dict[str, object]:
        answer = {"verdict": self.verdict, "loops": len(self.loops), "bound": self.bound}
        return {**answer, "status": self.status, **super()._summary()}

    def _answer(self) -> str:
        target = self.target or listed(dict.fromkeys(it.target for it in self.loops)) or "assets"
        loops = counted(len(self.loops), "loop")
        if self.verdict == "unbounded":
            return f"Unlimited {target}: {loops}."
        if self.loops:
            first = self.loops[0]
            gain = f"{major(first.gain, first.decimals)} {first.target}"
            return f"{loops} can gain, the first {gain} in a pass.{_catch(first)}"
        if self.verdict == "unknown":
            return "Unknown: neither a loop nor a bound was shown. This is no all-clear."
        if self.bound is not None:
            return f"Bounded: at most {major(self.bound, self.decimals)} {target} can be gained."
        if self.verdict == "fair":
            luck = " or luck" if self.json.get("basis") == "expected" else ""
            return f"Fair: only intended rates{luck} make {target} from nothing."
        return "Bounded: no asset grows without end."

    def _page(self) -> Page:
        rows = [
            (
                f"+{major(it.gain, it.decimals)} {it.target}"
                + " on average" * (it.basis != "certain"),
                listed(it.steps if it.basis == "certain" else it.rates),
                major(it.capital, it.decimals),
                _advice(it),
            )
            for it in self.loops
        ]
        answer, notes = self._answer(), self.warnings[:5]
        most = optional(self.json.get("maxGain"))
        if most is not None and self.best and self.best.gain > most:
            gains = (major(it, self.decimals) for it in (self.best.gain, most))
            answer = "A plan gains {}, which is above {}. ".format(*gains) + answer
        if self.status == "provisional":
            answer = f"Provisional. {answer}"
        if self.loops and not self.complete:
            notes.append("There may be other loops.")
        return self._paged(answer, ["a pass gains", "steps", "needs", "fix"], rows, *notes)


def audit(
    model: Model,
    reviewed: bool = False,
    *,
    target: str | None = None,
    max_gain: int | None = None,
    closed: bool = False,
    limits: Limits | None = None,
) -> Audit:
    """Finds the loops that make the target from nothing, or proves a bound.

    The target is each currency, or with none, every asset. `reviewed` vouches for the model, and a
    gain above `max_gain` is a finding too. With `closed`, the start is all there is, so no loop is
    listed that needs more money or a found item.
    """
    most = None if max_gain is None else digits(max_gain)
    engine = vouched(model, reviewed)
    return Audit(*run(engine, "audit", limits, target=target, max_gain=most, closed=closed))
