"""Gaussian naive Bayes from data: fit the means and variances, then classify by the log-odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import dist, log
from statistics import fmean
from typing import Any

from pgmquiz.bank.classification import normals
from pgmquiz.bank.classification.bases import left_natural
from pgmquiz.bank.classification.classes import class_choice, class_names, rival_winners
from pgmquiz.bank.classification.columns import Columns
from pgmquiz.bank.classification.measurements import (
    SAME_VARIANCE,
    draw_cases,
)
from pgmquiz.bank.classification.normals import Rational
from pgmquiz.bank.classification.own_measurements import MEASURED, measured_table, point_between
from pgmquiz.bank.classification.rounding import marked_fairly
from pgmquiz.bank.conventions import conventions
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.formulas import Operand, Term, exp, ln, vector_of
from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import (
    BIASED_VARIANCE,
    NEAREST_MEAN,
    SKIP_SHARES,
    UNBIASED_VARIANCE,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import QUERY
from pgmquiz.bank.own.tables import CLASS_COLUMN
from pgmquiz.bank.parts import Number, Probability, Vector
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.measurements import STORIES, Measurements
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.closed_forms import Real
from pgmquiz.solver.learning.gaussian import GaussianFit, LogOdds, Moments, fit_gaussian

_CLEAR, _FOREGONE = Fraction(1, 5), 3  # natural log-odds
_FARTHEST = 200  # beyond this exponent a calculator gives a density of 0
_OWN_TRIES = 30
_OWN_STORY = Measurements("Classifying from measurements", "", "case", "cases", (), ())

_ByPlace = Mapping[tuple[int, str], Moments]


@dataclass(frozen=True)
class Scene:
    """Two classes. The log-odds are those of the second against the first.

    Without `own_columns`, classes and features are numbered from 1. None was not recorded.
    """

    story: Measurements
    cases: Sequence[Sequence[Sequence[Rational | None]]]  # for each class
    new_case: tuple[Rational, ...]
    asked_class: str = "2"
    own_columns: Columns | None = None

    @property
    def columns(self) -> Columns:
        return self.own_columns or normals.measured_columns(len(self.new_case))


def draw(rng: Rng, level: Level) -> Scene:
    # Left to chance, the class with the nearer mean would almost always win.
    for _ in range(40 if level != "easy" and rng.chance(0.45) else 1):
        story = rng.pick(STORIES)
        scene = Scene(story, *draw_cases(rng, level, story), rng.pick("12"))
        if _nearer_mean_loses(scene):
            break
    return scene


def _nearer_mean_loses(scene: Scene) -> bool:
    means, _, scores = _plain_fit(scene)
    first, second = (dist(own, scene.new_case) for own in means)
    return (first - second) * (scores[0] - scores[1]) > 1e-12


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    columns, cases = measured_table(rng, own, len(SAME_VARIANCE[level]))
    point = own.asked(MEASURED)
    asked = columns.labels[1] if point else rng.pick(columns.labels)
    asked = (own.asked(QUERY) or {}).get(columns.target, asked)
    if point:
        return Scene(_OWN_STORY, cases, tuple(point[x] for x in columns.features), asked, columns)
    # Between classes that lie far apart, the decision is open only on a narrow strip.
    for tried in range(_OWN_TRIES):
        drawn = point_between(rng, cases, finer=2 * tried >= _OWN_TRIES)
        scene = Scene(_OWN_STORY, cases, drawn, asked, columns)
        first, second = _plain_fit(scene)[2]
        if first and second and _CLEAR <= abs(log(second) - log(first)) <= _FOREGONE:
            break
    return scene


def _is_unbiased() -> bool:
    return conventions().variance == "n-1"


def pose(scene: Scene) -> Problem:
    columns, x, (first, second) = scene.columns, scene.new_case, scene.columns.labels
    cases = dict(zip(columns.labels, scene.cases, strict=True))
    fit, other_fit = (fit_gaussian(cases, own) for own in (_is_unbiased(), not _is_unbiased()))
    odds, other_odds = (own.classifier.log_odds(x, second, first) for own in (fit, other_fit))
    _require_answer(columns, odds)
    moments, divisor = _moments(fit), BIASED_VARIANCE if _is_unbiased() else UNBIASED_VARIANCE
    means, variances = _estimates(columns, moments, {divisor: _moments(other_fit)})
    wrong = normals.wrong_log_odds(odds) | {divisor: other_odds.value}
    log_odds = _log_odds(odds, wrong, _log_odds_from(means, variances, odds))
    posterior = _posterior(-1 if scene.asked_class == second else 1, odds, wrong, log_odds)
    winner, rivals = second if as_fraction(odds.value) > 0 else first, _rivals(fit, x, odds)
    scores: dict[str, Operand] = {first: 0, second: log_odds}
    decision = class_choice(scene.story.classes, winner, scores, rivals, columns.target)
    estimates, is_safe = marked_fairly(columns, means, variances, odds, log_odds)
    return Problem(
        [*estimates, log_odds, posterior, decision],
        identity=(tuple(tuple(sorted(own.values)) for own in moments.values()), x),
        facts=_facts(scene, winner, rivals) | {"moments": moments, "odds": odds},
        figures={"graph": normals.model_figure(columns)},
        aims=_aims(columns, odds) | {"the figures that students keep must be enough": is_safe},
    )


def _require_answer(columns: Columns, odds: LogOdds) -> None:
    require(
        not columns.is_own or max(map(normals.remoteness, (odds.one, odds.other))) <= _FARTHEST,
        "the new case must lie within 20 standard deviations of each class, or a calculator "
        "gives its density as 0",
    )
    require(as_fraction(odds.value), "the classes must not tie, or there is no decision to make")


def _aims(columns: Columns, odds: LogOdds) -> dict[str, bool]:
    is_open = _CLEAR <= abs(as_fraction(odds.value)) <= _FOREGONE
    aims = {"the decision must be clear, but not foregone": is_open}
    # An instructor's classes may lie so far apart that no case between them is plausible.
    return aims if columns.is_own else aims | normals.plausibility_aim(odds.one, odds.other)


def _moments(fit: GaussianFit) -> dict[tuple[int, str], Moments]:
    """By the place of the feature and the label of the class, one feature after another."""
    by_feature = enumerate(zip(*fit.moments.values(), strict=True))
    return {
        (feature, label): own
        for feature, by_class in by_feature
        for label, own in zip(fit.moments, by_class, strict=True)
    }


def _estimates(
    columns: Columns, moments: _ByPlace, wrong: Mapping[NamedMistake, _ByPlace]
) -> tuple[Vector, Vector]:
    names = [own[1:] if columns.are_numbered else own for own in columns.features]
    labels = [f"{names[j]},{c}" if len(names) > 1 else c for j, c in moments]
    fitted = moments.values()
    means = Vector("means", [own.mean for own in fitted], labels=labels, decimal=True)
    follows: list[Any] = [
        sum((value - means.entry(index)) ** 2 for value in own.values) / own.divisor
        for index, own in enumerate(fitted)
    ]
    return means, Vector(
        "variances",
        [own.variance for own in fitted],
        labels=labels,
        decimal=True,
        points=2,
        mistakes={m: [own.variance for own in other.values()] for m, other in wrong.items()},
        follows=vector_of(follows),
    )


def _log_odds_from(means: Vector, variances: Vector, odds: LogOdds) -> Term:
    """The natural log-odds in terms of the student's own estimates."""

    def cost(index: int) -> Term:
        distance = means.entry(index) - odds.one.x[index // 2]
        variance = variances.entry(index)
        return (ln(variance) + distance**2 / variance) / 2

    pairs = range(0, len(means.value), 2)
    return ln(odds.prior_odds) + sum(cost(i) - cost(i + 1) for i in pairs)


def _log_odds(odds: LogOdds, wrong: Mapping[NamedMistake, Real], natural: Term) -> Number:
    base = log_base()
    return Number(
        "log-odds",
        base.of(odds.value),
        points=2,
        decimal=True,
        slips={mistake: base.of(own) for mistake, own in wrong.items()} | left_natural(odds.value),
        follows=base.from_natural(natural),
    )


def _posterior(
    sign: int, odds: LogOdds, wrong: Mapping[NamedMistake, Real], log_odds: Number
) -> Probability:
    """`sign` turns the log-odds into those against the asked class."""
    return Probability(
        "posterior",
        normals.posterior_from(sign * odds.value),
        slips={mistake: normals.posterior_from(sign * own) for mistake, own in wrong.items()},
        follows=1 / (1 + exp(sign * log_base().to_natural(log_odds))),
    )


def _rivals(fit: GaussianFit, x: Sequence[Rational], odds: LogOdds) -> dict[NamedMistake, str]:
    """The class that each wrong procedure picks."""
    closeness = {
        label: -sum((at - own.mean) ** 2 for at, own in zip(x, moments, strict=True))
        for label, moments in fit.moments.items()
    }
    # Of two that agree the first is named, so nearest-mean is kept for where the variances decide.
    without_shares = {odds.other.label: Fraction(0), odds.one.label: odds.value - odds.shares}
    return rival_winners({SKIP_SHARES: without_shares, NEAREST_MEAN: closeness})


def _facts(scene: Scene, winner: str, rivals: dict[NamedMistake, str]) -> dict[str, Any]:
    columns = scene.columns
    rows = [
        {x: own for x, own in zip(columns.nodes, (label, *case), strict=True) if own is not None}
        for label, cases in zip(columns.labels, scene.cases, strict=True)
        for case in cases
    ]
    return {
        "columns": columns,
        "names": class_names(scene.story.classes, 2),
        "features": columns.features,
        "rows": rows,
        "has_gaps": any(len(row) < len(columns.nodes) for row in rows),
        "unbiased": _is_unbiased(),
        "log": log_base(),
        "L": columns.spare("LRGHQT"),
        "seen": [columns.x] if len(columns.features) > 1 else columns.features,
        "winner": winner,
        "nearest": rivals.get(NEAREST_MEAN),
        "shares_decide": rivals.get(SKIP_SHARES) != winner,
    }


def _plain_fit(scene: Scene) -> tuple[list[list[float]], list[list[float]], list[float]]:
    """Each class's means, variances and score, in floating point and without the solver."""
    columns = [
        [[x for x in xs if x is not None] for xs in zip(*own, strict=True)] for own in scene.cases
    ]
    means = [list(map(fmean, own)) for own in columns]
    variances = [list(map(_plain_variance, own)) for own in columns]
    # Measured from the new case, so that large values with a small spread lose no figures.
    offsets = [
        [
            float(sum(x - at for x in xs) / len(xs))
            for xs, at in zip(own, scene.new_case, strict=True)
        ]
        for own in columns
    ]
    sizes, origin = list(map(len, scene.cases)), [0] * len(scene.new_case)
    return means, variances, normals.float_scores(sizes, offsets, variances, origin)


def _plain_variance(xs: Sequence[Rational]) -> float:
    n = len(xs)
    return float((n * sum(x * x for x in xs) - sum(xs) ** 2) / (n * (n - _is_unbiased())))


def recompute(scene: Scene) -> dict[str, object]:
    """Take each variance from the sums of x and x², and compare the densities themselves."""
    (means, variances, scores), labels = _plain_fit(scene), scene.columns.labels
    return {
        "means": [own for pair in zip(*means, strict=True) for own in pair],
        "variances": [own for pair in zip(*variances, strict=True) for own in pair],
        "log-odds": log(scores[1] / scores[0]) / log_base().unit,
        "posterior": scores[labels.index(scene.asked_class)] / sum(scores),
        "class": labels[scores[1] > scores[0]],
    }


OWN = Adapter(draw_own, ["data"], settled_by=[MEASURED], extras=[CLASS_COLUMN, QUERY])
FAMILY = Family(draw, pose, recompute, own=OWN)
