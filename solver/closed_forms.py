"""Exact numbers that are not rational: sums of logarithms, exponentials, roots and quotients.

Like terms are collected, and a result that is left with a rational term alone is a Fraction.
sympy would do as much, but it takes longer to import than a whole sheet takes to draw. It is loaded
only for what a caller asks of it: `sympy.sympify` accepts a closed form.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property, lru_cache
from math import isqrt, prod
from typing import Any, NamedTuple

type Real = Fraction | ClosedForm
type _Operand = Real | int

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)
_WORKING = Context(prec=60, Emin=MIN_EMIN, Emax=MAX_EMAX)
_PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494459")
_IN_DECIMAL: dict[str, Callable[..., Decimal]] = {
    "1": lambda: Decimal(1),
    "pi": lambda: _PI,
    "oo": lambda: Decimal("Infinity"),
    "ln": _WORKING.ln,
    "exp": _WORKING.exp,
    "sqrt": _WORKING.sqrt,
    "*": _WORKING.multiply,
    "/": _WORKING.divide,
}


class _Atom(NamedTuple):
    """What a term is a multiple of: a constant, a function's value, a product or a quotient."""

    name: str
    operands: tuple[_Operand, ...] = ()

    def __str__(self) -> str:
        if self.name in ("*", "/"):
            return self.name.join(map(_bracketed, self.operands))
        return f"{self.name}({_text(*self.operands)})" if self.operands else self.name

    def in_sympy(self) -> Any:
        import sympy

        operands = list(map(sympy.sympify, self.operands))
        match self.name:
            case "1":
                return sympy.S.One
            case "*":
                return sympy.Mul(*operands)
            case "/":
                return operands[0] / operands[1]
        named = getattr(sympy, self.name)
        return named(*operands) if operands else named


_ONE = _Atom("1")


@dataclass(frozen=True, repr=False)
class ClosedForm:
    """A sum of atoms, each with a weight that is not 0. Its text is as a student could type it."""

    terms: Mapping[_Atom, Fraction | int]

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __repr__(self) -> str:
        return self._written

    @cached_property
    def _written(self) -> str:
        ordered = sorted(self.terms.items(), key=lambda term: (term[1] < 0, term[0] != _ONE))
        return " + ".join(_term_text(*term) for term in ordered).replace("+ -", "- ")

    def _sympy_(self) -> Any:
        import sympy

        return sympy.Add(*(atom.in_sympy() * weight for atom, weight in self.terms.items()))

    def evalf(self, figures: int = 15) -> Any:
        return self._sympy_().evalf(figures)

    def __float__(self) -> float:
        return float(in_decimal(self))

    def __add__(self, other: _Operand) -> Real:
        return total([self, other]) if isinstance(other, _OPERANDS) else NotImplemented

    __radd__ = __add__

    def __neg__(self) -> Real:
        return self * -1

    def __sub__(self, other: _Operand) -> Real:
        return self + -other

    def __rsub__(self, other: _Operand) -> Real:
        return -self + other

    def __mul__(self, other: _Operand) -> Real:
        if isinstance(other, ClosedForm):
            return _lone("*", self, other)
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return _collected({atom: weight * other for atom, weight in self.terms.items()})

    __rmul__ = __mul__

    def __truediv__(self, other: _Operand) -> Real:
        if not isinstance(other, ClosedForm):
            return self * Fraction(1, other) if isinstance(other, _OPERANDS) else NotImplemented
        if self.terms.keys() == other.terms.keys():
            ratios = {Fraction(weight, other.terms[atom]) for atom, weight in self.terms.items()}
            if len(ratios) == 1:
                return ratios.pop()
        return _lone("/", self, other)

    def __rtruediv__(self, other: Fraction | int) -> Real:
        return _lone("/", other, self) if other else Fraction(0)


_OPERANDS = (ClosedForm, int, Fraction)


def _lone(name: str, *operands: _Operand) -> ClosedForm:
    return ClosedForm({_Atom(name, operands): 1})


PI = _lone("pi")


def _terms(value: _Operand) -> Mapping[_Atom, Fraction | int]:
    return value.terms if isinstance(value, ClosedForm) else {_ONE: value}


def _collected(terms: Mapping[_Atom, Fraction | int]) -> Real:
    kept = {atom: weight for atom, weight in terms.items() if weight}
    return Fraction(kept.get(_ONE, 0)) if kept.keys() <= {_ONE} else ClosedForm(kept)


def total(values: Iterable[_Operand]) -> Real:
    terms: dict[_Atom, Fraction | int] = {}
    for value in values:
        for atom, weight in _terms(value).items():
            terms[atom] = terms[atom] + weight if atom in terms else weight
    return _collected(terms)


def in_decimal(value: _Operand) -> Decimal:
    """Worked to 60 digits."""
    with localcontext(_WORKING):
        terms = _terms(value).items()
        return sum((_worked(atom) * n.numerator / n.denominator for atom, n in terms), Decimal(0))


@lru_cache(maxsize=4096)
def _worked(atom: _Atom) -> Decimal:
    return _IN_DECIMAL[atom.name](*map(in_decimal, atom.operands))


def sqrt(value: _Operand) -> Real:
    if not isinstance(value, ClosedForm):
        root = Fraction(isqrt(value.numerator), isqrt(value.denominator))
        if root * root == value:
            return root
    return _lone("sqrt", value)


@lru_cache(maxsize=1024)
def exp(value: _Operand) -> Real:
    """Whole and half multiples of logarithms come out as a factor."""
    squares, rest = [], {}
    for atom, weight in _terms(value).items():
        if atom.name == "ln" and weight.denominator <= 2:
            [number] = atom.operands
            assert not isinstance(number, ClosedForm)
            squares.append(Fraction(number) ** int(2 * weight))
        else:
            rest[atom] = weight
    factor = sqrt(prod(squares))
    return factor * _lone("exp", power) if (power := _collected(rest)) else factor


def ln(value: Fraction) -> Real:
    """Left as it is, so unlike those below it does not cancel against its factors."""
    return Fraction(0) if value == 1 else _lone("ln", value)


def sum_of_logs(terms: Iterable[tuple[Fraction | int, Fraction]]) -> Real:
    """The sum of weight * log(value), collected on small primes so that equal sums look equal."""
    weights: dict[int, Fraction | int] = {}
    for weight, value in terms:
        if weight and not value:
            return -_lone("oo")
        for whole, signed in ((value.numerator, weight), (value.denominator, -weight)):
            for factor, times in _factors(whole).items() if weight else ():
                weights[factor] = weights.get(factor, 0) + times * signed
    return _collected({_Atom("ln", (n,)): weights[n] for n in sorted(weights)})


def in_base(natural: Real, base: int) -> Real:
    """A natural logarithm in another base."""
    return natural / sum_of_logs([(1, Fraction(base))])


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


def _text(value: _Operand) -> str:
    return str(value) if isinstance(value, ClosedForm) else _term_text(_ONE, value)


def _term_text(atom: _Atom, weight: Fraction | int) -> str:
    # Decimal prints integers of any length; str() refuses beyond 4,300 digits.
    top, bottom = (f"{Decimal(own):f}" for own in weight.as_integer_ratio())
    if atom != _ONE:
        top = {"1": "", "-1": "-"}.get(top, f"{top}*") + str(atom)
    return top if bottom == "1" else f"{top}/{bottom}"


def _bracketed(value: _Operand) -> str:
    [(atom, weight), *others] = _terms(value).items()
    is_plain = not others and weight == 1 and atom.name not in ("*", "/")
    return _text(value) if is_plain else f"({_text(value)})"
