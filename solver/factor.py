"""The factor algebra under every inference: fix, multiply and sum out, all exactly.

A table holds Python integers over one denominator. That makes a product one multiplication, with
no greatest common divisor to find until the answer is read.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgmquiz.solver.exact import Numeric, over_one_denominator, ratio

Scope = tuple[str, ...]
Table = NDArray[Any]  # of Python integers

_WHOLE_AXIS = slice(None)
# The tables of exercises have the same few entries again and again.
_reduced: Callable[[int, int], Fraction] = lru_cache(maxsize=1024)(Fraction)


class Factor:
    """A non-negative number for each setting of the nodes in `scope`, one axis to a node."""

    __slots__ = ("denominator", "scope", "table")

    def __init__(self, scope: Scope, table: Table, denominator: int = 1) -> None:
        self.scope = scope
        self.table = table
        self.denominator = denominator

    @classmethod
    def of(cls, scope: Scope, shape: Sequence[int], values: Sequence[Numeric]) -> Factor:
        """Build from flat values in which the last node varies fastest."""
        numerators, denominator = over_one_denominator(values)
        return cls(scope, np.array(numerators, object).reshape(shape), denominator)

    def __repr__(self) -> str:
        return f"Factor({self.scope}, [{', '.join(map(str, self.values))}])"

    @property
    def values(self) -> list[Fraction]:
        return [_reduced(numerator, self.denominator) for numerator in self.table.ravel().tolist()]

    @property
    def total(self) -> Fraction:
        return Fraction(sum(self.table.ravel().tolist()), self.denominator)

    def at(self, indexes: Mapping[str, int]) -> Fraction:
        return Fraction(self.table[tuple([indexes[node] for node in self.scope])], self.denominator)

    def fix(self, indexes: Mapping[str, int]) -> Factor:
        """Keep the slice that agrees with the given state indexes."""
        if indexes.keys().isdisjoint(self.scope):
            return self
        cut: list[Any] = []
        free: Scope = ()
        for node in self.scope:
            if node in indexes:
                cut.append(indexes[node])
            else:
                cut.append(_WHOLE_AXIS)
                free += (node,)
        cut.append(...)  # so that a single entry is still an array
        return Factor(free, self.table[tuple(cut)], self.denominator)

    def in_lowest_terms(self) -> Factor:
        if (common := gcd(self.denominator, *self.table.ravel().tolist())) == 1:
            return self
        return Factor(
            self.scope, np.asarray(self.table // common, object), self.denominator // common
        )

    def scaled(self, multiplier: Numeric) -> Factor:
        top, bottom = ratio(multiplier)
        return Factor(self.scope, np.asarray(self.table * top, object), self.denominator * bottom)

    def normalised(self) -> Factor:
        return Factor(self.scope, self.table, sum(self.table.ravel().tolist()))


def multiply(
    factors: Sequence[Factor],
    *,
    summing: str | None = None,
    onto: Scope | None = None,
    at_once: bool = False,
) -> Factor:
    """Multiply factors, then sum out the node `summing`, or every node that is not in `onto`.

    `at_once` says that the product is so small that one pass over all the factors is quickest.
    """
    if len(factors) > 3 and not at_once:
        factors = _fold_smallest(factors)
    axes: dict[str, int] = {}
    operands: list[Any] = []
    denominator = 1
    for factor in factors:
        operands += factor.table, [axes.setdefault(node, len(axes)) for node in factor.scope]
        denominator *= factor.denominator
    if onto is None:
        if summing is not None:
            del axes[summing]
        onto, kept = tuple(axes), list(axes.values())
    else:
        kept = [axes[node] for node in onto]
    table: Any = np.einsum(*operands, kept) if operands else 1
    return Factor(onto, table if onto else np.array(table, object), denominator)


def _fold_smallest(factors: Sequence[Factor]) -> list[Factor]:
    # einsum multiplies every operand into every entry, so small ones are combined first.
    product, *middle, largest = sorted(factors, key=lambda factor: factor.table.size)
    for factor in middle:
        product = multiply([product, factor])
    return [product, largest]
