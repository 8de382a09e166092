"""Numbers taken as they are written: 0.1 is one tenth, and "1/6" is a sixth."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import floor, gcd, lcm
from operator import itemgetter
from typing import Any

from pgmquiz.solver.errors import ModelError

Numeric = Fraction | int | str | float | Decimal

MAX_EXPONENT, MAX_DIGITS = 1_000, 4_000
TOO_MANY_DIGITS = f"a number has more than {MAX_DIGITS:,} digits"
_BOTTOM = itemgetter(1)
_BILLION = 10**9


def ratio(value: Numeric) -> tuple[int, int]:
    """The numerator and denominator of a number, in lowest terms."""
    return value.as_integer_ratio() if type(value) is Fraction else _written_ratio(value)


def over_one_denominator(values: Sequence[Numeric]) -> tuple[list[int], int]:
    if type(values[0]) is float and (billionths := _billionths(values)):
        common = gcd(_BILLION, *billionths)
        return [own // common for own in billionths], _BILLION // common
    # Hashing a Fraction for the cache would take longer than reading it.
    read = ratio if type(values[0]) is Fraction else _written_ratio
    ratios = list(map(read, values))
    denominator = lcm(*map(_BOTTOM, ratios))
    return [top * (denominator // bottom) for top, bottom in ratios], denominator


def _billionths(values: Sequence[Any]) -> list[int] | None:
    """Floats from 0 to 1 with at most nine places, read without printing them.

    No two such decimals make the same float, so one that gives the float back is the one written.
    """
    found = []
    for value in values:
        if type(value) is not float or not 0.0 <= value <= 1.0:
            return None
        found.append(nearest := floor(value * 1e9 + 0.5))
        if nearest / 1e9 != value:
            return None
    return found


def exact(value: Numeric) -> Fraction:
    return value if type(value) is Fraction else Fraction(*_written_ratio(value))


def exact_sum(values: Sequence[Fraction]) -> Fraction:
    """Like the product below, it reduces once, where sum would at every step."""
    numerators, denominator = over_one_denominator(values) if values else ([], 1)
    return Fraction(sum(numerators), denominator)


def exact_product(values: Iterable[Fraction]) -> Fraction:
    top = bottom = 1
    for numerator, denominator in map(Fraction.as_integer_ratio, values):
        top, bottom = top * numerator, bottom * denominator
    return Fraction(top, bottom)


@lru_cache(maxsize=4096, typed=True)
def _written_ratio(value: Numeric) -> tuple[int, int]:
    if type(value) is int or type(value) is Fraction:
        return value.as_integer_ratio()
    if len(text := str(value)) > MAX_DIGITS:
        raise ModelError(TOO_MANY_DIGITS)
    try:
        if "/" in text:
            return Fraction(text.replace(" / ", "/")).as_integer_ratio()
        written = Decimal(text)
        if abs(written.adjusted()) <= MAX_EXPONENT:
            return written.as_integer_ratio()
    except ValueError, ArithmeticError:
        raise ModelError(f"'{text[:40]}' is not a number; write it like 0.25 or 1/4") from None
    raise ModelError(f"the exponent of {text[:40]} is beyond {MAX_EXPONENT:,}")
