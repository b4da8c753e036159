"""Numbers on their way to the engine and back. None is ever rounded."""

import operator
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import SupportsIndex

from ._errors import InputError

Value = str | int | float | Decimal | Fraction
"""A number or a word, as a file would have it."""

_FLOAT_DIGITS = 15
_MOST_DIGITS = 20_000
_TOO_LARGE = 10**_MOST_DIGITS


def whole(number: SupportsIndex, what: str) -> int:
    try:
        return operator.index(number)
    except TypeError:
        raise TypeError(f"{what} must be an int, not {type(number).__name__}") from None


def count(number: SupportsIndex, what: str, least: int = 0, bits: int = 64) -> int:
    value = whole(number, what)
    if not least <= value < 1 << bits:
        raise InputError(f"{what} must be at least {least}, and below 2**{bits}")
    return value


def digits(amount: SupportsIndex) -> str:
    """Goes through `Decimal`, since `str` and `int` refuse more than 4,300 digits."""
    value = whole(amount, "an amount, which is in minor units,")
    if abs(value) >= _TOO_LARGE:
        raise InputError(f"an amount has more than {_MOST_DIGITS} digits", "too-large")
    return format(Decimal(value), "f")


def amount(text: str) -> int:
    return int(Decimal(text))


def optional(text: str | None) -> int | None:
    return None if text is None else amount(text)


def major(minor: int, decimals: int) -> str:
    text = digits(minor).lstrip("-").zfill(decimals + 1)
    return "-" * (minor < 0) + (f"{text[:-decimals]}.{text[-decimals:]}" if decimals else text)


def written(value: object) -> str:
    """A float is read as it prints, unless that shows that it has been rounded."""
    match value:
        case str():
            return value
        case bool():
            return str(value).lower()
        case Integral():
            return digits(int(value))
        case Fraction():
            return str(value)
        case Decimal() | Real():
            exact = Decimal(str(value))
            if not exact.is_finite() or abs(exact.adjusted()) > _MOST_DIGITS:
                raise InputError(f"{value} is not a number that a model can hold", "bad-amount")
            if not isinstance(value, Decimal):
                exact = exact.normalize()
                if max(len(exact.as_tuple().digits), exact.adjusted() + 1) > _FLOAT_DIGITS:
                    advice = "round it, or give an int, a Decimal or a str"
                    raise InputError(f"the float {value} may not be exact", "bad-amount", advice)
            return format(exact, "f")
    raise TypeError(f"a value must be a number or a str, not {type(value).__name__}")
