"""Models that are written in Python."""

import json
from collections.abc import Iterable, Mapping
from typing import Literal, Self

from . import _source
from ._errors import InputError
from ._model import Model
from ._numbers import count, digits

Goods = Mapping[str, int]
Formula = int | str
"""Minor units, or arithmetic as `.econ` has it, which is in major units."""
Formulas = Mapping[str, Formula]
Guard = tuple[str, Literal[">=", "<=", "=="], int]


def _goods(goods: Goods | None) -> list[tuple[str, str]]:
    return [(slot, digits(amount)) for slot, amount in (goods or {}).items()]


def _formula(formula: Formula) -> object:
    return {"formula": formula} if isinstance(formula, str) else digits(formula)


def _formulas(goods: Formulas | None) -> list[tuple[str, object]]:
    return [(slot, _formula(amount)) for slot, amount in (goods or {}).items()]


def _duration(text: str | None) -> str | None:
    if not isinstance(text, str | None):
        raise TypeError(f"a duration must be a str such as '2 days', not {type(text).__name__}")
    return text


def _ranges(choose: Mapping[str, tuple[Formula, Formula]]) -> list[tuple[str, object, object]]:
    if any(not isinstance(ends, tuple | list) or len(ends) != 2 for ends in choose.values()):
        raise TypeError("each number to choose needs its least and its most, such as (1, 500)")
    return [(name, _formula(least), _formula(most)) for name, (least, most) in choose.items()]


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
        consume: Formulas | None = None,
        produce: Formulas | None = None,
        *,
        keep: Formulas | None = None,
        when: Iterable[Guard] = (),
        provided: str | Iterable[str] = (),
        outcomes: Iterable[tuple[Formula, Formulas]] = (),
        choose: Mapping[str, tuple[Formula, Formula]] | None = None,
        set: Formulas | None = None,
        takes: str | None = None,
        after: str | None = None,
        every: str | None = None,
        roles: Mapping[str, Iterable[str]] | None = None,
        by: str | None = None,
        intended: bool = False,
        mints: str | Iterable[str] = (),
        burns: str | Iterable[str] = (),
    ) -> Self:
        """A law. Each of `outcomes` is a weight and a prize, and `roles` lists who may play each.

        An amount or a weight may be a formula, such as `"floor(5% * saved)"`, and `provided` has
        conditions that are. `choose` has the least and the most of each number that an exchange
        picks. `takes`, `after` and `every` are durations, such as `"2 days"`.
        """
        return self._add(
            "rate",
            name=name,
            consume=_formulas(consume),
            produce=_formulas(produce),
            keep=_formulas(keep),
            when=_guards(when),
            outcomes=[(_formula(weight), _formulas(prize)) for weight, prize in outcomes],
            provided=_names(provided),
            choose=_ranges(choose or {}),
            set=_formulas(set),
            takes=_duration(takes),
            after=_duration(after),
            every=_duration(every),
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
        """One cost of a plan, such as `{"time": 1}`. Call it again for a less important one."""
        return self._add("minimize", _goods(weights))

    def target(self, weights: Goods) -> Self:
        """The sum that is audited in place of the currency, such as `{"cash": 1, "debt": -1}`."""
        return self._add("target", _goods(weights))

    def allow(self, goods: Goods, *, per: str) -> Self:
        """The most of each good that all play may earn in the long run, `per` such as `"day"`."""
        return self._add("allow", goods=_goods(goods), per=_duration(per))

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
