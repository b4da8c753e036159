"""Checking evidence, and making it of steps from elsewhere."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import _engine
from ._errors import InputError
from ._json import by_slot
from ._model import Model
from ._numbers import amount, count
from ._report import Report
from ._request import Attachment, Input, Limits, attach
from ._steps import StepLike, lower_all


class Verification(Report):
    """Whether evidence holds, and what it then proves. Valid evidence may well prove a loop."""

    valid: bool
    reason: str | None
    """The first thing that is wrong."""

    @property
    def claim(self) -> dict[str, Any]:
        """What valid evidence proves, as JSON. Its `kind` says which job it is of."""
        return self.json["claim"] or {}

    @property
    def verdict(self) -> str | None:
        """That of an audit, unless it is provisional."""
        return self.claim.get("verdict")

    @property
    def costs(self) -> list[tuple[int, ...]]:
        """Those of each plan to the goal."""
        return [tuple(map(amount, it)) for it in self.claim.get("costs", ())]

    @property
    def balances(self) -> dict[str, int]:
        """All that is held at the end of a trace."""
        return by_slot(self.claim.get("balances", ()))

    def __bool__(self) -> bool:
        return self.valid

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the evidence, for `multiagent verify`."""
        Path(path).write_bytes(bytes(Attachment("evidence", self.evidence)))


def verify(evidence: Input, *, limits: Limits | None = None) -> Verification:
    """Works out again all that evidence says, and trusts no solver. Give its text or its path."""
    file = attach(evidence, "", _engine.MAX_EVIDENCE_BYTES)
    try:
        verification = Verification(None, {"verify": file}, limits)
    except InputError as error:
        error.file = file.name or error.file
        raise
    verification.evidence = file.contents
    return verification


def replay(
    model: Model, steps: Iterable[StepLike], seed: int = 0, *, limits: Limits | None = None
) -> Verification:
    """Plays some steps from the opening state, and verifies the trace. Raises `Rejected` if the
    kernel refuses one. Each draw must be followed by the outcome that the seed gives."""
    job = {"seed": count(seed, "the seed", bits=128), "steps": lower_all(steps)}
    return Verification(model, {"trace": job}, limits)


def confirm_plan(
    model: Model, steps: Iterable[StepLike], *, reviewed: bool = False, limits: Limits | None = None
) -> Verification:
    """Verifies that some steps reach the goal, and gives their `costs`, or raises `Rejected`."""
    return Verification(model, {"plan": {"steps": lower_all(steps)}}, limits, reviewed=reviewed)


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
    return Verification(model, {"loop": job}, limits, reviewed=reviewed)
