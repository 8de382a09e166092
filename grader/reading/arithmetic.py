"""The value of typed arithmetic, within fixed limits.

Rational results are exact. Others are worked to 60 digits and kept to 50.
"""

import re
from collections.abc import Callable, Mapping
from decimal import Context, Decimal, DecimalException, Overflow, Underflow
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ..errors import NoValue, Unreadable
from .grammar import Tree, parse, written
from .literals import MAX_EXPONENT, read_literal

MAX_BITS = 14_000  # a little over 4,000 digits, which holds 2^10000
MAX_DEPTH = 100

_WORKING = Context(prec=60, Emin=-MAX_EXPONENT, Emax=MAX_EXPONENT)
_WORKING.traps[Underflow] = True
_KEPT = Context(prec=50)
_PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494459")


class Value(NamedTuple):
    number: Fraction
    last_place: Fraction  # of a lone number that may be rounded; 0 for anything else
    approximate: bool  # whether a decimal was typed, which may have been rounded


def evaluate(text: str, counting: bool = False) -> Value:
    return evaluate_tree(parse(text), counting)


def evaluate_tree(
    tree: Tree, counting: bool = False, symbols: Mapping[str, Fraction] | None = None
) -> Value:
    evaluation = _Evaluation(counting, symbols or {})
    try:
        number = evaluation.of(tree)
    except ZeroDivisionError:
        raise NoValue("The answer divides by zero.") from None
    except (Overflow, Underflow):
        raise _oversized() from None
    except DecimalException:
        raise NoValue("The answer has no real value.") from None
    if evaluation.irrational:
        number = Fraction(_KEPT.plus(_decimal(number)))
    return Value(number, _last_place(tree, counting), evaluation.approximate)


def _last_place(tree: Tree, counting: bool) -> Fraction:
    if tree[0] == "number":
        value, unit = read_literal(tree[1], counting)
        return unit or Fraction(value >= 100)  # 184233 may be a rounding; 2 is taken as exact
    if tree[0] in ("negate", "group"):
        return _last_place(tree[1], counting)
    if tree[0] == "percent" and tree[1][0] == "number":
        return (_last_place(tree[1], counting) or Fraction(1)) / 100
    return Fraction(0)


class _Evaluation:
    """One method for each rule of the grammar."""

    def __init__(self, counting: bool, symbols: Mapping[str, Fraction]) -> None:
        self.symbols = symbols
        self.counting = counting
        self.irrational = False
        self.approximate = False
        self.depth = 0

    def of(self, tree: Tree) -> Fraction:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable("The answer has too many steps.")
        value: Fraction = getattr(self, tree[0])(*tree[1:])
        if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
            raise _oversized()
        self.depth -= 1
        return value

    def number(self, token: str) -> Fraction:
        value, unit = read_literal(token, self.counting)
        self.approximate = self.approximate or bool(unit)
        return value

    def mixed(self, token: str) -> Fraction:
        whole, top, bottom = re.split("[ /]", token)
        may_be_grouped = len(whole) <= 3 and len(top) == 3
        if int(top) >= int(bottom):
            return self.number(f"{whole} {top}") / int(bottom)
        if may_be_grouped:
            raise Unreadable(
                f"{token} could mean {whole}{top}/{bottom} or {whole} + {top}/{bottom}."
            )
        return int(whole) + Fraction(int(top), int(bottom))

    def constant(self, token: str) -> Fraction:
        self.irrational = True
        return Fraction(_PI if token == "pi" else _WORKING.exp(1))

    def symbol(self, mark: str) -> Fraction:
        return self.symbols[mark]

    def group(self, inner: Tree) -> Fraction:
        return self.of(inner)

    def percent(self, inner: Tree) -> Fraction:
        return self.of(inner) / 100

    def negate(self, inner: Tree) -> Fraction:
        return -self.of(inner)

    def add(self, left: Tree, right: Tree) -> Fraction:
        return self.of(left) + self.of(right)

    def subtract(self, left: Tree, right: Tree) -> Fraction:
        return self.of(left) - self.of(right)

    def multiply(self, left: Tree, right: Tree) -> Fraction:
        return self.of(left) * self.of(right)

    def juxtapose(self, left: Tree, right: Tree) -> Fraction:
        # e^-2x, 3 ln 2x and ln 2pi may mean to take the last factor in, or not.
        last = left[2] if left[0] == "juxtapose" else left
        open_ended = last[0] == "call" and last[2][0] == "number"
        if last[0] == "raise_to" and last[1][0] in ("number", "constant"):
            open_ended = last[2][0] in ("number", "negate")
        factor = right[1] if right[0] == "raise_to" else right
        if open_ended and (factor[0] == "symbol" or factor == ("constant", "pi")):
            raise Unreadable("It is unclear where a power or a function ends; add brackets or *.")
        return self.multiply(left, right)

    def fraction(self, top: Tree, bottom: Tree) -> Fraction:
        return self.of(top) / self.of(bottom)

    def divide(self, top: Tree, bottom: Tree) -> Fraction:
        if bottom[0] == "juxtapose":
            raise Unreadable("It is unclear where the denominator ends; add brackets or *.")
        if bottom[0] == "percent" and top[0] == "number":  # 500/11 % is not 500 / (11%)
            return self.fraction(top, bottom[1]) / 100
        if bottom[0] == "percent" and "%" not in written(top):
            raise Unreadable("It is unclear what the % sign applies to; add brackets.")
        return self.fraction(top, bottom)

    def raise_to(self, base: Tree, exponent: Tree) -> Fraction:
        if exponent[0] == "percent":  # 10^2 % is not 10^(2%)
            return self.raise_to(base, exponent[1]) / 100
        if exponent[0] == "negate" and exponent[1][0] == "percent":
            return self.raise_to(base, ("negate", exponent[1][1])) / 100
        power = self.of(exponent)
        if base == ("constant", "e"):
            return self._inexact(_WORKING.exp, power)
        value = self.of(base)
        if power.denominator != 1:
            return self._inexact(_WORKING.power, value, power)
        bits = max(value.numerator.bit_length(), value.denominator.bit_length())
        if self.irrational and bits * abs(power) > MAX_BITS:
            return self._inexact(_WORKING.power, value, power)
        if max(bits - 1, 1) * abs(power) > MAX_BITS:
            raise _oversized()
        return value**power.numerator

    def call(self, name: str, argument: Tree) -> Fraction:
        value = self.of(argument)
        if name == "exp":
            return self._inexact(_WORKING.exp, value)
        if name == "sigmoid":
            return 1 / (1 + self._inexact(_WORKING.exp, -value))
        if name in ("cosh", "sinh", "tanh"):
            up, down = (self._inexact(_WORKING.exp, own) for own in (value, -value))
            cosh, sinh = (up + down) / 2, (up - down) / 2
            return {"cosh": cosh, "sinh": sinh, "tanh": sinh / cosh}[name]
        if name in ("sqrt", "√"):
            return self._inexact(_WORKING.sqrt, value)
        if value <= 0:
            raise NoValue("The answer takes the logarithm of a number that is not positive.")
        logarithm = self._inexact(_WORKING.ln, value)
        base = re.sub(r"\D", "", name)
        return logarithm / _applied(_WORKING.ln, Decimal(base)) if base else logarithm

    def call_raised(self, name: str, argument: Tree, exponent: Tree) -> Fraction:
        return self.raise_to(("call", name, argument), exponent)

    def _inexact(self, function: Callable[..., Decimal], *operands: Fraction) -> Fraction:
        self.irrational = True
        return _applied(function, *map(_decimal, operands))


@lru_cache(maxsize=4096)  # a logarithm to 60 digits is slow, and the same few keep coming
def _applied(function: Callable[..., Decimal], *operands: Decimal) -> Fraction:
    result = function(*operands)
    if not result.is_finite():
        raise ZeroDivisionError
    return Fraction(result)


def _decimal(value: Fraction) -> Decimal:
    return _WORKING.divide(Decimal(value.numerator), Decimal(value.denominator))


def _oversized() -> Unreadable:
    return Unreadable("A number in the answer is too large, or too close to 0, to work with.")
