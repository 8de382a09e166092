"""Log-odds that are linear in the features: their formula, and the fair ways to round it."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from pgmquiz.bank.classification.normals import Rational
from pgmquiz.bank.conventions import working_figures
from pgmquiz.bank.logarithms import NATURAL, LogBase, log_base
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import DROP_EXPONENT_HALF, NATURAL_LOGARITHM, SKIP_SHARES
from pgmquiz.bank.parts import Expression, Number
from pgmquiz.bank.reals import as_fraction, rounded_to, sum_text
from pgmquiz.grader.numerals import fraction_text
from pgmquiz.grader.tolerance import read_tolerance
from pgmquiz.solver.learning.gaussian import GaussianClassifier, LogOdds

Lines = Sequence[tuple[Fraction, Fraction]]  # the slope and the constant that each feature adds
_Terms = Sequence[tuple[Rational, str]]  # each coefficient, and what it multiplies


class _Line(Expression):
    """A formula whose other keys are only its own roundings, so it is not "an example"."""

    @property
    def has_other_keys(self) -> bool:
        return False


def feature_lines(model: GaussianClassifier, width: int) -> Lines:
    """Each feature's distances are linear, so their values at 0 and at 1 settle them."""
    at_zero, at_one = (model.log_odds([x] * width, "2", "1").distances for x in (0, 1))
    return [
        (as_fraction(one - zero), as_fraction(zero))
        for zero, one in zip(at_zero, at_one, strict=True)
    ]


def survives(lines: Lines, here: LogOdds, boundary: Number, posterior: Number) -> bool:
    """Whether the boundary and the posterior stay within tolerance if the line is rounded."""
    check = _survives_natural if log_base().is_natural else _survives_in_base
    return check(lines, here, boundary, posterior)


def _survives_natural(lines: Lines, here: LogOdds, boundary: Number, posterior: Number) -> bool:
    """Only the constant is rounded."""
    constant, shift = sum(own for _, own in lines), as_fraction(here.shares)
    apart = constant + _kept(shift)
    error = max(abs(own - constant - shift) for own in (apart, _kept(apart)))
    root, belief = as_fraction(boundary.value), as_fraction(posterior.value)
    # The log-odds at the point are rounded too.
    in_odds = error + Fraction(5, 10 ** working_figures())
    moved = [(root, error / abs(lines[-1][0])), (belief, in_odds * belief * (1 - belief))]
    # Rounding the answer itself can use up the other half of the tolerance.
    return all(2 * change <= _tolerance(key) for key, change in moved)


def _survives_in_base(lines: Lines, here: LogOdds, boundary: Number, posterior: Number) -> bool:
    """In another base the slopes are rounded too."""
    unit, (root, belief) = _log_e(), (as_fraction(own.value) for own in (boundary, posterior))
    for slopes, constant in _rounded_lines(lines, as_fraction(here.shares), working_figures()):
        at_point = constant + sum(map(mul, slopes, here.one.x, strict=True))
        error = abs(_kept(at_point) / unit - as_fraction(here.value))
        shifted = abs(here.one.x[-1] - at_point / slopes[-1] - root)
        moved = [(root, shifted), (belief, error * belief * (1 - belief))]
        if any(2 * change > _tolerance(key) for key, change in moved):
            return False
    return True


def _log_e() -> Fraction:
    return as_fraction(log_base().of(Fraction(1)))


def _kept(value: Fraction) -> Fraction:
    return rounded_to(value, working_figures())


def _tolerance(key: Fraction) -> Fraction:
    return read_tolerance(f"{working_figures() - 1} figures", key)


def _rounded_lines(
    lines: Lines, shift: Fraction, figures: int
) -> list[tuple[list[Fraction], Fraction]]:
    """The slopes and the constant in the course's base, as students may fairly round them."""
    unit, constant = _log_e(), sum((own for _, own in lines), Fraction(0))
    short, shares = rounded_to(unit, figures), rounded_to(shift * unit, figures)
    slopes = [rounded_to(slope * unit, figures) for slope, _ in lines]
    return [
        (slopes, rounded_to((constant + shift) * unit, figures)),
        (slopes, rounded_to(constant * unit, figures) + shares),
        ([slope * short for slope, _ in lines], constant * short + shares),
    ]


def written(feature: str) -> str:
    return f"x_{feature[1:]}" if feature[1:] else feature


def line_text(distances: _Terms, prior_odds: Rational, base: LogBase) -> str:
    """The terms that the distances add to the natural log-odds, and then that of the shares."""
    if not base.is_natural:
        distances = [(1, f"({sum_text(distances)}){base.latex}(e)")]
    shares = int(prior_odds != 1), f"{base.latex}({fraction_text(prior_odds)})"
    return sum_text([*distances, shares])


def _roundings(constant: Fraction, shift: Fraction) -> list[Fraction]:
    """Fair roundings of their sum that a formula's tolerance, tighter than a number's, may miss."""
    total = constant + shift
    rounded = [constant + rounded_to(shift, 3)]
    rounded += [rounded_to(total, figures) for figures in (3, 4)]
    return [own for own in dict.fromkeys(rounded) if abs(own - total) > Fraction(1, 2000)]


def formula_part(features: Sequence[str], lines: Lines, odds: LogOdds) -> Expression:
    names, base = list(map(written, features)), log_base()
    slopes = [slope for slope, _ in lines]
    constant, shift = sum((own for _, own in lines), Fraction(0)), as_fraction(odds.shares)
    if base.is_natural:
        rounded = [(slopes, own) for own in _roundings(constant, shift)]
    else:
        rounded = [own for figures in (3, 4) for own in _rounded_lines(lines, shift, figures)]
    also = [sum_text([*zip(a, names, strict=True), (b, "")]) for a, b in rounded]
    terms = [*zip(slopes, names, strict=True), (constant, "")]
    return _Line(
        "formula",
        line_text(terms, odds.prior_odds, base),
        symbols=dict.fromkeys(features, "real"),
        also=list(dict.fromkeys(also)),
        points=3,
        slips=_wrong_lines(terms, odds.prior_odds),
    )


def _wrong_lines(terms: _Terms, prior_odds: Fraction) -> dict[NamedMistake, str]:
    base, doubled = log_base(), [(2 * coefficient, name) for coefficient, name in terms]
    return {
        SKIP_SHARES: line_text(terms, 1, base),
        DROP_EXPONENT_HALF: line_text(doubled, prior_odds, base),
        NATURAL_LOGARITHM: line_text(terms, prior_odds, NATURAL),
    }
