"""Closed forms against sympy, which works out the same calculations by itself."""

import operator
from fractions import Fraction as F
from math import inf
from random import Random

import pytest
import sympy

from pgmquiz.bank.parts import Number
from pgmquiz.bank.reals import as_fraction, real_text
from pgmquiz.grader.reading.numbers import read_number
from pgmquiz.solver.closed_forms import PI, exp, in_base, sqrt, sum_of_logs
from pgmquiz.solver.closed_forms import ln as whole_ln


def ln(value):
    return sum_of_logs([(1, F(value))])


def calculation(rng, depth):
    """One of ours, and the same in sympy."""
    if not depth:
        x = F(rng.randint(1, 120), rng.randint(20, 60))
        y = sympy.Rational(x)
        return rng.choice(
            [
                (x, y),
                (-x, -y),
                (ln(x), sympy.log(y)),
                (whole_ln(x + 7), sympy.log(y + 7)),
                (exp(-x), sympy.exp(-y)),
                (exp(x + ln(x) / 2), sympy.exp(y) * sympy.sqrt(y)),
                (sqrt(x * PI), sympy.sqrt(y * sympy.pi)),
            ]
        )
    left, right = (calculation(rng, rng.randrange(depth)) for _ in range(2))
    operations = [operator.add, operator.sub, operator.mul, operator.truediv]
    operation = rng.choice(operations if right[0] else operations[:3])
    return tuple(map(operation, left, right, strict=True))


def test_the_value_the_text_and_the_conversion_all_agree_with_sympy():
    rng = Random(0)
    for _ in range(150):
        ours, theirs = calculation(rng, 3)
        expected = F(str(theirs.evalf(55)))
        converted = F(str(sympy.sympify(ours).evalf(55)))
        for found in (as_fraction(ours), read_number(real_text(ours)), converted):
            assert abs(found - expected) <= abs(expected) / 10**43, ours


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (ln(6) - ln(2) - ln(3), 0),
        (in_base(ln("1/8"), 2), -3),
        (in_base(ln(1000) / 2, 10), F(3, 2)),
        (1 / (1 + exp(ln(3))), F(1, 4)),
        (exp(ln("9/4") / 2), F(3, 2)),
        ((exp(1) + exp(2)) / (2 * exp(2) + 2 * exp(1)), F(1, 2)),
        (0 * PI, 0),
    ],
)
def test_what_cancels_leaves_a_fraction(found, expected):
    assert (type(found), found) == (F, expected)


def test_the_text():
    assert str(1 / (1 + exp(ln("2/3") - F(7, 5)))) == "1/(1 + 2*exp(-7/5)/3)"
    assert str(in_base(ln("5/9"), 2)) == "(ln(5) - 2*ln(3))/ln(2)"


def test_an_impossible_row_has_a_logarithm_of_minus_infinity():
    impossible = sum_of_logs([(2, F(1, 2)), (1, F(0))])
    assert (float(impossible), sympy.sympify(impossible)) == (-inf, -sympy.oo)
    assert sum_of_logs([(0, F(0))]) == 0


def test_a_logarithm_too_long_for_the_grader_is_typed_as_a_decimal():
    whole = 53**4000 + 2
    expected = F(str(sympy.log(whole).evalf(50)))
    assert abs(read_number(real_text(ln(whole))) - expected) < F(1, 10**39)


def test_a_family_of_ones_own_may_give_sympy_keys():
    key = sympy.E**2 * sympy.log(3) / sympy.pi
    part = Number("key", key)
    assert part.typed(key) == "exp(2)*ln(3)/pi"
    assert not part.agrees(float(key) + 1e-6)
    assert part.agrees(float(key))
