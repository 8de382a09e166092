"""Two Gaussian classes that share their variances: the log-odds are linear in the features."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log
from operator import mul

from pgmquiz.bank.classification import normals
from pgmquiz.bank.classification.normals import Rational
from pgmquiz.bank.conventions import working_figures
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.formulas import exp
from pgmquiz.bank.logarithms import NATURAL, LogBase, log_base
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import DROP_EXPONENT_HALF, NATURAL_LOGARITHM, SKIP_SHARES
from pgmquiz.bank.parts import Expression, Number, Probability
from pgmquiz.bank.reals import as_fraction, sum_text
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.numerals import fraction_text, to_figures
from pgmquiz.grader.tolerance import read_tolerance
from pgmquiz.solver.learning.gaussian import GaussianClassifier, LogOdds

_VARIANCES = tuple(map(Fraction, ("1/2", "1", "2", "4", "5")))
_UNEQUAL_SHARES = tuple(Fraction(own, 100) for own in (10, 20, 25, 30, 40, 60, 70, 75, 80, 90))

_Lines = Sequence[tuple[Fraction, Fraction]]  # the slope and the constant that each feature adds
_Terms = Sequence[tuple[Rational, str]]  # each coefficient, and what it multiplies


@dataclass(frozen=True)
class Scene:
    """The log-odds are those of class 2 against class 1.

    The boundary is asked for in the last feature, with any others as they are in `point`.
    """

    shares: tuple[Fraction, Fraction]
    means: tuple[tuple[int, ...], ...]  # for each class
    variances: tuple[Rational, ...]  # for each feature
    point: tuple[Rational, ...]
    asks_tie: bool = False  # for the share that would put `point` on the boundary


class _Line(Expression):
    """A formula whose other keys are only its own roundings, so it is not "an example"."""

    @property
    def has_other_keys(self) -> bool:
        return False


def draw(rng: Rng, level: Level) -> Scene:
    share = Fraction(1, 2) if level == "easy" else rng.pick(_UNEQUAL_SHARES)
    variances = rng.sample(_VARIANCES, 2 if level == "hard" else 1)
    columns, point = [], []
    for variance in variances:
        # The classes overlap, and the slope is neither tiny nor steep.
        gap = rng.pick([gap for gap in range(1, 7) if variance <= 2 * gap <= 8 * variance])
        low = rng.between(-4, 7 - gap)
        columns.append(rng.shuffled([low, low + gap]))
        halves = [own for own in (-3, -2, -1, 1, 2, 3) if abs(own) * gap <= 4 * variance]
        point.append(Fraction(2 * low + gap + rng.pick(halves), 2))  # near the midpoint
    means = tuple(zip(*columns, strict=True))
    return Scene((1 - share, share), means, tuple(variances), tuple(point), level != "easy")


def pose(scene: Scene) -> Problem:
    require(scene.means[0][-1] != scene.means[1][-1], "the last feature's means must differ")
    features = normals.feature_names(len(scene.point))
    model = normals.classifier(scene.shares, scene.means, [scene.variances] * 2)
    here, lines = model.log_odds(scene.point, "2", "1"), _lines(model, len(features))
    boundary, posterior = _boundary_and_posterior(scene, here, slope=lines[-1][0])
    tie = [_tie(here, posterior)] if scene.asks_tie else []
    evidence = as_fraction(sum(here.distances))
    aims = {
        "the point must favour a class, but not by far": 0 < abs(evidence) <= 3,
        "the posterior must not be extreme": abs(as_fraction(here.value)) <= 3,
        "the figures that students keep must be enough": (
            _survives(lines, here, boundary, posterior)
            if log_base().is_natural
            else _survives_in_base(scene, lines, here, boundary, posterior)
        ),
    }
    return Problem(
        [_formula(features, lines, here), boundary, posterior, *tie],
        identity=(scene.shares, scene.means, scene.variances, scene.point),
        facts=_facts(scene, lines, here) | {"evidence": evidence},
        figures={"graph": normals.model_figure(normals.measured_columns(len(features)))},
        aims=aims | normals.plausibility_aim(here.one, here.other),
    )


def _lines(model: GaussianClassifier, width: int) -> _Lines:
    """Each feature's distances are linear, so their values at 0 and at 1 settle them."""
    at_zero, at_one = (model.log_odds([x] * width, "2", "1").distances for x in (0, 1))
    return [(one - zero, zero) for zero, one in zip(at_zero, at_one, strict=True)]


def _boundary_and_posterior(
    scene: Scene, here: LogOdds, slope: Fraction
) -> tuple[Number, Probability]:
    """Along the last feature, the log-odds are the slope times the distance from the boundary."""
    last, wrong = scene.point[-1], normals.wrong_log_odds(here)
    slips = {SKIP_SHARES: last - sum(here.distances) / slope}
    boundary = Number("boundary", last - here.value / slope, decimal=True, slips=slips)
    return boundary, Probability(
        "posterior",
        normals.posterior_from(-here.value),
        slips={mistake: normals.posterior_from(-own) for mistake, own in wrong.items()},
        follows=1 / (1 + exp(slope * (boundary - last))),
    )


def _survives(lines: _Lines, here: LogOdds, boundary: Number, posterior: Number) -> bool:
    """Whether both stay within tolerance when the formula's constant is rounded on the way."""
    constant, shift = sum(own for _, own in lines), as_fraction(here.shares)
    apart = constant + _kept(shift)
    error = max(abs(own - constant - shift) for own in (apart, _kept(apart)))
    root, belief = as_fraction(boundary.value), as_fraction(posterior.value)
    # The log-odds at the point are rounded too.
    in_odds = error + Fraction(5, 10 ** working_figures())
    moved = [(root, error / abs(lines[-1][0])), (belief, in_odds * belief * (1 - belief))]
    # Rounding the answer itself can use up the other half of the tolerance.
    return all(2 * change <= _tolerance(key) for key, change in moved)


def _survives_in_base(
    scene: Scene, lines: _Lines, here: LogOdds, boundary: Number, posterior: Number
) -> bool:
    """In another base the slopes are rounded too."""
    unit, (root, belief) = _log_e(), (as_fraction(own.value) for own in (boundary, posterior))
    for slopes, constant in _rounded_lines(lines, as_fraction(here.shares), working_figures()):
        at_point = constant + sum(map(mul, slopes, scene.point, strict=True))
        error = abs(_kept(at_point) / unit - as_fraction(here.value))
        shifted = abs(scene.point[-1] - at_point / slopes[-1] - root)
        moved = [(root, shifted), (belief, error * belief * (1 - belief))]
        if any(2 * change > _tolerance(key) for key, change in moved):
            return False
    return True


def _log_e() -> Fraction:
    return as_fraction(log_base().of(1))


def _rounded(value: Fraction, figures: int) -> Fraction:
    return Fraction(to_figures(value, figures))


def _kept(value: Fraction) -> Fraction:
    return _rounded(value, working_figures())


def _tolerance(key: Fraction) -> Fraction:
    return read_tolerance(f"{working_figures() - 1} figures", key)


def _rounded_lines(
    lines: _Lines, shift: Fraction, figures: int
) -> list[tuple[list[Fraction], Fraction]]:
    """The slopes and the constant in the course's base, as students may fairly round them."""
    unit, constant = _log_e(), sum((own for _, own in lines), Fraction(0))
    short, shares = _rounded(unit, figures), _rounded(shift * unit, figures)
    slopes = [_rounded(slope * unit, figures) for slope, _ in lines]
    return [
        (slopes, _rounded((constant + shift) * unit, figures)),
        (slopes, _rounded(constant * unit, figures) + shares),
        ([slope * short for slope, _ in lines], constant * short + shares),
    ]


def _written(feature: str) -> str:
    return f"x_{feature[1:]}" if feature[1:] else feature


def _line_text(distances: _Terms, prior_odds: Rational, base: LogBase) -> str:
    """The terms that the distances add to the natural log-odds, and then that of the shares."""
    if not base.is_natural:
        distances = [(1, f"({sum_text(distances)}){base.latex}(e)")]
    shares = int(prior_odds != 1), f"{base.latex}({fraction_text(prior_odds)})"
    return sum_text([*distances, shares])


def _roundings(constant: Fraction, shift: Fraction) -> list[Fraction]:
    """Fair roundings of their sum that a formula's tolerance, tighter than a number's, may miss."""
    total = constant + shift
    rounded = [constant + Fraction(to_figures(shift, 3))]
    rounded += [Fraction(to_figures(total, figures)) for figures in (3, 4)]
    return [own for own in dict.fromkeys(rounded) if abs(own - total) > Fraction(1, 2000)]


def _formula(features: Sequence[str], lines: _Lines, odds: LogOdds) -> Expression:
    names, base = list(map(_written, features)), log_base()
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
        _line_text(terms, odds.prior_odds, base),
        symbols=dict.fromkeys(features, "real"),
        also=list(dict.fromkeys(also)),
        points=3,
        slips=_wrong_lines(terms, odds.prior_odds),
    )


def _wrong_lines(terms: _Terms, prior_odds: Fraction) -> dict[NamedMistake, str]:
    base, doubled = log_base(), [(2 * coefficient, name) for coefficient, name in terms]
    return {
        SKIP_SHARES: _line_text(terms, 1, base),
        DROP_EXPONENT_HALF: _line_text(doubled, prior_odds, base),
        NATURAL_LOGARITHM: _line_text(terms, prior_odds, NATURAL),
    }


def _tie(here: LogOdds, posterior: Probability) -> Probability:
    return Probability(
        "tie",
        normals.posterior_from(sum(here.distances)),
        follows=1 / (1 + posterior / (1 - posterior) / here.prior_odds),
    )


def _facts(scene: Scene, lines: _Lines, odds: LogOdds) -> dict[str, object]:
    features = normals.feature_names(len(lines))
    names = list(map(_written, features))
    slope, constant = lines[-1]
    constant += sum(a * x + b for (a, b), x in zip(lines[:-1], scene.point, strict=False))
    return {
        "features": features,
        "lines": [sum_text([(a, x), (b, "")]) for (a, b), x in zip(lines, names, strict=True)],
        "last_line": _line_text([(slope, names[-1]), (constant, "")], odds.prior_odds, log_base()),
        "odds": odds,
        "log": log_base(),
        "level_point": -constant / slope,
    }


def recompute(scene: Scene) -> dict[str, object]:
    """Read the line off the densities themselves, in floating point."""
    features = normals.feature_names(len(scene.point))

    def scores_at(x: Sequence[Rational]) -> list[float]:
        return normals.float_scores(scene.shares, scene.means, [scene.variances] * 2, x)

    scores = scores_at(scene.point)
    here = log(scores[1] / scores[0]) / (unit := log_base().unit)
    steps = [[x + (i == j) for j, x in enumerate(scene.point)] for i in range(len(features))]
    slopes = [log(second / first) / unit - here for first, second in map(scores_at, steps)]
    constant = here - sum(map(mul, slopes, scene.point, strict=True))
    terms = (f"{slope:+.9f}{x}" for slope, x in zip(slopes, features, strict=True))
    densities = [score / share for score, share in zip(scores, scene.shares, strict=True)]
    return {
        "formula": f"{constant:.9f}" + "".join(terms),
        "boundary": round(scene.point[-1] - here / slopes[-1], 12),
        "posterior": scores[1] / sum(scores),
        "tie": densities[0] / sum(densities),
    }


FAMILY = Family(draw, pose, recompute)
