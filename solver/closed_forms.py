"""Exact results that are not rational, as sympy's expressions. One that cancels is a Fraction."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pgmquiz.solver.exact import Numeric, exact

if TYPE_CHECKING:
    import sympy

type ClosedForm = sympy.Expr
type Real = Fraction | int | ClosedForm

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)


def symbolic() -> Any:
    """The sympy module, which is slow to import."""
    import sympy

    return sympy


def closed(value: Real) -> ClosedForm:
    """Text is never parsed by sympy."""
    return symbolic().sympify(value, strict=True)


def real(value: Numeric | ClosedForm) -> Real:
    """A written number, read exactly, or an expression, which may have symbols."""
    return value if hasattr(value, "free_symbols") else exact(value)


def _plain(value: ClosedForm) -> Real:
    return Fraction(value.p, value.q) if value.is_Rational else value


def total(values: Iterable[Real]) -> Real:
    return _plain(symbolic().Add(*map(closed, values)))


def sqrt(value: Real) -> Real:
    return _plain(symbolic().sqrt(closed(value)))


@lru_cache(maxsize=4096)
def ln(value: Fraction | int) -> Real:
    """Of a positive number. sympy would spend long finding that there is nothing to simplify."""
    return Fraction(0) if value == 1 else symbolic().log(closed(value), evaluate=False)


@lru_cache(maxsize=4096)
def exp(value: Real) -> Real:
    is_simplest = isinstance(value, Fraction | int) and value not in (0, 1)
    return _plain(symbolic().exp(closed(value), evaluate=not is_simplest))


def sum_of_logs(terms: Iterable[tuple[Fraction | int, Fraction]], base: int | None = None) -> Real:
    """The sum of weight * log(value), collected on small primes so that equal sums look equal."""
    weights: dict[int, Fraction | int] = {}
    for weight, value in terms:
        if weight and not value:
            return -symbolic().oo
        for whole, signed in ((value.numerator, weight), (value.denominator, -weight)):
            for factor, times in _factors(whole).items() if weight else ():
                weights[factor] = weights.get(factor, 0) + times * signed
    return total(_weighted_log(weight, whole, base) for whole, weight in weights.items())


@lru_cache(maxsize=4096)
def _weighted_log(weight: Fraction | int, whole: int, base: int | None) -> Real:
    natural = closed(weight) * ln(whole)
    return natural if base is None else in_base(natural, base)


def in_base(natural: Real, base: int) -> Real:
    """A natural logarithm in another base."""
    return _plain(closed(natural) / ln(base))


def _factors(whole: int) -> Counter[int]:
    """The small prime factors, and what they leave."""
    factors = Counter[int]()
    for prime in _SMALL_PRIMES:
        while whole % prime == 0:
            whole //= prime
            factors[prime] += 1
    if whole > 1:
        factors[whole] = 1
    return factors
