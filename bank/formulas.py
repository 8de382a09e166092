"""Follow-through formulas, written with operators: `joint / evidence`, where both are parts."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from pgmquiz.bank.reals import real_text
from pgmquiz.grader.formula import Formula, Operation
from pgmquiz.solver.closed_forms import Real

type Operand = Term | Real


class Term:
    """A part, or arithmetic on parts."""

    def formula(self) -> Formula:
        raise NotImplementedError

    def entry(self, index: int) -> Term:
        """One entry of a vector, or one row of a table."""
        return _Applied("entry", self, index)

    def __add__(self, other: Operand) -> Term:
        return _Applied("sum", self, other)

    def __radd__(self, other: Operand) -> Term:
        return _Applied("sum", other, self) if other else self

    def __sub__(self, other: Operand) -> Term:
        return _Applied("difference", self, other)

    def __rsub__(self, other: Operand) -> Term:
        return _Applied("difference", other, self)

    def __neg__(self) -> Term:
        return _Applied("difference", 0, self)

    def __mul__(self, other: Operand) -> Term:
        return _Applied("product", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return self if other == 1 else _Applied("product", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return _Applied("quotient", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return _Applied("quotient", other, self)

    def __pow__(self, times: int) -> Term:
        return _Applied("product", 1, *[self] * times)


class _Applied(Term):
    def __init__(self, operation: Operation, *operands: Operand | str) -> None:
        self.operation = operation
        self.operands = operands

    def formula(self) -> Formula:
        return self._formula

    @cached_property
    def _formula(self) -> Formula:
        """Kept, since one term can occur many times in a larger one."""
        return Formula(self.operation, tuple(map(_stored, self.operands)))


def _stored(operand: Operand | str) -> Formula | str:
    if isinstance(operand, Term):
        return operand.formula()
    return operand if isinstance(operand, str) else real_text(operand)


def sum_of(operands: Sequence[Operand]) -> Term:
    """Like the next three, it keeps plain numbers as a calculation that can be shown."""
    return _Applied("sum", *operands)


def product_of(operands: Sequence[Operand]) -> Term:
    return _Applied("product", *operands)


def difference_of(left: Operand, right: Operand) -> Term:
    return _Applied("difference", left, right)


def ratio_of(top: Operand, bottom: Operand) -> Term:
    return _Applied("quotient", top, bottom)


def exp(operand: Operand) -> Term:
    return _Applied("exp", operand)


def ln(operand: Operand) -> Term:
    return _Applied("ln", operand)


def vector_of(entries: Sequence[Operand]) -> Term:
    """A vector, or from vectors a table."""
    return _Applied("list", *entries)


def largest(terms: Mapping[str, Operand]) -> Term:
    """The label whose term is the largest."""
    return _Applied("lookup", _Applied("argmax", *terms.values()), *terms)
