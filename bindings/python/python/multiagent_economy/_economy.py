"""An economy to step and fork."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from . import _engine
from ._display import Shown
from ._frames import Frame, to_frame
from ._json import by_slot
from ._numbers import amount, count, digits
from ._steps import Exchange, StepLike, lift_exchange, lower, lower_all

if TYPE_CHECKING:
    from ._model import Model


@dataclass(frozen=True)
class Change:
    """What an exchange did to one slot."""

    account: str
    asset: str
    before: int
    after: int


@dataclass(frozen=True)
class Receipt:
    """The whole effect of an exchange, with that of its outcome if it was a draw."""

    steps: tuple[Exchange, ...]
    """The firing, and then any outcome."""
    changes: tuple[Change, ...]


def _receipt(text: str) -> Receipt:
    receipts = json.loads(text)
    before: dict[tuple[str, str], int] = {}
    after = {}
    for change in (it for receipt in receipts for it in receipt["changes"]):
        slot = change["account"], change["asset"]
        before.setdefault(slot, amount(change["before"]))
        after[slot] = amount(change["after"])
    changed = sorted(slot for slot in before if before[slot] != after[slot])
    return Receipt(
        tuple(lift_exchange(it["exchange"]) for it in receipts),
        tuple(Change(*slot, before[slot], after[slot]) for slot in changed),
    )


class Economy(Shown):
    """A model and its balances, which change by exchanges and in no other way."""

    def __init__(self, model: "Model", seed: int = 0) -> None:
        self.model = model
        self._native = _engine.Economy(model._native, count(seed, "the seed", bits=128))

    def __getitem__(self, slot: str) -> int:
        """What `"gold"` or `"shop.gold"` holds. A name that is not declared is an error."""
        return amount(self._native.balance(slot))

    def balances(self, player: str | None = None) -> dict[str, int]:
        """What each slot holds, or each that a player sees."""
        return by_slot(json.loads(self._native.balances(player)))

    @property
    def goal_holds(self) -> bool:
        """Whether the model has a goal, and it holds."""
        return self._native.goal_holds()

    def applicable(self, player: str | None = None) -> list[Exchange]:
        """Every exchange of one unit that would be accepted now, or each of a player's."""
        return [lift_exchange(it) for it in json.loads(self._native.applicable(player))]

    def assess(self, exchange: Exchange | str) -> Receipt:
        """The receipt that an exchange would get, without any outcome. Nothing changes."""
        return _receipt(self._native.assess(json.dumps(lower(exchange))))

    def apply(self, exchange: Exchange | str) -> Receipt:
        """Commits an exchange and settles its draw, or raises `Refused` and changes nothing."""
        return _receipt(self._native.apply(json.dumps(lower(exchange))))

    def run(self, steps: Iterable[StepLike]) -> None:
        """Commits a plan whole, or raises `Refused` and changes nothing."""
        self._native = self._native.after(json.dumps(lower_all(steps)))

    def fork(self) -> Self:
        """An isolated copy, in constant time."""
        fork = object.__new__(type(self))
        fork.model, fork._native = self.model, self._native.fork()
        return fork

    __copy__ = fork

    def to_frame(self) -> Frame:
        """A row for each slot."""
        goods = json.loads(self._native.balances(None))
        rows = ({**it, "amount": amount(it["amount"])} for it in goods)
        return to_frame(rows, ["account", "asset", "amount", "decimals"])

    def text(self, all: bool = False) -> str:
        """Each slot that holds anything, or with `all`, each slot. It is in minor units."""
        held = self.balances().items()
        return ", ".join(f"{slot}: {digits(units)}" for slot, units in held if units or all)

    def __getstate__(self) -> tuple["Model", str]:
        return self.model, self._native.snapshot()

    def __setstate__(self, state: tuple["Model", str]) -> None:
        self.model = state[0]
        self._native = _engine.Economy.resume(self.model._native, state[1])
