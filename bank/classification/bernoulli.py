"""Naive Bayes with yes-or-no features: the draws and the parts that its families share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import prod
from typing import Any, TypeAlias, TypeVar

from pgmquiz.bank.classification.classes import CLASS, class_labels, class_names
from pgmquiz.bank.family import Rejected
from pgmquiz.bank.formulas import Term
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import (
    DIVIDE_BY_N,
    SKIP_ABSENT,
    SKIP_SHARES,
    THETA_FOR_ABSENT,
)
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.parts import Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import Classes, Feature
from pgmquiz.solver.graphs.directed import numbered
from pgmquiz.solver.inference.odds import posterior_odds
from pgmquiz.solver.learning.counting import Fit
from pgmquiz.solver.learning.naive_bayes import Classification, fit_naive_bayes
from pgmquiz.solver.models import BINARY, BayesNet, Event

WrongScores: TypeAlias = Mapping[NamedMistake, Mapping[str, Fraction]]
_Rate = TypeVar("_Rate", Fraction, Term)


@dataclass(frozen=True)
class Counts:
    """All that a fit needs of its data."""

    sizes: tuple[int, ...]
    ones: tuple[tuple[int, ...], ...]  # for each class, how often each feature is 1

    @property
    def cases(self) -> int:
        return sum(self.sizes)

    @property
    def labels(self) -> tuple[str, ...]:
        return class_labels(len(self.sizes))

    @property
    def features(self) -> tuple[str, ...]:
        return numbered(len(self.ones[0]))

    def rows(self) -> list[dict[str, str]]:
        """One of the data sets that have these counts."""
        return [
            {CLASS: label} | {x: BINARY[row < n] for x, n in zip(self.features, ones, strict=True)}
            for label, size, ones in zip(self.labels, self.sizes, self.ones, strict=True)
            for row in range(size)
        ]

    def fit(self, pseudo: Sequence[Fraction | int] = (0, 0), share_pseudo: int = 0) -> Fit:
        return fit_bits(self.labels, self.features, self.rows(), pseudo, share_pseudo)


def fit_bits(
    labels: Sequence[str],
    features: Sequence[str],
    rows: Iterable[Event],
    pseudo: Sequence[Fraction | int] = (0, 0),
    share_pseudo: int = 0,
) -> Fit:
    """`pseudo` holds the pseudo-counts of a feature's 0 and 1."""
    states = {CLASS: tuple(labels)} | dict.fromkeys(features, BINARY)
    return fit_naive_bayes(states, CLASS, rows, pseudo, share_pseudo)


def draw_ones(rng: Rng, feature: Feature, sizes: Sequence[int]) -> list[int]:
    """How often a feature is 1 in each class. No rate is 0 or 1, and the rates fit the story."""
    leaning = feature.leaning
    for _ in range(100):
        ones = [rng.between(1, size - 1) for size in sizes]
        rare = all(2 * ones[c] < size for c, size in enumerate(sizes) if leaning[c] == 0)
        if rare and all(
            ones[more] * sizes[less] > ones[less] * sizes[more]
            for more, less in permutations(range(len(sizes)), 2)
            if leaning[more] > leaning[less]
        ):
            return ones
    raise Rejected("the rates must fit the story")


def draw_counts(rng: Rng, story: Classes, sizes: Sequence[int], width: int) -> Counts:
    columns = [draw_ones(rng, feature, sizes) for feature in story.features[:width]]
    return Counts(tuple(sizes), tuple(zip(*columns, strict=True)))


def draw_new_case(rng: Rng, width: int) -> str:
    """A feature of each value, so that both kinds of factor are needed."""
    return "".join(rng.shuffled(["0", "1", rng.pick(BINARY)][:width]))


def case_event(case: str) -> dict[str, str]:
    """A string of bits, such as "101", as the values of x1, x2, ..."""
    return dict(zip(numbered(len(case)), case, strict=True))


def wrong_scores(scored: Classification, from_counts: bool = False) -> WrongScores:
    """Each class's score under each wrong procedure, and `from_counts` under a wrong fit too."""
    wrong: dict[NamedMistake, dict[str, Fraction]] = {}
    for label, score in scored.scores.items():
        factors = zip(score.likelihoods, scored.features.values(), strict=True)
        rates = [(factor(own, bit), bit) for own, bit in factors]
        products = {
            SKIP_ABSENT: [rate for rate, bit in rates if bit == "1"],
            THETA_FOR_ABSENT: [rate for rate, _ in rates],
        }
        if from_counts:
            products[DIVIDE_BY_N] = [factor(rate * score.share, bit) for rate, bit in rates]
        for mistake, own in products.items():
            wrong.setdefault(mistake, {})[label] = prod(own, start=score.share)
        wrong.setdefault(SKIP_SHARES, {})[label] = score.value / score.share
    return wrong


def factor(rate: _Rate, bit: str) -> _Rate:
    """A feature's factor from its rate, or its rate from its factor."""
    return rate if bit == "1" else 1 - rate


def scores_part(name: str, scored: Classification, wrong: WrongScores, **options: Any) -> Vector:
    """Every class's score, in one answer."""
    return Vector(
        name,
        [score.value for score in scored.scores.values()],
        labels=[f"s{label}" for label in scored.scores],
        probability=True,
        slips={mistake: list(own.values()) for mistake, own in wrong.items()},
        **options,
    )


def by_class(part: Vector, scored: Classification) -> dict[str, Term]:
    return {label: part.entry(index) for index, label in enumerate(scored.scores)}


def posterior_part(
    scored: Classification,
    label: str,
    scores: Mapping[str, Term],
    mistakes: WrongScores | None = None,
    slips: WrongScores | None = None,
    total: Term | None = None,
) -> Probability:
    """It follows from the student's `scores`, and from their `total` if that was asked."""

    def normalised(wrong: WrongScores | None) -> dict[NamedMistake, Fraction]:
        possible = {m: own for m, own in (wrong or {}).items() if any(own.values())}
        return {m: own[label] / sum(own.values()) for m, own in possible.items()}

    return Probability(
        "posterior",
        scored.posterior(label),
        points=2,
        mistakes=normalised(mistakes) | {SKIP_NORMALISING: scored.scores[label].value},
        slips=normalised(slips),
        follows=scores[label] / (total or sum(scores.values())),
    )


def decision_aims(scored: Classification) -> dict[str, bool]:
    second, first = sorted(map(scored.posterior, scored.scores))[-2:]
    return {
        "the decision must be clear": first - second >= Fraction(1, 20),
        "the decision must not be a foregone one": first <= Fraction(19, 20),
    }


def scoring_facts(
    story: Classes, net: BayesNet, scored: Classification, asked: str
) -> dict[str, Any]:
    """What the shared wording needs. `odds` set every other class against the one `asked`."""
    rivals = [label for label in scored.scores if label != asked]
    return {
        "labels": tuple(scored.scores),
        "features": tuple(scored.features),
        "names": class_names(story.classes, len(scored.scores)),
        "scored": scored,
        "winner": scored.best[0],
        "odds": [posterior_odds(net, CLASS, scored.features, rival, asked) for rival in rivals],
    }
