"""Numbers that are rational or in closed form, as a student could type them.

An instructor's own family may give sympy's expressions wherever ours give closed forms.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Context
from fractions import Fraction
from functools import lru_cache
from numbers import Rational

from pgmquiz.grader.numerals import exact_decimal, fraction_text, rounded_text, to_figures
from pgmquiz.grader.reading.arithmetic import evaluate
from pgmquiz.solver.closed_forms import ClosedForm, in_decimal

type Real = Fraction | int | ClosedForm

_LONGEST = 240  # characters; the grader reads only so much, and nobody would type more


def is_rational(value: Real) -> bool:
    return isinstance(value, Rational)


def as_fraction(value: Real | float) -> Fraction:
    """The value itself if it is rational, and otherwise the 50 digits that the grader holds."""
    if isinstance(value, Fraction):
        return value
    return Fraction(value) if isinstance(value, int | float) else _held(value)


@lru_cache(maxsize=1024)
def _held(value: ClosedForm) -> Fraction:
    if isinstance(value, ClosedForm):
        return Fraction(Context(prec=50).plus(in_decimal(value)))
    return evaluate(formula_text(value)).number


def rounded_to(value: Fraction | int, figures: int) -> Fraction:
    return Fraction(to_figures(value, figures))


def normalised(weights: Sequence[Fraction | int]) -> tuple[Fraction, ...]:
    total = sum(weights)
    return tuple(Fraction(weight, total) for weight in weights)


def real_text(value: Real) -> str:
    """Like 5/11 or 1/(1 + exp(-7/5))."""
    text = fraction_text(value) if isinstance(value, Fraction | int) else formula_text(value)
    return text if len(text) <= _LONGEST else rounded_text(as_fraction(value), 45)


def formula_text(value: Real) -> str:
    if isinstance(value, ClosedForm):
        return str(value)
    return re.sub(r"\bE\b", "e", str(value)).replace("**", "^").replace("log(", "ln(")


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
