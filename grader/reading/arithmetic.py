"""The grammar of typed arithmetic, and its evaluation within fixed limits.

Rational results are exact. Others are worked to 60 digits and kept to 50.
"""

import re
from collections.abc import Callable
from decimal import Context, Decimal, DecimalException, Overflow, Underflow
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import Unreadable
from .literals import DIGITS, MAX_EXPONENT, read_literal

if TYPE_CHECKING:
    from lark import Lark

MAX_NESTING = 20
MAX_BITS = 14_000  # a little over 4,000 digits, which holds 2^10000

_GRAMMAR = rf"""
?start: sum
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
?signed: adjacent | "-" signed -> negate | "+" signed
?adjacent: power | adjacent closed_power -> juxtapose
?power: atom | atom "^" exponent -> raise_to | call
?closed_power: closed | closed "^" exponent -> raise_to | call
?exponent: power | "-" power -> negate | "+" power
?call: FUNCTION bare -> call | FUNCTION group -> call | FUNCTION group "^" exponent -> call_raised
?bare: NUMBER -> number | CONSTANT -> constant
?atom: NUMBER -> number | MIXED -> mixed | closed | atom "%" -> percent
?closed: group | CONSTANT -> constant | "\\frac" braced braced -> fraction
?group: "(" sum ")" -> group | "[" sum "]" -> group | braced
?braced: "{{" sum "}}" -> group
FUNCTION.2: /exp|ln|log(_?\{{(2|10|e)\}}|_(2|10|e)|(2|10)(?= ?[([{{]))?|sqrt|√/
CONSTANT: /e|pi/
MIXED.2: /\d+ (?!0)\d+\/\d+(?![\d.,]| \d)/
NUMBER: /{DIGITS}/
%ignore " "
"""

_WORKING = Context(prec=60, Emin=-MAX_EXPONENT, Emax=MAX_EXPONENT)
_WORKING.traps[Underflow] = True
_KEPT = Context(prec=50)
_PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494459")

_Node = tuple[Any, ...]  # the name of a rule, then its operands


class Value(NamedTuple):
    number: Fraction
    last_place: Fraction  # of a lone number that may be rounded; 0 for anything else
    approximate: bool  # whether a decimal was typed, which may have been rounded


def evaluate(text: str, counting: bool = False) -> Value:
    tree = _parse(text)
    evaluation = _Evaluation(counting)
    try:
        number = evaluation.of(tree)
    except ZeroDivisionError:
        raise Unreadable("The answer divides by zero.") from None
    except (Overflow, Underflow):
        raise _oversized() from None
    except DecimalException:
        raise Unreadable("The answer has no real value.") from None
    if evaluation.irrational:
        number = Fraction(_KEPT.plus(_decimal(number)))
    return Value(number, _last_place(tree, counting), evaluation.approximate)


def _last_place(tree: _Node, counting: bool) -> Fraction:
    if tree[0] == "number":
        value, unit = read_literal(tree[1], counting)
        return unit or Fraction(value >= 100)  # 184233 may be a rounding; 2 is taken as exact
    if tree[0] in ("negate", "group"):
        return _last_place(tree[1], counting)
    if tree[0] == "percent" and tree[1][0] == "number":
        return (_last_place(tree[1], counting) or Fraction(1)) / 100
    return Fraction(0)


def _parse(text: str) -> _Node:
    _check_brackets(text)
    parser = _parser()
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        tree: Any = parser.parse(text)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unreadable("The answer stops short.") from None
        raise _unexpected(text, error.token.start_pos or 0) from None
    except UnexpectedCharacters as error:
        raise _unexpected(text, error.pos_in_stream or 0) from None
    return tuple(tree)


@cache
def _parser() -> "Lark":
    # Loaded on first use, since most answers are a plain number or fraction.
    from lark import Lark

    class Builder:
        def __default__(self, rule: str, operands: list[Any], _: object) -> _Node:
            return (rule, *operands)

    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=Builder())


def _unexpected(text: str, position: int) -> Unreadable:
    pieces = re.finditer(r"\\?[^\W\d]+|[\d.]+|.", text)
    piece = next(found[0] for found in pieces if found.end() > position)
    return Unreadable(f"'{piece}' cannot be read as part of a number here.")


def _check_brackets(text: str) -> None:
    opened = []
    for bracket in re.findall(r"[][(){}]", text):
        if bracket in "([{":
            opened.append(bracket)
        elif not opened or opened.pop() + bracket not in ("()", "[]", "{}"):
            raise Unreadable(f"The bracket '{bracket}' closes nothing.")
        if len(opened) > MAX_NESTING:
            raise Unreadable(f"Brackets are nested more than {MAX_NESTING} deep.")
    if opened:
        raise Unreadable(f"The bracket '{opened[-1]}' is never closed.")


class _Evaluation:
    """One method for each rule of the grammar."""

    def __init__(self, counting: bool) -> None:
        self.counting = counting
        self.irrational = False
        self.approximate = False
        self.depth = 0

    def of(self, tree: _Node) -> Fraction:
        self.depth += 1
        if self.depth > 150:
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

    def group(self, inner: _Node) -> Fraction:
        return self.of(inner)

    def percent(self, inner: _Node) -> Fraction:
        return self.of(inner) / 100

    def negate(self, inner: _Node) -> Fraction:
        return -self.of(inner)

    def add(self, left: _Node, right: _Node) -> Fraction:
        return self.of(left) + self.of(right)

    def subtract(self, left: _Node, right: _Node) -> Fraction:
        return self.of(left) - self.of(right)

    def multiply(self, left: _Node, right: _Node) -> Fraction:
        return self.of(left) * self.of(right)

    def juxtapose(self, left: _Node, right: _Node) -> Fraction:
        return self.multiply(left, right)

    def fraction(self, top: _Node, bottom: _Node) -> Fraction:
        return self.of(top) / self.of(bottom)

    def divide(self, top: _Node, bottom: _Node) -> Fraction:
        if bottom[0] == "juxtapose":
            raise Unreadable("It is unclear where the denominator ends; add brackets or *.")
        if bottom[0] == "percent" and top[0] == "number":  # 500/11 % is not 500 / (11%)
            return self.fraction(top, bottom[1]) / 100
        return self.fraction(top, bottom)

    def raise_to(self, base: _Node, exponent: _Node) -> Fraction:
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

    def call(self, name: str, argument: _Node) -> Fraction:
        value = self.of(argument)
        if name == "exp":
            return self._inexact(_WORKING.exp, value)
        if name in ("sqrt", "√"):
            return self._inexact(_WORKING.sqrt, value)
        if value <= 0:
            raise Unreadable("The answer takes the logarithm of a number that is not positive.")
        logarithm = self._inexact(_WORKING.ln, value)
        base = re.sub(r"\D", "", name)
        return logarithm / Fraction(_WORKING.ln(int(base))) if base else logarithm

    def call_raised(self, name: str, argument: _Node, exponent: _Node) -> Fraction:
        return self.raise_to(("call", name, argument), exponent)

    def _inexact(self, function: Callable[..., Decimal], *operands: Fraction) -> Fraction:
        self.irrational = True
        result = function(*map(_decimal, operands))
        if not result.is_finite():
            raise ZeroDivisionError
        return Fraction(result)


def _decimal(value: Fraction) -> Decimal:
    return _WORKING.divide(Decimal(value.numerator), Decimal(value.denominator))


def _oversized() -> Unreadable:
    return Unreadable("A number in the answer is too large, or too close to 0, to work with.")
