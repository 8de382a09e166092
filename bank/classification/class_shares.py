"""Maximum likelihood for naive Bayes: a Lagrange multiplier, the estimates, and their score."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import log, prod
from typing import Any

from pgmquiz.bank.classification.bernoulli import Counts, draw_counts, factor
from pgmquiz.bank.classification.classes import CLASS, class_names
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.formulas import Operand, ln, vector_of
from pgmquiz.bank.mistakes.classification import (
    COMMON_LOGARITHM,
    DIVIDE_BY_N,
    MULTIPLIER_SIGN,
    SKIP_ABSENT,
    SKIP_SHARES,
)
from pgmquiz.bank.parts import Ask, Count, Expression, Number, Vector
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.closed_forms import sum_of_logs
from pgmquiz.solver.learning.counting import CountedRow, Fit
from pgmquiz.solver.learning.likelihood import Likelihood, Observation

# The number of classes, the number of features, and the sizes that a class may have.
_SHAPES = {
    "easy": (2, 1, (4, 5, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20)),
    "medium": (3, 1, (4, 5, 6, 8, 10, 12, 15)),
    "hard": (2, 2, (4, 5, 6, 8, 10, 12)),
}
_RIVAL_RATES = tuple(map(Fraction, ("1/4", "1/3", "1/2", "2/3", "3/4")))


@dataclass(frozen=True)
class Scene:
    story: Classes
    counts: Counts
    asked_class: str = "1"
    asked_feature: str = "x1"
    labels_only: bool = False  # whether the log-likelihood leaves the features out
    rival_rate: Fraction | None = None  # to try for the asked feature in the asked class


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    classes, width, sizes = _SHAPES[level]
    counts = draw_counts(rng, story, rng.sample(sizes, classes), width)
    rival = rng.pick(_RIVAL_RATES) if level == "hard" else None
    asked = rng.pick(counts.labels), rng.pick(counts.features)
    return Scene(story, counts, *asked, labels_only=level == "easy", rival_rate=rival)


def pose(scene: Scene) -> Problem:
    counts, fit = scene.counts, scene.counts.fit()
    rows = [row for table in fit.tables.values() for row in table.values()]
    require(all(all(row.counts.values()) for row in rows), "no estimate may be 0")
    stationary, multiplier, shares = _lagrange(scene, fit.row(CLASS))
    rates = _rates(scene, fit)
    groups = _groups(scene, fit)
    best = _log_likelihood(scene, groups, shares, rates)
    parts: list[Ask[Any]] = [stationary, multiplier, shares, rates, best]
    aims = {}
    if scene.rival_rate:
        parts.append(rival := _rival(scene, fit, scene.rival_rate, best))
        drop = as_fraction(best.value) - as_fraction(rival.value)
        aims["the rival rate must fit visibly worse"] = drop >= Fraction(3, 10)
    names = class_names(scene.story.classes, len(counts.sizes))
    return Problem(
        parts,
        identity=(counts.sizes, counts.ones, scene.labels_only, scene.rival_rate),
        facts={"names": names, "fit": fit, "groups": groups, "whole": _together(groups)},
        aims=aims,
    )


def _lagrange(scene: Scene, labels: CountedRow) -> tuple[Expression, Count, Vector]:
    formula = rf"{labels.counts[scene.asked_class]}/\lambda"
    stationary = Expression(
        "stationary",
        formula,
        symbols={"lambda": "positive"},
        slips={MULTIPLIER_SIGN: f"-{formula}"},
    )
    multiplier = Count("multiplier", labels.seen, slips={MULTIPLIER_SIGN: -labels.seen})
    shares = Vector(
        "shares",
        list(map(labels.estimate, labels.counts)),
        labels=tuple(labels.counts),
        probability=True,
        follows=vector_of([size / multiplier for size in labels.counts.values()]),
    )
    return stationary, multiplier, shares


def _rates(scene: Scene, fit: Fit) -> Vector:
    rows = list(fit.tables[scene.asked_feature].values())
    return Vector(
        "rates",
        [row.estimate("1") for row in rows],
        labels=scene.counts.labels,
        probability=True,
        mistakes={DIVIDE_BY_N: [Fraction(row.counts["1"], fit.row(CLASS).seen) for row in rows]},
        facts={"counted": rows},
    )


def _factors(row: CountedRow) -> Likelihood:
    """The factors of the likelihood that one row of a table supplies."""
    states = row.counts if row.node == CLASS else "10"
    return Likelihood(
        tuple(
            Observation({**row.given, row.node: state}, int(row.counts[state]), row.estimate(state))
            for state in states
        )
    )


def _groups(scene: Scene, fit: Fit) -> list[tuple[CountedRow, Likelihood]]:
    """The labels' factors, then those of each feature in each class."""
    nodes = [CLASS] if scene.labels_only else [CLASS, *scene.counts.features]
    return [(row, _factors(row)) for node in nodes for row in fit.tables[node].values()]


def _together(groups: list[tuple[CountedRow, Likelihood]]) -> Likelihood:
    return Likelihood(tuple(own for _, group in groups for own in group.observations))


def _log_likelihood(
    scene: Scene, groups: list[tuple[CountedRow, Likelihood]], shares: Vector, rates: Vector
) -> Number:
    whole = _together(groups)
    present = [own for own in whole.observations if "0" not in own.row.values()]

    def from_answers(own: Observation) -> Operand:
        index = scene.counts.labels.index(own.row[CLASS])
        if bit := own.row.get(scene.asked_feature):
            return factor(rates.entry(index), bit)
        return shares.entry(index) if len(own.row) == 1 else own.probability

    slips = {COMMON_LOGARITHM: whole.log / sum_of_logs([(1, Fraction(10))])}
    if not scene.labels_only:
        slips |= {
            SKIP_ABSENT: Likelihood(tuple(present)).log,
            SKIP_SHARES: _together(groups[1:]).log,
        }
    follows = sum(own.count * ln(from_answers(own)) for own in whole.observations)
    return Number("log-likelihood", whole.log, points=2, slips=slips, follows=follows)


def _rival(scene: Scene, fit: Fit, rate: Fraction, best: Number) -> Number:
    fitted = _factors(fit.row(scene.asked_feature, {CLASS: scene.asked_class}))
    ones, zeros = fitted.observations
    tried = Likelihood((replace(ones, probability=rate), replace(zeros, probability=1 - rate)))
    change = tried.log - fitted.log
    return Number(
        "rival",
        best.value + change,
        follows=best + change,
        facts={"fitted": fitted, "tried": tried},
    )


def _likeliest(hits: list[bool]) -> Fraction:
    """The chance of a hit under which these are likeliest, by trying each multiple of 1/n."""
    size, ones = len(hits), sum(hits)
    return Fraction(max(range(size + 1), key=lambda k: k**ones * (size - k) ** (size - ones)), size)


def recompute(scene: Scene) -> dict[str, object]:
    """Search for the estimates that maximise the likelihood, then score the cases one by one."""
    counts, rows = scene.counts, scene.counts.rows()

    shares = {c: _likeliest([row[CLASS] == c for row in rows]) for c in counts.labels}
    rates = {
        (x, c): _likeliest([row[x] == "1" for row in rows if row[CLASS] == c])
        for x in counts.features
        for c in counts.labels
    }

    def score(row: dict[str, str], rates: dict[tuple[str, str], Fraction]) -> float:
        own = {x: rates[x, row[CLASS]] for x in counts.features if not scene.labels_only}
        return log(shares[row[CLASS]] * prod(r if row[x] == "1" else 1 - r for x, r in own.items()))

    asked = scene.asked_feature, scene.asked_class
    rival = rates | {asked: scene.rival_rate or rates[asked]}
    return {
        "stationary": f"{shares[scene.asked_class] * len(rows)}/lambda",
        "multiplier": counts.sizes[0] / shares["1"],
        "shares": list(shares.values()),
        "rates": [rates[scene.asked_feature, c] for c in counts.labels],
        "log-likelihood": sum(score(row, rates) for row in rows),
        "rival": sum(score(row, rival) for row in rows),
    }


FAMILY = Family(draw, pose, recompute)
