"""An economy to step and fork."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Self

from . import _engine
from ._display import Shown
from ._frames import Frame, to_frame
from ._json import by_slot, fields_of
from ._numbers import amount, count, digits, optional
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
class Due:
    """What the clock will do `after` so many milliseconds.

    It fires a `rate`, brings an `amount` of an `asset` to an `account`, or lets a `worker` be free.
    """

    kind: Literal["rate", "goods", "free"]
    after: int
    rate: str | None = None
    account: str | None = None
    asset: str | None = None
    amount: int | None = None
    worker: str | None = None


@dataclass(frozen=True)
class Receipt:
    """The whole effect of an exchange, with that of its outcome if it was a draw."""

    steps: tuple[Exchange, ...]
    """The firing, and then any outcome."""
    changes: tuple[Change, ...]
    elapsed: int = 0
    """The milliseconds that passed."""
    fired: tuple[str, ...] = ()
    """The rates that the clock fired in that time, in order. `changes` includes theirs."""
    begun: tuple[Due, ...] = ()
    """The goods that are now on their way, and the end of its worker's work."""


def _due(events: Iterable[dict[str, object]]) -> list[Due]:
    return [Due(**fields_of(Due, it)) for it in events]


def _receipt(text: str) -> Receipt:
    receipts = json.loads(text)
    before: dict[tuple[str, str], int] = {}
    after = {}
    for change in (it for receipt in receipts for it in receipt["changes"]):
        slot = change["account"], change["asset"]
        before.setdefault(slot, amount(change["before"]))
        after[slot] = amount(change["after"])
    changed = sorted(slot for slot in before if before[slot] != after[slot])
    elapsed, begun = 0, list[Due]()
    for receipt in receipts:
        # The time of a draw passes in its outcome, after its firing has sent goods.
        span = amount(receipt.get("elapsed", "0"))
        begun = [replace(it, after=it.after - span) for it in begun if it.after > span]
        begun += _due(receipt.get("begun", ()))
        elapsed += span
    return Receipt(
        tuple(lift_exchange(it["exchange"]) for it in receipts),
        tuple(Change(*slot, before[slot], after[slot]) for slot in changed),
        elapsed,
        tuple(firing["exchange"]["rate"] for it in receipts for firing in it.get("fired", ())),
        tuple(begun),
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
    def time(self) -> int | None:
        """The milliseconds that have passed, in a model with time."""
        return optional(self._native.time())

    def due(self, player: str | None = None) -> list[Due]:
        """What the clock will do, or what a player sees of that. `"wait"` moves on to the first."""
        return _due(json.loads(self._native.due(player)))

    @property
    def goal_holds(self) -> bool:
        """Whether the model has a goal, and it holds."""
        return self._native.goal_holds()

    def applicable(self, player: str | None = None) -> list[Exchange]:
        """Every exchange of one unit that would be accepted now, or each of a player's.

        Of a rate with more than 1,000 ways to choose, it has only the lowest and the highest.
        """
        return [lift_exchange(it) for it in json.loads(self._native.applicable(player))]

    def choices(self, exchange: Exchange | str, number: str) -> range:
        """What one firing may choose for a number now. A condition may still refuse some of it."""
        ends = self._native.ends(json.dumps(lower(exchange)), number)
        return range(0) if ends is None else range(amount(ends[0]), amount(ends[1]) + 1)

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
