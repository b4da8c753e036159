"""The exceptions."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any


class Error(Exception):
    """Any error of this package. `code` is a short name that programs may rely on."""

    def __init__(
        self,
        message: str,
        code: str = "usage",
        help: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.code, self.help = message, code, help
        self.file, self.line, self.column = file, line, column

    def __str__(self) -> str:
        place = ":".join(str(it) for it in (self.file, self.line, self.column) if it is not None)
        text = f"{place}: {self.message}" if place else self.message
        return f"{text} ({self.help})" if self.help else text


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

    `kind` is `shortfall`, `guard`, `cap`, `turns`, `invariant` or `overflow`.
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
    words = ("kind", "account", "asset", "comparison", "invariant")
    amounts = {name: int(Decimal(value)) for name, value in it.items() if name not in words}
    return Obstacle(it["kind"], it.get("account"), it.get("asset"), amounts)


def from_json(text: str) -> Error:
    fields = json.loads(text)
    if refusal := fields.pop("refusal", None):
        refused = Refused(**fields)
        refused.kind = refusal["kind"]
        refused.obstacles = tuple(map(_obstacle, refusal.get("obstacles", ())))
        return refused
    kinds = {"internal": InternalError, "rejected": Rejected, "stopped": Stopped}
    return kinds.get(fields["code"], InputError)(**fields)
