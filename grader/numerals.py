"""Exact numbers as text, rounded or not. No float is involved."""

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

Rational = Fraction | int


def fraction_text(value: Rational) -> str:
    # Decimal prints integers of any length; str() refuses beyond 4,300 digits.
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    return f"{top:f}" if bottom == 1 else f"{top:f}/{bottom:f}"


def to_figures(value: Rational, figures: int) -> Decimal:
    """Round to significant figures, halves away from zero."""
    context = Context(figures, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def rounded_text(value: Rational, figures: int = 3) -> str:
    """Like 0.455 or 0.0860. A value that needs fewer figures is not padded."""
    rounded = to_figures(value, figures)
    return f"{rounded:f}" if -7 < rounded.adjusted() < 12 else f"{rounded:e}".replace("+", "")


def exact_decimal(value: Rational, figures: int = 6) -> str | None:
    """The value as a decimal, if that many significant figures hold it exactly."""
    rounded = to_figures(value, figures)
    return f"{rounded:f}" if Fraction(rounded) == value and abs(rounded.adjusted()) < 12 else None


def last_place(value: Rational, figures: int) -> Fraction:
    """One unit in the given significant figure of a value that is not zero."""
    top, bottom = abs(value.numerator), value.denominator
    exponent = Decimal(top).adjusted() - Decimal(bottom).adjusted()
    if top * 10 ** max(-exponent, 0) < bottom * 10 ** max(exponent, 0):
        exponent -= 1
    exponent -= figures - 1
    return Fraction(10**exponent) if exponent >= 0 else Fraction(1, 10**-exponent)


def describe(value: Rational) -> str:
    """How a value is echoed to the person who typed it."""
    if value.denominator == 1 and abs(value.numerator) < 10**15:
        return str(value.numerator)
    if decimal := exact_decimal(value, 12):
        return decimal
    if max(abs(value.numerator), value.denominator) < 10**9:
        return f"{fraction_text(value)} ≈ {rounded_text(value, 6)}"
    return f"≈ {rounded_text(value, 6)}"


def each_number(rounding: Callable[[Fraction], Fraction], key: Any) -> Any:
    """Round a number, or every number of a vector or a table."""
    if isinstance(key, tuple):
        return tuple(each_number(rounding, entry) for entry in key)
    return rounding(key) if isinstance(key, Fraction) else key
