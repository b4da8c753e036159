"""Checking evidence, and making it of steps from elsewhere."""

import json
import os
from collections.abc import Iterable
from typing import Any

from . import _engine, _source
from ._display import Page, counted
from ._economy import by_slot
from ._errors import InputError
from ._jobs import Limits, Report, caps, run
from ._model import Model, vouched
from ._numbers import amount, count, major
from ._steps import StepLike, lower_all


class Verification(Report):
    """Whether evidence holds, and what it then proves. Valid evidence may well prove a loop."""

    def __init__(self, report: dict[str, Any], evidence: str | bytes) -> None:
        super().__init__(report)
        self.valid: bool = report["valid"]
        self.reason: str | None = report["reason"]
        """The first thing that is wrong."""
        self.claim: dict[str, Any] = report["claim"] or {}
        """What valid evidence proves, as JSON. Its `kind` says which job it is of."""
        self.verdict: str | None = self.claim.get("verdict")
        """That of an audit, unless it is provisional."""
        self.costs = [tuple(map(amount, it)) for it in self.claim.get("costs", ())]
        """Those of each plan to the goal."""
        self.balances = by_slot(self.claim.get("balances", ()))
        """All that is held at the end of a trace."""
        self.evidence = evidence

    def __bool__(self) -> bool:
        return self.valid

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the evidence, for `multiagent verify`."""
        with open(path, "wb") as file:
            file.write(self.evidence.encode() if isinstance(self.evidence, str) else self.evidence)

    def _page(self) -> Page:
        claim = self.claim
        if not self.valid:
            answer = f"Invalid evidence: {self.reason}." if self.reason else "It was not checked."
            return self._paged(answer, [], [], "It proves nothing.")
        rows: list[tuple[str, object]] = [("claim", claim["kind"])]
        for audit in claim.get("audits", [claim] if claim["kind"] == "audit" else []):
            rows.append((audit["target"], audit["verdict"] or "no verdict, as it is provisional"))
            for loop in audit["loops"]:
                proof = (
                    f"certified as a {loop['certificate']}" if loop["certificate"] else "replayed"
                )
                rows.append(("loop", f"+{major(amount(loop['gain']), audit['decimals'])}, {proof}"))
        for loop in (claim.get("inquiry") or {}).get("loops", ()):
            gain = major(amount(loop["gain"]), loop["decimals"])
            rows.append(("further loop", f"+{gain} {loop['target']}, replayed"))
        for costs in self.costs:
            parts = zip(costs, claim["minimize"], strict=True)
            words = (f"{major(n, it['decimals'])} {it['name'] or 'steps'}" for n, it in parts)
            rows.append(("plan", ", ".join(words)))
        if claim["kind"] == "trace":
            rows.append(
                ("play", f"{counted(amount(claim['firings']), 'step')}, seed {claim['seed']}")
            )
        notes = self._caveats()
        return Page("Valid evidence.", ["of", "what holds"], rows, notes)


def verify(
    evidence: str | bytes | os.PathLike[str], *, limits: Limits | None = None
) -> Verification:
    """Works out again all that evidence says, and trusts no solver. Give its text or its path."""
    if isinstance(evidence, bytes):
        return Verification(json.loads(_engine.verify(evidence, caps(limits))), evidence)
    if isinstance(evidence, str) and evidence.lstrip("\ufeff \t\r\n").startswith("{"):
        return Verification(json.loads(_engine.verify(evidence.encode(), caps(limits))), evidence)
    name, contents = _source.read_file(os.fsdecode(evidence), _engine.MAX_EVIDENCE_BYTES)
    try:
        return verify(contents, limits=limits)
    except InputError as error:
        error.file = name
        raise


def replay(
    model: Model, steps: Iterable[StepLike], seed: int = 0, *, limits: Limits | None = None
) -> Verification:
    """Plays some steps from the opening state, and verifies the trace. Raises `Rejected` if the
    kernel refuses one. Each draw must be followed by the outcome that the seed gives."""
    job = {"seed": count(seed, "the seed", bits=128), "steps": lower_all(steps)}
    return Verification(*run(vouched(model, False), "trace", limits, **job))


def confirm_plan(
    model: Model, steps: Iterable[StepLike], *, reviewed: bool = False, limits: Limits | None = None
) -> Verification:
    """Verifies that some steps reach the goal, and gives their `costs`, or raises `Rejected`."""
    return Verification(*run(vouched(model, reviewed), "plan", limits, steps=lower_all(steps)))


def confirm_loop(
    model: Model,
    steps: Iterable[StepLike],
    *,
    setup: Iterable[StepLike] = (),
    target: str | None = None,
    reviewed: bool = False,
    limits: Limits | None = None,
) -> Verification:
    """Verifies that some steps gain and use nothing up, or raises `Rejected`.

    The `verdict` is `unbounded` if they are certified to repeat forever.
    """
    job = {"setup": lower_all(setup), "steps": lower_all(steps), "target": target}
    return Verification(*run(vouched(model, reviewed), "loop", limits, **job))
