"""Two Gaussian classes that share their variances: the log-odds are linear in the features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log

from pgmquiz.bank.classification import normals
from pgmquiz.bank.classification.normals import Rational
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.formulas import exp
from pgmquiz.bank.mistakes.classification import SKIP_SHARES
from pgmquiz.bank.parts import Expression, Number, Probability
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.numerals import exact_decimal, fraction_text, to_figures
from pgmquiz.grader.tolerance import default_tolerance
from pgmquiz.solver.closed_forms import ClosedForm, symbolic
from pgmquiz.solver.learning.gaussian import LogOdds

_VARIANCES = tuple(map(Fraction, ("1/2", "1", "2", "4", "5")))
_UNEQUAL_SHARES = tuple(Fraction(own, 100) for own in (10, 20, 25, 30, 40, 60, 70, 75, 80, 90))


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
    symbols = list(map(symbolic().Symbol, features))
    odds, here = model.log_odds(symbols, "2", "1"), model.log_odds(scene.point, "2", "1")
    lines = list(map(_coefficients, odds.distances, symbols))
    boundary, posterior = _boundary_and_posterior(scene, here, slope=lines[-1][0])
    tie = [_tie(here, posterior)] if scene.asks_tie else []
    evidence = as_fraction(sum(here.distances))
    aims = {
        "the point must favour a class, but not by far": 0 < abs(evidence) <= 3,
        "the posterior must not be extreme": abs(as_fraction(here.value)) <= 3,
        "four figures of working must be enough": _survives(lines, here, boundary, posterior),
    }
    return Problem(
        [_formula(features, lines, odds), boundary, posterior, *tie],
        identity=(scene.shares, scene.means, scene.variances, scene.point),
        facts=_facts(scene, lines, odds) | {"at_point": here, "evidence": evidence},
        figures={"graph": normals.model_figure(len(features))},
        aims=aims | normals.plausibility_aim(here.one, here.other),
    )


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


def _survives(
    lines: Sequence[tuple[Fraction, Fraction]], here: LogOdds, boundary: Number, posterior: Number
) -> bool:
    """Whether both stay within tolerance when the formula's constant is rounded on the way."""
    constant, shift = sum(own for _, own in lines), as_fraction(here.shares)
    apart = constant + Fraction(to_figures(shift, 4))
    error = max(abs(own - constant - shift) for own in (apart, Fraction(to_figures(apart, 4))))
    root, belief = as_fraction(boundary.value), as_fraction(posterior.value)
    in_odds = error + Fraction(1, 2000)  # the log-odds at the point are rounded too
    moved = [(root, error / abs(lines[-1][0])), (belief, in_odds * belief * (1 - belief))]
    # Rounding the answer itself can use up the other half of the tolerance.
    return all(2 * change <= default_tolerance(key) for key, change in moved)


def _coefficients(line: ClosedForm, symbol: ClosedForm) -> tuple[Fraction, Fraction]:
    """The slope and the constant."""
    expanded = line.expand()
    return as_fraction(expanded.coeff(symbol, 1)), as_fraction(expanded.coeff(symbol, 0))


def _sum_text(terms: Iterable[tuple[Rational, str]]) -> str:
    """Like 2x - 0.5, from each coefficient and what it multiplies. It is valid LaTeX too."""
    text = ""
    for coefficient, name in terms:
        if size := abs(Fraction(coefficient)):
            digits = exact_decimal(size) or f"({fraction_text(size)})"
            text += (
                f" {'-' if coefficient < 0 else '+'} {'' if name and size == 1 else digits}{name}"
            )
    return text.removeprefix(" + ").replace(" - ", "-", text.startswith(" - ")) or "0"


def _written(feature: str) -> str:
    return f"x_{feature[1:]}" if feature[1:] else feature


def _shares_term(odds: LogOdds) -> tuple[int, str]:
    return int(odds.prior_odds != 1), rf"\ln({fraction_text(odds.prior_odds)})"


def _roundings(constant: Fraction, shift: Fraction) -> list[Fraction]:
    """Fair roundings of their sum that a formula's tolerance, tighter than a number's, may miss."""
    total = constant + shift
    rounded = [constant + Fraction(to_figures(shift, 3))]
    rounded += [Fraction(to_figures(total, figures)) for figures in (3, 4)]
    return [own for own in dict.fromkeys(rounded) if abs(own - total) > Fraction(1, 2000)]


def _formula(
    features: Sequence[str], lines: Sequence[tuple[Fraction, Fraction]], odds: LogOdds
) -> Expression:
    slopes = [(slope, _written(name)) for (slope, _), name in zip(lines, features, strict=True)]
    constant, shift = sum((own for _, own in lines), Fraction(0)), as_fraction(odds.shares)
    also = [_sum_text([*slopes, (own, "")]) for own in _roundings(constant, shift)]
    return _Line(
        "formula",
        _sum_text([*slopes, (constant, ""), _shares_term(odds)]),
        symbols=dict.fromkeys(features, "real"),
        also=also,
        points=3,
        slips=normals.wrong_log_odds(odds),
    )


def _tie(here: LogOdds, posterior: Probability) -> Probability:
    return Probability(
        "tie",
        normals.posterior_from(sum(here.distances)),
        follows=1 / (1 + posterior / (1 - posterior) / here.prior_odds),
    )


def _facts(
    scene: Scene, lines: Sequence[tuple[Fraction, Fraction]], odds: LogOdds
) -> dict[str, object]:
    features = normals.feature_names(len(lines))
    names = list(map(_written, features))
    slope, constant = lines[-1]
    constant += sum(a * x + b for (a, b), x in zip(lines[:-1], scene.point, strict=False))
    return {
        "features": features,
        "lines": [_sum_text([(a, x), (b, "")]) for (a, b), x in zip(lines, names, strict=True)],
        "last_line": _sum_text([(slope, names[-1]), (constant, ""), _shares_term(odds)]),
        "odds": odds,
        "level_point": -constant / slope,
    }


def recompute(scene: Scene) -> dict[str, object]:
    """Read the line off the densities themselves, in floating point."""
    features = normals.feature_names(len(scene.point))

    def scores_at(x: Sequence[Rational]) -> list[float]:
        return normals.float_scores(scene.shares, scene.means, [scene.variances] * 2, x)

    scores = scores_at(scene.point)
    here = log(scores[1] / scores[0])
    steps = [[x + (i == j) for j, x in enumerate(scene.point)] for i in range(len(features))]
    slopes = [log(second / first) - here for first, second in map(scores_at, steps)]
    terms = zip(slopes, features, scene.point, strict=True)
    densities = [score / share for score, share in zip(scores, scene.shares, strict=True)]
    return {
        "formula": f"{here:.9f}" + "".join(f" + ({a:.9f})*({x} - ({at}))" for a, x, at in terms),
        "boundary": round(scene.point[-1] - here / slopes[-1], 12),
        "posterior": scores[1] / sum(scores),
        "tie": densities[0] / sum(densities),
    }


FAMILY = Family(draw, pose, recompute)
