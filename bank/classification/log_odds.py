"""Two Gaussian classes that share their variances: the log-odds are linear in the features."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log
from operator import mul

from pgmquiz.bank.classification import normals
from pgmquiz.bank.classification.lines import (
    Lines,
    feature_lines,
    formula_part,
    line_text,
    survives,
    written,
)
from pgmquiz.bank.classification.normals import Rational
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.formulas import exp
from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.mistakes.classification import SKIP_SHARES
from pgmquiz.bank.parts import Number, Probability
from pgmquiz.bank.reals import as_fraction, sum_text
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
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
    here, lines = model.log_odds(scene.point, "2", "1"), feature_lines(model, len(features))
    boundary, posterior = _boundary_and_posterior(scene, here, slope=lines[-1][0])
    tie = [_tie(here, posterior)] if scene.asks_tie else []
    evidence = sum(here.distances, Fraction(0))
    aims = {
        "the point must favour a class, but not by far": 0 < abs(evidence) <= 3,
        "the posterior must not be extreme": abs(as_fraction(here.value)) <= 3,
        "the figures that students keep must be enough": survives(lines, here, boundary, posterior),
    }
    return Problem(
        [formula_part(features, lines, here), boundary, posterior, *tie],
        identity=(scene.shares, scene.means, scene.variances, scene.point),
        facts=_facts(scene, lines, here) | {"evidence": evidence},
        figures={"graph": normals.model_figure(normals.measured_columns(len(features)))},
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


def _tie(here: LogOdds, posterior: Probability) -> Probability:
    return Probability(
        "tie",
        normals.posterior_from(sum(here.distances, Fraction(0))),
        follows=1 / (1 + posterior / (1 - posterior) / here.prior_odds),
    )


def _facts(scene: Scene, lines: Lines, odds: LogOdds) -> dict[str, object]:
    features = normals.feature_names(len(lines))
    names = list(map(written, features))
    slope, constant = lines[-1]
    constant += sum(a * x + b for (a, b), x in zip(lines[:-1], scene.point, strict=False))
    return {
        "features": features,
        "lines": [sum_text([(a, x), (b, "")]) for (a, b), x in zip(lines, names, strict=True)],
        "last_line": line_text([(slope, names[-1]), (constant, "")], odds.prior_odds, log_base()),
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
