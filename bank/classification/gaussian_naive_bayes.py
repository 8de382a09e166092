"""Gaussian naive Bayes from data: fit the means and variances, then classify by the log-odds."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import dist, log
from statistics import fmean
from typing import Any

from pgmquiz.bank.classification import normals
from pgmquiz.bank.classification.classes import CLASS, class_choice, class_names, rival_winners
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.formulas import Term, exp, ln, vector_of
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import NEAREST_MEAN, SKIP_SHARES, UNBIASED_VARIANCE
from pgmquiz.bank.parts import Number, Probability, Vector
from pgmquiz.bank.reals import Real, as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.measurements import STORIES, Measurements
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.learning.gaussian import GaussianFit, LogOdds, Moments, fit_gaussian

# For each feature, whether the two classes have the same variance.
_SAME_VARIANCE = {"easy": [True], "medium": [False], "hard": [True, False]}
# Dividing by twice any of these leaves a short decimal.
_VARIANCES = (1, 2, 4, 5, 8)


@dataclass(frozen=True)
class Scene:
    """Two classes. The log-odds are those of class 2 against class 1."""

    story: Measurements
    cases: tuple[tuple[tuple[int, ...], ...], ...]  # for each class
    new_case: tuple[int, ...]
    asked_class: str = "2"


@cache
def _deviations(size: int, variance: int) -> list[tuple[int, ...]]:
    """The sets of small whole deviations from a mean that have this variance."""
    candidates = combinations_with_replacement(range(-4, 5), size)
    return [
        own
        for own in candidates
        if not sum(own) and sum(d * d for d in own) == size * variance and len(set(own)) > 2
    ]


def draw(rng: Rng, level: Level) -> Scene:
    # Left to chance, the class with the nearer mean would almost always win.
    for _ in range(40 if level != "easy" and rng.chance(0.45) else 1):
        scene = _draw_scene(rng, level)
        if _nearer_mean_loses(scene):
            break
    return scene


def _draw_scene(rng: Rng, level: Level) -> Scene:
    story, sizes = rng.pick(STORIES), rng.shuffled([4, rng.pick([5, 6])])
    columns, new_case = [], []
    for measure, same in zip(story.features, rng.shuffled(_SAME_VARIANCE[level]), strict=False):
        means = normals.draw_means(rng, measure, 2)
        spreads = zip(means, _draw_deviations(rng, sizes, same), strict=True)
        columns.append([[centre + deviation for deviation in own] for centre, own in spreads])
        # Near the midpoint of the means, where the variances and the shares can tip the balance.
        new_case.append((sum(means) + rng.between(-2, 3)) // 2)
    cases = tuple(tuple(zip(*own, strict=True)) for own in zip(*columns, strict=True))
    return Scene(story, cases, tuple(new_case), rng.pick("12"))


def _nearer_mean_loses(scene: Scene) -> bool:
    means, _, scores = _plain_fit(scene)
    first, second = (dist(own, scene.new_case) for own in means)
    return (first - second) * (scores[0] - scores[1]) > 1e-12


@cache
def _variance_pairs(sizes: tuple[int, ...], same: bool) -> list[tuple[int, int]]:
    """Variances for classes of these sizes that are the same, or else far apart."""
    possible = product(*([v for v in _VARIANCES if _deviations(size, v)] for size in sizes))
    return [(a, b) for a, b in possible if (a == b if same else max(a, b) >= 2 * min(a, b))]


def _draw_deviations(rng: Rng, sizes: Sequence[int], same: bool) -> list[list[int]]:
    """One feature's deviations in each class."""
    variances = rng.pick(_variance_pairs(tuple(sizes), same))
    return [rng.shuffled(rng.pick(own)) for own in map(_deviations, sizes, variances)]


def pose(scene: Scene) -> Problem:
    cases, x = dict(zip("12", scene.cases, strict=True)), scene.new_case
    fit = fit_gaussian(cases)
    odds = fit.classifier.log_odds(x, "2", "1")
    size = abs(as_fraction(odds.value))
    require(size, "the classes must not tie")
    unbiased = fit_gaussian(cases, unbiased=True).classifier.log_odds(x, "2", "1")
    wrong = normals.wrong_log_odds(odds) | {UNBIASED_VARIANCE: unbiased.value}
    moments = _moments(fit)
    means, variances = _estimates(moments)
    follows = _log_odds_from(means, variances, odds)
    log_odds = Number("log-odds", odds.value, points=2, decimal=True, slips=wrong, follows=follows)
    posterior = _posterior(scene.asked_class, log_odds)
    winner, rivals = "2" if as_fraction(odds.value) > 0 else "1", _rivals(fit, x, odds)
    decision = class_choice(scene.story.classes, winner, {"1": 0, "2": log_odds}, rivals)
    return Problem(
        [means, variances, log_odds, posterior, decision],
        identity=(tuple(tuple(sorted(own.values)) for own in moments.values()), x),
        facts=_facts(scene, winner, rivals) | {"moments": moments, "odds": odds},
        figures={"graph": normals.model_figure(len(x))},
        aims={"the decision must be clear, but not foregone": Fraction(1, 5) <= size <= 3}
        | normals.plausibility_aim(odds.one, odds.other),
    )


def _moments(fit: GaussianFit) -> dict[str, Moments]:
    """By subscript, one feature after another."""
    width = len(fit.moments["1"])
    return {
        f"{feature + 1},{label}" if width > 1 else label: own[feature]
        for feature in range(width)
        for label, own in fit.moments.items()
    }


def _estimates(moments: dict[str, Moments]) -> tuple[Vector, Vector]:
    labels, fitted = list(moments), moments.values()
    means = Vector("means", [own.mean for own in fitted], labels=labels, decimal=True)
    follows: list[Any] = [
        sum((value - means.entry(index)) ** 2 for value in own.values) / len(own.values)
        for index, own in enumerate(fitted)
    ]
    return means, Vector(
        "variances",
        [own.variance for own in fitted],
        labels=labels,
        decimal=True,
        points=2,
        mistakes={UNBIASED_VARIANCE: [own.squares / (len(own.values) - 1) for own in fitted]},
        follows=vector_of(follows),
    )


def _log_odds_from(means: Vector, variances: Vector, odds: LogOdds) -> Term:
    """The log-odds in terms of the student's own estimates."""

    def cost(index: int) -> Term:
        distance: Term = means.entry(index) - odds.one.x[index // 2]
        variance = variances.entry(index)
        return (ln(variance) + distance**2 / variance) / 2

    pairs = range(0, len(means.value), 2)
    return ln(odds.prior_odds) + sum(cost(i) - cost(i + 1) for i in pairs)


def _posterior(label: str, log_odds: Number) -> Probability:
    sign = -1 if label == "2" else 1
    return Probability(
        "posterior",
        normals.posterior_from(sign * log_odds.value),
        slips={m: normals.posterior_from(sign * own) for m, own in log_odds.slips.items()},
        follows=1 / (1 + exp(sign * log_odds)),
    )


def _rivals(fit: GaussianFit, x: Sequence[int], odds: LogOdds) -> dict[NamedMistake, str]:
    """The class that each wrong procedure picks."""
    closeness: dict[str, Real] = {
        label: -sum((at - own.mean) ** 2 for at, own in zip(x, moments, strict=True))
        for label, moments in fit.moments.items()
    }
    # Of two that agree the first is named, so nearest-mean is kept for where the variances decide.
    without_shares = {"1": 0, "2": odds.value - odds.shares}
    return rival_winners({SKIP_SHARES: without_shares, NEAREST_MEAN: closeness})


def _facts(scene: Scene, winner: str, rivals: dict[NamedMistake, str]) -> dict[str, Any]:
    features = normals.feature_names(len(scene.new_case))
    labelled = [(*case, label) for label, own in enumerate(scene.cases, start=1) for case in own]
    return {
        "names": class_names(scene.story.classes, 2),
        "features": features,
        "rows": [dict(zip((*features, CLASS), row, strict=True)) for row in labelled],
        "winner": winner,
        "nearest": rivals.get(NEAREST_MEAN),
        "shares_decide": rivals.get(SKIP_SHARES) != winner,
    }


def _plain_fit(scene: Scene) -> tuple[list[list[float]], list[list[float]], list[float]]:
    """Each class's means, variances and score, in floating point and without the solver."""
    columns = [list(zip(*own, strict=True)) for own in scene.cases]
    means = [list(map(fmean, own)) for own in columns]
    variances = [[fmean(x * x for x in xs) - fmean(xs) ** 2 for xs in own] for own in columns]
    sizes = list(map(len, scene.cases))
    return means, variances, normals.float_scores(sizes, means, variances, scene.new_case)


def recompute(scene: Scene) -> dict[str, object]:
    """Take each variance as E[x²] - E[x]², and compare the densities themselves."""
    means, variances, scores = _plain_fit(scene)
    return {
        "means": [own for pair in zip(*means, strict=True) for own in pair],
        "variances": [own for pair in zip(*variances, strict=True) for own in pair],
        "log-odds": log(scores[1] / scores[0]),
        "posterior": scores[int(scene.asked_class) - 1] / sum(scores),
        "class": "2" if scores[1] > scores[0] else "1",
    }


FAMILY = Family(draw, pose, recompute)
