"""The exceptions."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ._spelling import respell


@dataclass(eq=False, repr=False)
class Error(Exception):
    """Any error of this package. `code` is a short name that programs may rely on."""

    message: str
    code: str = "usage"
    help: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    others: Sequence["Error"] = ()
    """Further errors in the same input."""

    def __post_init__(self) -> None:
        super().__init__(self.message)

    def __str__(self) -> str:
        place = ":".join(str(it) for it in (self.file, self.line, self.column) if it is not None)
        text = f"{place}: {self.message}" if place else self.message
        text = f"{text} ({self.help})" if self.help else text
        return "\n".join([text, *map(str, self.others)])


class InputError(Error, ValueError):
    """A file, a name or an argument is wrong."""


class InternalError(Error):
    """A bug in the engine, which says nothing about the model."""


class Rejected(Error):
    """Some steps do not show what was said of them."""


class Stopped(Error):
    """A limit kept some steps from being checked."""


@dataclass(frozen=True)
class Obstacle:
    """One reason that the balances do not allow an exchange.

    `kind` is `shortfall`, `guard`, `cap`, `turns`, `busy`, `over`, `invariant`, `overflow` or
    `backlog`.
    """

    kind: str
    account: str | None
    asset: str | None
    amounts: dict[str, int]
    """Such as `needed`, `held` and `missing`, for a shortfall."""


class Refused(Error):
    """An exchange has changed nothing. Where `kind` is `blocked`, `obstacles` has every reason."""

    kind: str = "blocked"
    obstacles: tuple[Obstacle, ...] = ()


def _obstacle(it: dict[str, Any]) -> Obstacle:
    words = ("kind", "account", "asset", "comparison", "invariant", "worker")
    amounts = {name: int(Decimal(value)) for name, value in it.items() if name not in words}
    return Obstacle(it["kind"], it.get("account") or it.get("worker"), it.get("asset"), amounts)


def _error(it: dict[str, Any]) -> Error:
    kinds = {"internal": InternalError, "rejected": Rejected, "stopped": Stopped}
    kind = Refused if "refusal" in it else kinds.get(it["code"], InputError)
    error = kind(respell(it["message"]), it["code"], it.get("help") and respell(it["help"]))
    error.file, error.line, error.column = it.get("file"), it.get("line"), it.get("column")
    error.others = tuple(map(_error, it.get("others", ())))
    if isinstance(error, Refused):
        error.kind = it["refusal"]["kind"]
        error.obstacles = tuple(map(_obstacle, it["refusal"].get("obstacles", ())))
    return error


def from_json(text: str) -> Error:
    return _error(json.loads(text))
