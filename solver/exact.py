"""Numbers taken as they are written: 0.1 is one tenth, and "1/6" is a sixth."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from pgmquiz.solver.errors import ModelError

Numeric = Fraction | int | str | float | Decimal

# Three digits of exponent cover every float, and keep 1e999999999 from being expanded.
_HUGE_EXPONENT = re.compile(r"[eE][-+]?0*[1-9][\d_]{3}")


def ratio(value: Numeric) -> tuple[int, int]:
    """The numerator and denominator of a number, in lowest terms."""
    return value.as_integer_ratio() if type(value) is Fraction else _written_ratio(value)


def exact(value: Numeric) -> Fraction:
    return Fraction(*ratio(value))


@lru_cache(maxsize=4096, typed=True)
def _written_ratio(value: Numeric) -> tuple[int, int]:
    text = str(value)
    if _HUGE_EXPONENT.search(text):
        raise ModelError(f"the exponent of {text} is too large")
    try:
        return Fraction(text.replace(" / ", "/")).as_integer_ratio()
    except (ValueError, ZeroDivisionError):
        raise ModelError(f"'{text}' is not a number; write it like 0.25 or 1/4") from None
