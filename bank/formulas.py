"""Follow-through formulas, written with operators: `joint / evidence`, where both are parts."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from pgmquiz.grader.formula import Formula, Operation
from pgmquiz.grader.numerals import fraction_text

Operand: TypeAlias = "Term | Fraction | int"


class Term:
    """A part, or arithmetic on parts."""

    def formula(self) -> Formula:
        raise NotImplementedError

    def __add__(self, other: Operand) -> "Term":
        return _Applied("sum", self, other)

    def __radd__(self, other: Operand) -> "Term":
        return _Applied("sum", other, self) if other else self

    def __sub__(self, other: Operand) -> "Term":
        return _Applied("difference", self, other)

    def __rsub__(self, other: Operand) -> "Term":
        return _Applied("difference", other, self)

    def __mul__(self, other: Operand) -> "Term":
        return _Applied("product", self, other)

    def __rmul__(self, other: Operand) -> "Term":
        return self if other == 1 else _Applied("product", other, self)

    def __truediv__(self, other: Operand) -> "Term":
        return _Applied("quotient", self, other)

    def __rtruediv__(self, other: Operand) -> "Term":
        return _Applied("quotient", other, self)


class _Applied(Term):
    def __init__(self, operation: Operation, *operands: "Operand | str") -> None:
        self.operation = operation
        self.operands = operands

    def formula(self) -> Formula:
        return Formula(self.operation, tuple(map(_stored, self.operands)))


def _stored(operand: "Operand | str") -> Formula | str:
    if isinstance(operand, Term):
        return operand.formula()
    return operand if isinstance(operand, str) else fraction_text(operand)


def largest(terms: Mapping[str, Operand]) -> Term:
    """The label whose term is the largest."""
    return _Applied("lookup", _Applied("argmax", *terms.values()), *terms)
