"""Naive Bayes from data: fit the rates, score each class, normalise and decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

from pgmquiz.bank.classification.bernoulli import (
    case_event,
    decision_aims,
    draw_new_case,
    draw_ones,
    factor,
    fit_bits,
    posterior_part,
    scoring_facts,
    wrong_scores,
)
from pgmquiz.bank.classification.classes import CLASS, class_choice, class_labels
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import Term
from pgmquiz.bank.mistakes.classification import DIVIDE_BY_N, SKIP_SHARES
from pgmquiz.bank.parts import Probability
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes, Feature
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.scores import fit_and_classify
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import numbered
from pgmquiz.solver.inference.elimination import distribution, probability
from pgmquiz.solver.learning.counting import Fit
from pgmquiz.solver.learning.naive_bayes import Classification, classify

# The number of features, and the sizes that the classes may have.
_SHAPES: dict[str, tuple[int, list[tuple[int, ...]]]] = {
    "easy": (2, [(3, 5), (3, 6), (3, 7), (4, 5), (4, 6), (4, 7)]),
    "medium": (3, [(4, 6), (4, 8), (5, 6), (5, 7)]),
    "hard": (3, [(3, 4, 5), (3, 5, 6), (4, 5, 6), (3, 4, 6)]),
}


@dataclass(frozen=True)
class Scene:
    """Cases are strings of bits, such as "101". Classes and features are numbered from 1."""

    story: Classes
    cases: tuple[tuple[str, ...], ...]  # for each class
    new_case: str
    asked_class: str = "1"
    asked_feature: str = "x1"

    @property
    def labels(self) -> tuple[str, ...]:
        return class_labels(len(self.cases))

    @property
    def features(self) -> tuple[str, ...]:
        return numbered(len(self.new_case))

    def rows(self) -> list[dict[str, str]]:
        labelled = zip(self.labels, self.cases, strict=True)
        return [case_event(case) | {CLASS: label} for label, own in labelled for case in own]

    def fit(self) -> Fit:
        return fit_bits(self.labels, self.features, self.rows())


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    width, size_choices = _SHAPES[level]
    sizes = rng.shuffled(rng.pick(size_choices))
    columns = [_draw_feature(rng, feature, sizes) for feature in story.features[:width]]
    cases = tuple(
        tuple("".join(bits) for bits in zip(*own, strict=True))
        for own in zip(*columns, strict=True)
    )
    new_case = draw_new_case(rng, width)
    asked_class = str(rng.between(1, len(sizes)))
    return Scene(story, cases, new_case, asked_class, rng.pick(numbered(width)))


def _draw_feature(rng: Rng, feature: Feature, sizes: Sequence[int]) -> list[list[str]]:
    """One feature's bits in each class."""
    counts = zip(draw_ones(rng, feature, sizes), sizes, strict=True)
    return [rng.shuffled("1" * count + "0" * (size - count)) for count, size in counts]


def _estimates(scene: Scene, fit: Fit) -> tuple[Probability, Probability]:
    shares, row = fit.row(CLASS), fit.row(scene.asked_feature, {CLASS: scene.asked_class})
    share = Probability("share", shares.estimate(scene.asked_class), facts={"counted": shares})
    diluted = {DIVIDE_BY_N: Fraction(row.counts["1"], shares.seen)}
    return share, Probability("rate", row.estimate("1"), mistakes=diluted, facts={"counted": row})


def _score_formula(scene: Scene, scored: Classification, share: Term, rate: Term) -> Term:
    """The asked class's score, in terms of the student's own share and rate."""
    score = scored.scores[scene.asked_class]
    factors = dict(zip(scored.features, score.likelihoods, strict=True))
    del factors[scene.asked_feature]
    return share * factor(rate, scored.features[scene.asked_feature]) * prod(factors.values())


def pose(scene: Scene) -> Problem:
    fit, asked = scene.fit(), scene.asked_class
    new_case = case_event(scene.new_case)
    scored = classify(fit.network, CLASS, new_case)
    require(len(scored.best) == 1, "one class must score highest")
    require(scored.scores[asked].value, "the asked class must be possible")
    wrong = wrong_scores(scored, from_counts=True)
    share, rate = _estimates(scene, fit)
    scores = {
        label: Probability(
            f"score-{label}",
            score.value,
            slips={mistake: own[label] for mistake, own in wrong.items()},
            follows=_score_formula(scene, scored, share, rate) if label == asked else None,
            block="score",
            facts={"score": score},
        )
        for label, score in scored.scores.items()
    }
    posterior = posterior_part(scored, asked, scores, mistakes=wrong)
    decision = class_choice(scene.story.classes, scored.best[0], scores)
    return Problem(
        [share, rate, *scores.values(), posterior, decision],
        identity=(_counts(fit), scene.new_case),
        facts=_facts(scene, fit, scored, wrong[SKIP_SHARES]),
        figures={"graph": graph_figure(fit.graph, observed=scene.features)},
        aims=decision_aims(scored),
    )


def _counts(fit: Fit) -> tuple[tuple[object, ...], ...]:
    return tuple(tuple(row.counts.values()) for t in fit.tables.values() for row in t.values())


def _facts(
    scene: Scene, fit: Fit, scored: Classification, likelihoods: Mapping[str, Fraction]
) -> dict[str, Any]:
    winner, shares = scored.best[0], fit.row(CLASS).counts
    return scoring_facts(scene.story, fit.network, scored, scene.asked_class) | {
        "rows": scene.rows(),
        "fit": fit,
        "commonest": shares[winner] == max(shares.values()),
        "fits_best": likelihoods[winner] == max(likelihoods.values()),
    }


def recompute(scene: Scene) -> dict[str, object]:
    """Treat the fitted model as any other network, and eliminate."""
    net, new_case = scene.fit().network, case_event(scene.new_case)
    own = scene.cases[scene.labels.index(scene.asked_class)]
    ones = sum(case_event(case)[scene.asked_feature] == "1" for case in own)
    beliefs = dict(zip(scene.labels, distribution(net, [CLASS], new_case).values, strict=True))
    return {
        "share": Fraction(len(own), sum(map(len, scene.cases))),
        "rate": Fraction(ones, len(own)),
        **{f"score-{c}": probability(net, new_case | {CLASS: c}) for c in scene.labels},
        "posterior": beliefs[scene.asked_class],
        "class": max(beliefs, key=beliefs.__getitem__),
    }


def walk(scene: Scene, problem: Problem, working: Working) -> dict[str, object]:
    fit, scored = problem.facts["fit"], problem.facts["scored"]
    return {"posterior": fit_and_classify(working, fit, scored, scene.asked_class)}


FAMILY = Family(draw, pose, recompute, revision=2, walk=walk)
