"""A zero count rules a class out, and pseudo-counts let it back in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from pgmquiz.bank.classification import bernoulli
from pgmquiz.bank.classification.bernoulli import Counts
from pgmquiz.bank.classification.classes import CLASS, class_choice, rival_winners
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import Operand, Term, vector_of
from pgmquiz.bank.mistakes.classification import MEAN_FOR_MODE, TRUST_ZERO_COUNT
from pgmquiz.bank.mistakes.learning import ONE_PSEUDO_COUNT
from pgmquiz.bank.parts import Ask, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes, Feature
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.learning.counting import CountedRow, Fit, beta_pseudo_counts
from pgmquiz.solver.learning.naive_bayes import Classification, classify

# The number of features, the priors, and the denominators of the smoothed rates. Denominators
# with factors in common keep the sum of the scores short.
_SHAPES: dict[str, tuple[int, list[tuple[int, int]], list[tuple[int, ...]]]] = {
    "easy": (2, [(1, 1)], [(5, 10), (6, 8), (6, 9), (6, 10), (6, 12), (8, 10), (8, 12), (9, 12)]),
    "medium": (3, [(1, 2), (2, 1), (1, 3), (3, 1)], [(8, 10), (8, 12), (9, 12), (10, 15)]),
    "hard": (3, [(2, 3), (3, 2)], [(6, 9, 12), (8, 8, 12), (8, 12, 12), (9, 9, 12), (9, 12, 12)]),
}


@dataclass(frozen=True)
class Scene:
    story: Classes
    counts: Counts
    new_case: str  # bits, such as "101"
    asked_class: str = "1"  # one that the raw counts rule out
    beta: tuple[int, int] = (1, 1)  # the prior on every rate; the mean under this one is add-one
    mode: bool = False  # whether to estimate by the posterior's mode, in place of its mean
    smooths_shares: bool = False  # by adding one to the size of each class
    asks_class: bool = True


class _Zero(NamedTuple):
    """A value that a feature never had in a class. Both are numbered from 0."""

    label: int
    feature: int
    bit: str


def draw(rng: Rng, level: Level) -> Scene:
    story, hard = rng.pick(STORIES), level == "hard"
    width, priors, denominators = _SHAPES[level]
    beta = rng.pick(priors)
    added = int(sum(beta_pseudo_counts(*beta, mode=hard)))
    sizes = [total - added for total in rng.shuffled(rng.pick(denominators))]
    # A class can also be ruled out by a feature that it always had, and that the new case lacks.
    unseen = {"easy": ["1"], "medium": [rng.pick("01")], "hard": rng.shuffled("01")}[level]
    zeros = _draw_zeros(rng, story.features[:width], len(sizes), unseen)
    counts = _with_zeros(bernoulli.draw_counts(rng, story, sizes, width), zeros)
    asked, bits = zeros[0].label, {zero.feature: zero.bit for zero in zeros}
    # The other features point to the asked class, so that smoothing has a chance to rescue it.
    for feature, column in enumerate(zip(*counts.ones, strict=True)):
        is_typical = Fraction(column[asked], sizes[asked]) > Fraction(sum(column), sum(sizes))
        bits.setdefault(feature, "1" if is_typical else "0")
    new_case = "".join(bits[feature] for feature in range(width))
    return Scene(
        story,
        counts,
        new_case,
        counts.labels[asked],
        beta,
        mode=hard,
        smooths_shares=hard,
        asks_class=level != "easy",
    )


def _draw_zeros(
    rng: Rng, features: Sequence[Feature], classes: int, bits: Sequence[str]
) -> list[_Zero]:
    """Each bit goes unseen in a class that it suits least. No two share a feature or a class."""
    zeros: list[_Zero] = []
    for bit in bits:
        options = [
            _Zero(label, index, bit)
            for index, feature in enumerate(features)
            for label, leaning in enumerate(feature.leaning[:classes])
            if leaning == (min if bit == "1" else max)(feature.leaning[:classes])
            and all(label != zero.label and index != zero.feature for zero in zeros)
        ]
        require(options, "each zero must rule out a class of its own")
        zeros.append(rng.pick(options))
    return zeros


def _with_zeros(counts: Counts, zeros: Sequence[_Zero]) -> Counts:
    ones = list(map(list, counts.ones))
    for label, feature, bit in zeros:
        ones[label][feature] = 0 if bit == "1" else counts.sizes[label]
    return replace(counts, ones=tuple(map(tuple, ones)))


def pose(scene: Scene) -> Problem:
    case, asked = bernoulli.case_event(scene.new_case), scene.asked_class
    pseudo = beta_pseudo_counts(*scene.beta, mode=scene.mode)
    raw_fit, fit = scene.counts.fit(), scene.counts.fit(pseudo, int(scene.smooths_shares))
    raw, scored = classify(raw_fit.network, CLASS, case), classify(fit.network, CLASS, case)
    require(len(scored.best) == 1, "one class must score highest")
    zeros = _zero_counts(raw_fit, raw)
    least = Fraction(3 if scene.asks_class else 1, 10)
    facts = {"raw": raw, "fit": fit, "zeros": zeros, "pseudo": pseudo, "added": sum(pseudo)}
    return Problem(
        _parts(scene, fit, raw, scored),
        identity=(scene.counts.sizes, scene.counts.ones, scene.new_case, scene.beta),
        facts=bernoulli.scoring_facts(scene.story, fit.network, scored, asked) | facts,
        figures={"graph": graph_figure(fit.graph, observed=case)},
        aims=bernoulli.decision_aims(scored)
        | {
            "the raw counts must rule out the asked class": asked in zeros,
            "smoothing must make a difference": scored.posterior(asked) >= least,
        },
    )


def _parts(scene: Scene, fit: Fit, raw: Classification, scored: Classification) -> list[Ask[Any]]:
    trusted = {TRUST_ZERO_COUNT: {label: score.value for label, score in raw.scores.items()}}
    wrong, rates = bernoulli.wrong_scores(scored), _rates(scene, fit)
    follows = _scores_from(rates, scored, scene.asked_class)
    scores = bernoulli.scores_part(
        "scores", scored, {**trusted, **wrong}, points=2, follows=follows
    )
    own = bernoulli.by_class(scores, scored)
    decision = class_choice(scene.story.classes, scored.best[0], own, rival_winners(trusted))
    return [
        bernoulli.scores_part("raw", raw, bernoulli.wrong_scores(raw, from_counts=True)),
        rates,
        scores,
        bernoulli.posterior_part(scored, scene.asked_class, own, mistakes=trusted, slips=wrong),
        *([decision] if scene.asks_class else []),
    ]


def _zero_counts(fit: Fit, raw: Classification) -> dict[str, CountedRow]:
    """For each class that is ruled out, a feature whose value in the new case it never had."""
    rows = (fit.row(feature, {CLASS: label}) for label in raw.scores for feature in raw.features)
    return {row.given[CLASS]: row for row in rows if not row.counts[raw.features[row.node]]}


def _rates(scene: Scene, fit: Fit) -> Vector:
    rows = [fit.row(feature, {CLASS: scene.asked_class}) for feature in scene.counts.features]

    def rates(zeros: Fraction | int, ones: Fraction | int) -> list[Fraction]:
        return [replace(row, pseudo={"0": zeros, "1": ones}).estimate("1") for row in rows]

    return Vector(
        "rates",
        [row.estimate("1") for row in rows],
        labels=scene.counts.features,
        probability=True,
        points=2,
        mistakes={TRUST_ZERO_COUNT: rates(0, 0)},
        slips={
            ONE_PSEUDO_COUNT: rates(0, rows[0].pseudo["1"]),
            MEAN_FOR_MODE: rates(*beta_pseudo_counts(*scene.beta)),
        },
        facts={"counted": rows},
    )


def _scores_from(rates: Vector, scored: Classification, asked: str) -> Term:
    """The scores, with that of the asked class in terms of the student's own rates."""
    bits = enumerate(scored.features.values())
    factors: list[Any] = [bernoulli.factor(rates.entry(j), bit) for j, bit in bits]
    scores: dict[str, Operand] = {label: score.value for label, score in scored.scores.items()}
    scores[asked] = scored.scores[asked].share * prod(factors)
    return vector_of(list(scores.values()))


def recompute(scene: Scene) -> dict[str, object]:
    """Use the formulas for the mean and the mode of a Beta distribution, with no network."""
    counts, index = scene.counts, scene.counts.labels.index(scene.asked_class)

    def estimates(a: int, b: int, extra: int) -> tuple[list[list[Fraction]], list[Fraction]]:
        rates, scores = [], []
        for size, ones in zip(counts.sizes, counts.ones, strict=True):
            rates.append([Fraction(count + a, size + a + b) for count in ones])
            share = Fraction(size + extra, sum(own + extra for own in counts.sizes))
            pairs = zip(rates[-1], scene.new_case, strict=True)
            scores.append(share * prod(rate if bit == "1" else 1 - rate for rate, bit in pairs))
        return rates, scores

    a, b = (own - scene.mode for own in scene.beta)
    rates, scores = estimates(a, b, scene.smooths_shares)
    return {
        "raw": estimates(0, 0, 0)[1],
        "rates": rates[index],
        "scores": scores,
        "posterior": scores[index] / sum(scores),
        "class": counts.labels[scores.index(max(scores))],
    }


FAMILY = Family(draw, pose, recompute)
