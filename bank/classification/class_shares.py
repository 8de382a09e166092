"""Maximum likelihood for naive Bayes: a Lagrange multiplier, the estimates, and their score."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import log, prod
from typing import Any

from pgmquiz.bank.classification import own_table
from pgmquiz.bank.classification.bases import wrong_bases
from pgmquiz.bank.classification.bernoulli import draw_counts
from pgmquiz.bank.classification.classes import class_names
from pgmquiz.bank.classification.counts import Counts
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.formulas import Operand, ln, vector_of
from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.mistakes.classification import (
    DIVIDE_BY_N,
    MULTIPLIER_SIGN,
    SKIP_ABSENT,
    SKIP_NAMED_ABSENT,
    SKIP_SHARES,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import Key, nodes
from pgmquiz.bank.own.material import present
from pgmquiz.bank.own.tables import CLASS_COLUMN
from pgmquiz.bank.parts import Ask, Count, Expression, Number, Vector
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.tolerance import default_tolerance
from pgmquiz.solver.learning.counting import CountedRow, Fit
from pgmquiz.solver.learning.likelihood import Likelihood, Observation
from pgmquiz.solver.models import BINARY

# The number of classes, the number of features, and the sizes that a class may have.
_SHAPES = {
    "easy": (2, 1, (4, 5, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20)),
    "medium": (3, 1, (4, 5, 6, 8, 10, 12, 15)),
    "hard": (2, 2, (4, 5, 6, 8, 10, 12)),
}
_RIVAL_RATES = tuple(map(Fraction, ("1/4", "1/3", "1/2", "2/3", "3/4")))
_OWN_WIDTHS = {"easy": 1, "medium": 1, "hard": 2}
_MOST_CASES = 1_000

_FEATURES = Key("features", nodes)


@dataclass(frozen=True)
class Scene:
    story: Classes
    counts: Counts
    asked_class: str = "1"
    asked_feature: str = "x1"
    labels_only: bool = False  # whether the log-likelihood leaves the features out
    rival_rate: Fraction | None = None  # to try for the asked feature in the asked class

    @property
    def asked_value(self) -> str:
        """The one whose rates are asked."""
        return present(self.counts.columns.states[self.asked_feature])


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    classes, width, sizes = _SHAPES[level]
    counts = draw_counts(rng, story, rng.sample(sizes, classes), width)
    rival = rng.pick(_RIVAL_RATES) if level == "hard" else None
    asked = rng.pick(counts.columns.labels), rng.pick(counts.columns.features)
    return Scene(story, counts, *asked, labels_only=level == "easy", rival_rate=rival)


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    target, named = own_table.class_column(own), own.asked(_FEATURES)
    features = own_table.chosen_features(rng, own, target, named, _OWN_WIDTHS[level])
    records = own_table.labelled_records(own, target)
    require(
        len(records) <= _MOST_CASES,
        f"the table must have at most {_MOST_CASES:,} records, as the solution prints their "
        "likelihood; take fewer with `records`",
    )
    counts = own_table.counted(own, target, features, records)
    label = present(counts.columns.labels) if named else rng.pick(counts.columns.labels)
    # One rate can be changed by itself only where there are two values.
    changeable = [x for x in features if len(own.states[x]) == 2 and level == "hard"]
    feature = (changeable or features)[0] if named else rng.pick(changeable or features)
    rival = rng.pick(_RIVAL_RATES) if changeable else None
    return Scene(own_table.OWN_STORY, counts, label, feature, level == "easy", rival)


def pose(scene: Scene) -> Problem:
    counts, columns, fit = scene.counts, scene.counts.columns, scene.counts.fit()
    stationary, multiplier, shares = _lagrange(scene, fit.row(columns.target))
    rates = _rates(scene, fit)
    groups = _groups(scene, fit)
    best = _log_likelihood(scene, groups, shares, rates)
    parts: list[Ask[Any]] = [stationary, multiplier, shares, rates, best]
    aims = {}
    if scene.rival_rate:
        parts.append(rival := _rival(scene, fit, scene.rival_rate, best))
        drop = as_fraction(best.value) - as_fraction(rival.value)
        least = max(Fraction(3, 10), 3 * default_tolerance(as_fraction(best.value)))
        aims["the rival rate must fit visibly worse"] = drop >= least
    names = class_names(scene.story.classes, len(counts.sizes))
    facts = {"columns": columns, "asked_value": scene.asked_value, "log": log_base()}
    facts["has_zeros"] = not all(n for own in counts.values for seen in own for n in seen)
    # On an instructor's counts, an example with another last part would still show the rest.
    asked = () if columns.is_own else (scene.labels_only, scene.rival_rate)
    return Problem(
        parts,
        identity=(*counts.identity, *asked),
        facts=facts | {"names": names, "fit": fit, "groups": groups, "whole": _together(groups)},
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
        labels.estimates,
        labels=tuple(labels.counts),
        probability=True,
        follows=vector_of([size / multiplier for size in labels.counts.values()]),
    )
    return stationary, multiplier, shares


def _rates(scene: Scene, fit: Fit) -> Vector:
    rows, value = list(fit.tables[scene.asked_feature].values()), scene.asked_value
    return Vector(
        "rates",
        [row.estimate(value) for row in rows],
        labels=scene.counts.columns.labels,
        probability=True,
        mistakes={DIVIDE_BY_N: [Fraction(row.counts[value], scene.counts.cases) for row in rows]},
        facts={"counted": rows},
    )


def _factors(row: CountedRow, chances: Mapping[str, Fraction] | None = None) -> Likelihood:
    """The factors of the likelihood that one row supplies, by default at its own estimates."""
    states = "10" if row.given and tuple(row.counts) == BINARY else row.counts
    chances = chances or {state: row.estimate(state) for state in states}
    return Likelihood(
        tuple(
            Observation({**row.given, row.node: state}, int(row.counts[state]), chances[state])
            for state in states
            if row.counts[state]
        )
    )


def _groups(scene: Scene, fit: Fit) -> list[tuple[CountedRow, Likelihood]]:
    """The labels' factors, then those of each feature in each class."""
    scored = scene.counts.columns.nodes[: 1 if scene.labels_only else None]
    return [(row, _factors(row)) for node in scored for row in fit.tables[node].values()]


def _together(groups: list[tuple[CountedRow, Likelihood]]) -> Likelihood:
    return Likelihood(tuple(own for _, group in groups for own in group.observations))


def _log_likelihood(
    scene: Scene, groups: list[tuple[CountedRow, Likelihood]], shares: Vector, rates: Vector
) -> Number:
    columns, whole, base = scene.counts.columns, _together(groups), log_base()
    absent = {(feature, columns.absent(feature)) for feature in columns.features}
    there = Likelihood(
        tuple(own for own in whole.observations if absent.isdisjoint(own.row.items()))
    )
    slips = wrong_bases(whole.log)
    if not scene.labels_only:
        slips |= {
            SKIP_ABSENT if columns.are_bits else SKIP_NAMED_ABSENT: base.of(there.log),
            SKIP_SHARES: base.of(_together(groups[1:]).log),
        }
    terms = [own.count * ln(_from_answers(scene, own, shares, rates)) for own in whole.observations]
    follows = base.from_natural(sum(terms[1:], terms[0]))
    return Number("log-likelihood", base.of(whole.log), points=2, slips=slips, follows=follows)


def _from_answers(scene: Scene, own: Observation, shares: Vector, rates: Vector) -> Operand:
    """A factor's probability, in terms of the student's own estimates where they give it."""
    columns = scene.counts.columns
    index, value = columns.labels.index(own.row[columns.target]), own.row.get(scene.asked_feature)
    if value == scene.asked_value:
        return rates.entry(index)
    if value and len(columns.states[scene.asked_feature]) == 2:
        return 1 - rates.entry(index)
    return shares.entry(index) if len(own.row) == 1 else own.probability


def _rival(scene: Scene, fit: Fit, rate: Fraction, best: Number) -> Number:
    row = fit.row(scene.asked_feature, {scene.counts.columns.target: scene.asked_class})
    chances = {state: rate if state == scene.asked_value else 1 - rate for state in row.counts}
    fitted, tried = _factors(row), _factors(row, chances)
    base, change = log_base(), tried.log - fitted.log
    return Number(
        "rival",
        base.of(_together(_groups(scene, fit)).log + change),
        follows=best + base.of(change),
        facts={"fitted": fitted, "tried": tried},
    )


def _likeliest(hits: list[bool]) -> Fraction:
    """The chance of a hit under which these are likeliest, by trying each multiple of 1/n."""
    size, ones = len(hits), sum(hits)
    return Fraction(max(range(size + 1), key=lambda k: k**ones * (size - k) ** (size - ones)), size)


def recompute(scene: Scene) -> dict[str, object]:
    """Search for the estimates that maximise the likelihood, then score the cases one by one."""
    counts, columns, rows = scene.counts, scene.counts.columns, scene.counts.rows()
    y, feature, value = columns.target, scene.asked_feature, scene.asked_value
    shares = {c: _likeliest([row[y] == c for row in rows]) for c in columns.labels}
    rates = {
        (x, c, state): _likeliest([row[x] == state for row in rows if row[y] == c and x in row])
        for x, states in columns.states.items()
        for c in columns.labels
        for state in states
    }

    def score(row: dict[str, str], rates: dict[tuple[str, str, str], Fraction]) -> float:
        own = [rates[x, row[y], row[x]] for x in row if x != y and not scene.labels_only]
        return log(shares[row[y]] * prod(own)) / log_base().unit

    rival = dict(rates)
    if rate := scene.rival_rate:
        for state in columns.states[feature]:
            rival[feature, scene.asked_class, state] = rate if state == value else 1 - rate
    return {
        "stationary": f"{shares[scene.asked_class] * len(rows)}/lambda",
        "multiplier": counts.sizes[0] / shares[columns.labels[0]],
        "shares": list(shares.values()),
        "rates": [rates[feature, c, value] for c in columns.labels],
        "log-likelihood": sum(score(row, rates) for row in rows),
        "rival": sum(score(row, rival) for row in rows),
    }


OWN = Adapter(draw_own, ["data"], settled_by=[_FEATURES], extras=[CLASS_COLUMN])
FAMILY = Family(draw, pose, recompute, own=OWN)
