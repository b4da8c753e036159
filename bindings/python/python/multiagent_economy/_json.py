"""The library's JSON as Python's values, guided by their type annotations."""

import re
from collections.abc import Iterable
from dataclasses import is_dataclass
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from ._numbers import amount
from ._steps import Steps, lift

# These keys are keywords in Python, or say too little.
_KEYS = {"now": "from", "at_most": "to", "together_with": "with", "modifiers": "with"}


def by_slot(goods: Iterable[dict[str, Any]]) -> dict[str, int]:
    return {f"{it['account']}.{it['asset']}": amount(it["amount"]) for it in goods}


@cache
def _declared(owner: type) -> list[tuple[str, str, Any]]:
    """The name, the key in JSON and the type of each public attribute."""
    return [
        (name, _KEYS.get(name) or re.sub("_(.)", lambda cut: cut[1].upper(), name), kind)
        for name, kind in get_type_hints(owner).items()
        if not name.startswith("_")
    ]


def fields_of(owner: type, json: dict[str, Any]) -> dict[str, Any]:
    return {name: _value(kind, json.get(key)) for name, key, kind in _declared(owner)}


def _value(kind: Any, json: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind == Steps:
        return lift(json or ())
    if origin in (list, tuple):
        return origin(_value(arguments[0], it) for it in json or ())
    if json is None:
        return None
    if origin is UnionType:
        return _value(arguments[0], json)
    if origin is dict and isinstance(json, list):
        return by_slot(json)
    if origin is dict:
        return {key: _value(arguments[1], it) for key, it in json.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**fields_of(kind, json))
    if kind is Decimal:
        return Decimal(json)
    return amount(json) if kind is int else json
