"""Models that are written in Python."""

import json
from collections.abc import Iterable, Mapping
from typing import Literal, Self

from . import _source
from ._errors import InputError
from ._model import Model
from ._numbers import count, digits

Goods = Mapping[str, int]
Guard = tuple[str, Literal[">=", "<=", "=="], int]


def _goods(goods: Goods | None) -> list[tuple[str, str]]:
    return [(slot, digits(amount)) for slot, amount in (goods or {}).items()]


def _guards(guards: Iterable[Guard]) -> list[tuple[str, str, str]]:
    guards = list(guards)
    if any(isinstance(it, str) or len(it) != 3 for it in guards):
        raise TypeError("each condition must be a tuple such as ('gold', '>=', 5)")
    return [(slot, comparison, digits(amount)) for slot, comparison, amount in guards]


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class Builder:
    """Declares a model, in any order. Each method returns the builder.

    A slot is `"gold"` for the first account's, or `"shop.gold"` for that of an account or a role.
    """

    def __init__(self) -> None:
        self._calls: list[dict[str, object]] = []

    def _add(self, call: str, value: object = None, /, **fields: object) -> Self:
        self._calls.append({call: fields or value})
        return self

    def _asset(self, name: str, is_currency: bool, decimals: int, most: int | None) -> Self:
        cap, decimals = None if most is None else digits(most), count(decimals, "decimals", bits=32)
        return self._add("asset", name=name, is_currency=is_currency, decimals=decimals, max=cap)

    def currency(self, name: str, *, decimals: int = 0, max: int | None = None) -> Self:
        """The asset that is audited unless another is named."""
        return self._asset(name, True, decimals, max)

    def asset(self, *names: str, decimals: int = 0, max: int | None = None) -> Self:
        """Some assets. `max` is the most that any one account may hold."""
        for name in names:
            self._asset(name, False, decimals, max)
        return self

    def account(self, name: str, holds: Goods | None = None, *, caps: Goods | None = None) -> Self:
        """An account, what it opens with, and the most that it may hold."""
        return self._add("account", name=name, holds=_goods(holds), caps=_goods(caps))

    def turns(self, turns: int) -> Self:
        """A cap on single firings."""
        return self._add("turns", digits(turns))

    def rate(
        self,
        name: str,
        consume: Goods | None = None,
        produce: Goods | None = None,
        *,
        keep: Goods | None = None,
        when: Iterable[Guard] = (),
        outcomes: Iterable[tuple[int, Goods]] = (),
        roles: Mapping[str, Iterable[str]] | None = None,
        by: str | None = None,
        intended: bool = False,
        mints: str | Iterable[str] = (),
        burns: str | Iterable[str] = (),
    ) -> Self:
        """A law. Each of `outcomes` is a weight and a prize, and `roles` lists who may play each."""
        return self._add(
            "rate",
            name=name,
            consume=_goods(consume),
            produce=_goods(produce),
            keep=_goods(keep),
            when=_guards(when),
            outcomes=[(digits(weight), _goods(prize)) for weight, prize in outcomes],
            roles=[(role, _names(accounts)) for role, accounts in (roles or {}).items()],
            by=by,
            intended=bool(intended),
            mints=_names(mints),
            burns=_names(burns),
        )

    def invariant(self, name: str, weights: Goods) -> Self:
        """A weighted sum that only a rate which mints or burns it may change."""
        return self._add("invariant", name=name, weights=_goods(weights))

    def goal(self, *conditions: Guard) -> Self:
        """What must all hold at the end of a plan."""
        return self._add("goal", _guards(conditions))

    def minimize(self, weights: Goods) -> Self:
        """One cost of a plan. Call it again for a less important one."""
        return self._add("minimize", _goods(weights))

    def player(
        self, name: str, *, sees: Iterable[str] | None = None, reward: Goods | None = None
    ) -> Self:
        """Lets an account choose. It `sees` its own `"card"`, `"board.*"` or `"*.gold"`, or all."""
        seen = None if sees is None else _names(sees)
        if seen == []:
            raise InputError("`sees` is empty", help="name a slot, if only the player's reward")
        return self._add("player", name=name, sees=seen, reward=_goods(reward))

    def end_when(self, *conditions: Guard) -> Self:
        """Ends play once any one of these holds."""
        return self._add("end", _guards(conditions))

    def policy(self, name: str, rate: str, *, when: Iterable[Guard] = ()) -> Self:
        """Adds a choice at the end of a priority list."""
        return self._add("policy", name=name, rate=rate, when=_guards(when))

    def assumption(self, id: str, text: str, *, resolved: bool = False) -> Self:
        """What the model takes for granted. While one is open, every finding is provisional."""
        return self._add("assumption", id=id, text=text, resolved=bool(resolved))

    def build(self) -> Model:
        """Checks every name and amount."""
        return Model(*_source.make(_source.Source(calls=json.dumps(self._calls))))
