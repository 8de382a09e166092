"""Naive Bayes from given estimates, where the shares or an absent feature decide the case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import prod
from operator import mul
from typing import Any

from pgmquiz.bank.classification import bernoulli
from pgmquiz.bank.classification.classes import CLASS, class_choice, class_labels, rival_winners
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import Term
from pgmquiz.bank.mistakes.classification import (
    FEATURES_INDEPENDENT,
    MISSING_AS_ABSENT,
    SKIP_ABSENT,
    SKIP_SHARES,
)
from pgmquiz.bank.parts import Ask, Probability
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.exact import Numeric
from pgmquiz.solver.graphs.directed import numbered
from pgmquiz.solver.inference.elimination import distribution, probability
from pgmquiz.solver.learning.naive_bayes import Classification, classify, naive_bayes_graph
from pgmquiz.solver.models import BINARY, BayesNet

# The number of features, and the shares in tenths.
_SHAPES: dict[str, tuple[int, list[tuple[int, ...]]]] = {
    "easy": (2, [(2, 8), (3, 7), (4, 6)]),
    "medium": (3, [(1, 9), (2, 8), (3, 7), (4, 6)]),
    "hard": (3, [(1, 2, 7), (1, 3, 6), (1, 4, 5), (2, 3, 5), (2, 2, 6)]),
}


@dataclass(frozen=True)
class Scene:
    story: Classes
    shares: tuple[Fraction, ...]
    rates: tuple[tuple[Fraction, ...], ...]  # for each class
    new_case: str  # bits, such as "101"
    asked_class: str = "1"
    asks_tie: bool = False  # for the share at which two classes would tie
    unrecorded: str | None = None  # a feature to classify without

    def network(self) -> BayesNet:
        features = numbered(len(self.new_case))
        states = {CLASS: class_labels(len(self.shares))} | dict.fromkeys(features, BINARY)
        rows: dict[str, list[list[Numeric]]] = {CLASS: [list(self.shares)]}
        for index, feature in enumerate(features):
            rows[feature] = [[1 - own[index], own[index]] for own in self.rates]
        return BayesNet(states, naive_bayes_graph(CLASS, features).parents, rows)

    def recorded(self) -> dict[str, str]:
        case = bernoulli.case_event(self.new_case)
        return {feature: bit for feature, bit in case.items() if feature != self.unrecorded}


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    width, share_choices = _SHAPES[level]
    counts = bernoulli.draw_counts(rng, story, [10] * len(share_choices[0]), width)
    rates = tuple(tuple(Fraction(tenths, 10) for tenths in own) for own in counts.ones)
    new_case = bernoulli.draw_new_case(rng, width)
    fits = [prod(map(bernoulli.factor, own, new_case), start=Fraction(1)) for own in rates]
    shares = _draw_shares(rng, share_choices, fits)
    absent = [feature for feature, bit in bernoulli.case_event(new_case).items() if bit == "0"]
    unrecorded = rng.pick(absent) if level == "hard" else None
    asked_class = rng.pick(counts.labels)
    return Scene(story, shares, rates, new_case, asked_class, level == "medium", unrecorded)


def _draw_shares(
    rng: Rng, choices: Sequence[tuple[int, ...]], fits: Sequence[Fraction]
) -> tuple[Fraction, ...]:
    """Shares that leave the case open, given how well each class fits it."""
    orders = sorted({order for tenths in choices for order in permutations(tenths)})
    scores = {order: list(map(mul, order, fits)) for order in orders}
    close = [order for order, own in scores.items() if 5 * max(own) <= 4 * sum(own)]
    require(close, "some shares must leave the case open")
    return tuple(Fraction(tenths, 10) for tenths in rng.pick(close))


def pose(scene: Scene) -> Problem:
    net, asked = scene.network(), scene.asked_class
    scored = classify(net, CLASS, bernoulli.case_event(scene.new_case))
    require(len(scored.best) == 1, "one class must score highest")
    wrong = bernoulli.wrong_scores(scored)
    upsets = {m: label for m, label in rival_winners(wrong).items() if label != scored.best[0]}
    scores = bernoulli.scores_part("scores", scored, wrong, decimal=True, points=2)
    own = bernoulli.by_class(scores, scored)
    evidence = _evidence(net, scored, own)
    parts: list[Ask[Any]] = [
        scores,
        evidence,
        bernoulli.posterior_part(scored, asked, own, slips=wrong, total=evidence),
        class_choice(scene.story.classes, scored.best[0], own, upsets),
        *([_tie(scored, asked, own)] if scene.asks_tie else []),
        *([_unrecorded(scene, net, scored, own)] if scene.unrecorded else []),
    ]
    without = {"without_shares": upsets.get(SKIP_SHARES), "without_absent": upsets.get(SKIP_ABSENT)}
    return Problem(
        parts,
        identity=(scene.shares, scene.rates, scene.new_case),
        facts=bernoulli.scoring_facts(scene.story, net, scored, asked) | without,
        figures={"graph": graph_figure(net.graph, observed=scored.features)},
        aims=bernoulli.decision_aims(scored)
        | {"the shares or an absent feature must decide the case": any(without.values())},
    )


def _evidence(net: BayesNet, scored: Classification, scores: Mapping[str, Term]) -> Probability:
    marginals = [classify(net, CLASS, {x: bit}).total for x, bit in scored.features.items()]
    return Probability(
        "evidence",
        scored.total,
        decimal=True,
        slips={FEATURES_INDEPENDENT: prod(marginals)},
        follows=sum(scores.values()),
    )


def _tie(scored: Classification, asked: str, scores: Mapping[str, Term]) -> Probability:
    require(len(scores) == 2, "one share settles a tie only between two classes")
    [other] = scores.keys() - {asked}
    fits = {label: score.value / score.share for label, score in scored.scores.items()}
    own = {label: scores[label] / score.share for label, score in scored.scores.items()}
    return Probability(
        "tie",
        fits[other] / sum(fits.values()),
        follows=own[other] / sum(own.values()),
        facts={"fits": fits, "other": other},
    )


def _unrecorded(
    scene: Scene, net: BayesNet, scored: Classification, scores: Mapping[str, Term]
) -> Probability:
    feature, asked = str(scene.unrecorded), scene.asked_class
    partial = classify(net, CLASS, scene.recorded())
    as_absent = classify(net, CLASS, scene.recorded() | {feature: "0"})
    own = {c: scores[c] * (partial.scores[c].value / s.value) for c, s in scored.scores.items()}
    return Probability(
        "unrecorded",
        partial.posterior(asked),
        points=2,
        mistakes={MISSING_AS_ABSENT: as_absent.posterior(asked)},
        follows=own[asked] / sum(own.values()),
        facts={"partial": partial},
    )


def recompute(scene: Scene) -> dict[str, object]:
    """Treat the model as any other network, and eliminate."""
    net, case = scene.network(), bernoulli.case_event(scene.new_case)
    labels, asked = net.states[CLASS], {CLASS: scene.asked_class}
    beliefs = dict(zip(labels, distribution(net, [CLASS], case).values, strict=True))
    belief, share = beliefs[scene.asked_class], probability(net, asked)
    # A tie needs prior odds that undo the factor by which the features move the odds.
    moved = belief / (1 - belief) * (1 - share) / share
    return {
        "scores": [probability(net, case | {CLASS: label}) for label in labels],
        "evidence": probability(net, case),
        "posterior": belief,
        "class": max(beliefs, key=beliefs.__getitem__),
        "tie": 1 / (1 + moved),
        "unrecorded": probability(net, asked, scene.recorded()),
    }


FAMILY = Family(draw, pose, recompute)
