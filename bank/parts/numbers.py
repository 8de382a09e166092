"""Parts that are answered with a number, several numbers, or a formula."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import partial
from math import isclose
from typing import Any

from pgmquiz.bank.parts.ask import Ask
from pgmquiz.bank.reals import as_fraction, formula_text, is_rational, real_text
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.kinds.arrays import TablePart, VectorPart
from pgmquiz.grader.kinds.expression import ExpressionPart
from pgmquiz.grader.kinds.numeric import IntegerPart, NumberPart
from pgmquiz.grader.numerals import exact_decimal, fraction_text, rounded_text
from pgmquiz.grader.reading.expressions import Domain, read_expression
from pgmquiz.grader.reading.numbers import read_number
from pgmquiz.grader.tolerance import MOST_DIGITS, default_tolerance, read_tolerance
from pgmquiz.solver.closed_forms import Real

_Flat = tuple[Fraction, ...]


@dataclass(frozen=True, eq=False)
class Numeric[V](Ask[V]):
    """Marked to three significant figures, unless `exact`, which suits short results only.

    `decimal` prints a terminating key as a decimal. A `probability` must lie between 0 and 1.
    """

    _: KW_ONLY
    exact: bool = False
    decimal: bool = False
    probability: bool = False
    tolerance: str | None = None  # an instructor's rule, in place of the three figures

    def flat(self, value: V) -> Sequence[Real]:
        raise NotImplementedError

    def normal(self, value: V) -> _Flat:
        return tuple(map(as_fraction, self.flat(value)))

    def confusable(self, one: _Flat, other: _Flat) -> bool:
        if self.tolerance is not None:
            reach = partial(read_tolerance, self.tolerance)
            return all(abs(a - b) <= reach(a) + reach(b) for a, b in zip(one, other, strict=True))
        return one == other if self.exact else all(map(_overlap, one, other, strict=True))

    def agrees(self, second: Any) -> bool:
        """A second result in floating point need only be close. That suits irrational keys."""
        if self.also or not any(isinstance(own, float) for own in self.flat(second)):
            return super().agrees(second)
        # A closed form is read back from its text, so that what is confirmed is what is stored.
        keys = (
            as_fraction(own) if is_rational(own) else read_number(real_text(own))
            for own in self.flat(self.value)
        )
        pairs = zip(self.normal(second), keys, strict=True)
        return all(isclose(own, key, abs_tol=1e-14) for own, key in pairs)

    def entry_text(self, value: Real) -> str:
        ends = self.decimal and is_rational(value) and exact_decimal(as_fraction(value))
        return ends or real_text(value)


def _overlap(one: Fraction, other: Fraction) -> bool:
    # Each tolerance is at most 1% of its value, so this keeps the two ranges apart.
    left, right = one.numerator * other.denominator, other.numerator * one.denominator
    if 100 * abs(left - right) > abs(left) + abs(right):
        return False
    return abs(one - other) <= default_tolerance(one) + default_tolerance(other)


class Number(Numeric[Real]):
    """One number, rational or in closed form."""

    def flat(self, value: Real) -> Sequence[Real]:
        return (value,)

    def typed(self, value: Real) -> str:
        """A wrong answer in closed form is rounded, as that is much quicker to read back."""
        if self.exact or is_rational(value) or value in (self.value, *self.also):
            return self.entry_text(value)
        if read_tolerance(self.tolerance, wrong := as_fraction(value)):
            return rounded_text(wrong, MOST_DIGITS + 2)
        return real_text(value)

    def stored(self, **fields: Any) -> AnyPart:
        margin = 0 if self.exact else default_tolerance(as_fraction(self.value))
        return NumberPart(
            **fields,
            tolerance=self.tolerance or fraction_text(margin),
            probability=self.probability,
        )


@dataclass(frozen=True, eq=False)
class Probability(Number):
    probability: bool = field(default=True, kw_only=True)


@dataclass(frozen=True, eq=False)
class Exact(Number):
    """A short result that need not be whole, such as an energy."""

    exact: bool = field(default=True, kw_only=True)


class Count(Exact):
    """A whole number."""

    def stored(self, **fields: Any) -> AnyPart:
        return IntegerPart(**fields, tolerance="0")


@dataclass(frozen=True, eq=False)
class _Array[V](Numeric[V]):
    """In an order that the prompt states. `labels` let a student name the entries, or the rows."""

    labels: Sequence[str] = field(default=(), kw_only=True)

    def rules(self) -> dict[str, Any]:
        tolerance = "0" if self.exact else self.tolerance
        return {"tolerance": tolerance, "probability": self.probability, "labels": (*self.labels,)}


class Vector(_Array[Sequence[Real]]):
    def flat(self, value: Sequence[Real]) -> Sequence[Real]:
        return value

    def typed(self, value: Sequence[Real]) -> str:
        return f"({', '.join(map(self.entry_text, value))})"

    def stored(self, **fields: Any) -> AnyPart:
        return VectorPart(**fields, **self.rules())


class Table(_Array[Sequence[Sequence[Real]]]):
    def flat(self, value: Sequence[Sequence[Real]]) -> Sequence[Real]:
        return [entry for row in value for entry in row]

    def typed(self, value: Sequence[Sequence[Real]]) -> str:
        return "; ".join(", ".join(map(self.entry_text, row)) for row in value)

    def stored(self, **fields: Any) -> AnyPart:
        return TablePart(**fields, **self.rules())


@dataclass(frozen=True, eq=False)
class Expression(Ask[Any]):
    """A formula in `symbols`: sympy's, or text such as "2n - 1" that is also valid LaTeX."""

    symbols: Mapping[str, Domain] = field(kw_only=True)

    def normal(self, value: Any) -> Hashable:
        return read_expression(self.typed(value), self.symbols)

    def confusable(self, one: Any, other: Any) -> bool:
        return bool(one.agrees_with(other))

    def agrees(self, second: Any) -> bool:
        return self.passes(self.normal(second))

    def typed(self, value: Any) -> str:
        return value if isinstance(value, str) else formula_text(value)

    def stored(self, **fields: Any) -> AnyPart:
        return ExpressionPart(**fields, symbols=dict(self.symbols))
