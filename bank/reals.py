"""Numbers that are rational or in closed form, as a student could type them."""

import re
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache, reduce
from numbers import Rational

from pgmquiz.grader.numerals import exact_decimal, fraction_text, rounded_text, to_figures
from pgmquiz.solver.closed_forms import ClosedForm, Real, symbolic

_WORKING, _HELD = Context(prec=60), Context(prec=50)
_LONGEST = 240  # characters; the grader reads only so much, and nobody would type more


def is_rational(value: Real) -> bool:
    return isinstance(value, Rational)


def as_fraction(value: Real | float) -> Fraction:
    """The value itself if it is rational, and otherwise to 50 digits, as the grader holds it."""
    if isinstance(value, Fraction):
        return value
    return Fraction(value if isinstance(value, int | float) else _HELD.plus(_worked(value)))


@lru_cache(maxsize=4096)
def _worked(value: ClosedForm) -> Decimal:
    """Piece by piece, since a problem's answers share their logarithms and their sums."""
    if value.is_Add or value.is_Mul:
        return reduce(_WORKING.add if value.is_Add else _WORKING.multiply, map(_worked, value.args))
    if value.is_Pow and value.exp.is_Integer:
        return _WORKING.power(_worked(value.base), int(value.exp))
    return Decimal(str(value.evalf(_WORKING.prec)))


def rounded_to(value: Fraction | int, figures: int) -> Fraction:
    return Fraction(to_figures(value, figures))


def normalised(weights: Sequence[Fraction | int]) -> tuple[Fraction, ...]:
    total = sum(weights)
    return tuple(Fraction(weight, total) for weight in weights)


def real_text(value: Real) -> str:
    """Like 5/11 or 1/(1 + exp(-7/5))."""
    text = fraction_text(value) if isinstance(value, Fraction | int) else formula_text(value)
    return text if len(text) <= _LONGEST else rounded_text(as_fraction(value), 45)


@lru_cache(maxsize=1024)
def formula_text(value: ClosedForm) -> str:
    text = symbolic().sstr(value, order="none")  # sorting the terms would take twice as long
    return re.sub(r"\bE\b", "e", text).replace("**", "^").replace("log(", "ln(")


def sum_text(terms: Iterable[tuple[Fraction | int, str]]) -> str:
    """Like 2x - 0.5, from each coefficient and what it multiplies. It is valid LaTeX too."""
    text = ""
    for coefficient, name in terms:
        if size := abs(Fraction(coefficient)):
            digits = exact_decimal(size) or f"({fraction_text(size)})"
            text += (
                f" {'-' if coefficient < 0 else '+'} {'' if name and size == 1 else digits}{name}"
            )
    return text.removeprefix(" + ").replace(" - ", "-", text.startswith(" - ")) or "0"
