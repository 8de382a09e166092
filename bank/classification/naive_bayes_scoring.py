"""Naive Bayes from given estimates, where the shares or an absent feature decide the case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import prod
from operator import mul
from typing import Any

from pgmquiz.bank.classification import bernoulli, own_table, scoring
from pgmquiz.bank.classification.classes import class_choice, rival_winners
from pgmquiz.bank.classification.columns import Columns, numbered_columns
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import Term
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import (
    FEATURES_INDEPENDENT,
    MISSING_AS_ABSENT,
    MISSING_AS_NAMED_ABSENT,
    SKIP_ABSENT,
    SKIP_NAMED_ABSENT,
    SKIP_SHARES,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, QUERY
from pgmquiz.bank.own.tables import CLASS_COLUMN
from pgmquiz.bank.parts import Ask, Probability
from pgmquiz.bank.reals import normalised
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.numerals import exact_decimal
from pgmquiz.solver.inference.elimination import distribution, probability
from pgmquiz.solver.learning.naive_bayes import (
    Classification,
    classify,
    naive_bayes_graph,
    score_classes,
)
from pgmquiz.solver.models import BayesNet

# The number of features, and the shares in tenths.
_SHAPES: dict[str, tuple[int, list[tuple[int, ...]]]] = {
    "easy": (2, [(2, 8), (3, 7), (4, 6)]),
    "medium": (3, [(1, 9), (2, 8), (3, 7), (4, 6)]),
    "hard": (3, [(1, 2, 7), (1, 3, 6), (1, 4, 5), (2, 3, 5), (2, 2, 6)]),
}
_OWN_WIDTHS = {"easy": 2, "medium": 3, "hard": 4}
_OWN_TRIES = 6

Rates = Fraction | tuple[Fraction, ...]  # that of a 1, or one for each value


@dataclass(frozen=True)
class Scene:
    """Without `own_columns`, classes and features are numbered from 1, and features are bits."""

    story: Classes
    shares: tuple[Fraction, ...]
    rates: tuple[tuple[Rates, ...], ...]  # for each class, and then for each feature
    new_case: Sequence[str]  # such as "101"
    asked_class: str = "1"
    asks_tie: bool = False  # for the share at which two classes would tie
    unrecorded: str | None = None  # a feature to classify without
    own_columns: Columns | None = None

    @property
    def columns(self) -> Columns:
        return self.own_columns or numbered_columns(len(self.shares), len(self.new_case))

    def tables(self) -> dict[str, list[tuple[Fraction, ...]]]:
        """The shares, and for each feature the rates of all its values in each class."""
        rates = zip(self.columns.features, zip(*self.rates, strict=True), strict=True)
        return {self.columns.target: [self.shares]} | {
            x: [own if isinstance(own, tuple) else (1 - own, own) for own in by_class]
            for x, by_class in rates
        }

    def network(self) -> BayesNet:
        columns = self.columns
        states = {columns.target: columns.labels, **columns.states}
        return BayesNet(states, naive_bayes_graph(columns.target, states).parents, self.tables())

    def recorded(self) -> dict[str, str]:
        case = self.columns.event(self.new_case)
        return {feature: value for feature, value in case.items() if feature != self.unrecorded}


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    width, share_choices = _SHAPES[level]
    counts = bernoulli.draw_counts(rng, story, [10] * len(share_choices[0]), width)
    rates = tuple(tuple(Fraction(tenths, 10) for tenths in own) for own in counts.ones)
    new_case = bernoulli.draw_new_case(rng, width)
    fits = [
        prod(map(scoring.factor, own, new_case, strict=True), start=Fraction(1)) for own in rates
    ]
    shares = _draw_shares(rng, share_choices, fits)
    absent = [feature for feature, bit in counts.columns.event(new_case).items() if bit == "0"]
    unrecorded = rng.pick(absent) if level == "hard" else None
    asked_class = rng.pick(counts.columns.labels)
    return Scene(story, shares, rates, new_case, asked_class, level == "medium", unrecorded)


def _draw_shares(
    rng: Rng, choices: Sequence[tuple[int, ...]], fits: Sequence[Fraction]
) -> tuple[Fraction, ...]:
    """Shares that leave the case open, given how well each class fits it."""
    orders = sorted({order for tenths in choices for order in permutations(tenths)})
    scores = {order: list(map(mul, order, fits, strict=True)) for order in orders}
    close = [order for order, own in scores.items() if 5 * max(own) <= 4 * sum(own)]
    require(close, "some shares must leave the case open")
    return tuple(Fraction(tenths, 10) for tenths in rng.pick(close))


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    """A table may have no case that the shares or an absent feature decide, but one is sought."""
    for _ in range(1 if own.asked(GIVEN) else _OWN_TRIES):
        scene = _from_table(rng, level, own)
        columns = scene.columns
        scored = classify(scene.network(), columns.target, columns.event(scene.new_case))
        if any(_deciders(_upsets(scored, scoring.wrong_scores(columns, scored))).values()):
            break
    return scene


def _from_table(rng: Rng, level: Level, own: Own) -> Scene:
    target = own_table.class_column(own)
    features = own_table.features_to_classify(rng, own, target, _OWN_WIDTHS[level])
    counts = own_table.counted(own, target, features, own_table.labelled_records(own, target))
    columns = counts.columns
    case = own_table.new_case(rng, own, columns)
    possible = own_table.possible_classes(counts, case)
    absent = [x for x, value in columns.event(case).items() if value == columns.absent(x)]
    spare = (absent or features) if level == "hard" and len(features) > 1 else []
    return Scene(
        own_table.OWN_STORY,
        normalised(counts.sizes),
        tuple(tuple(map(normalised, values)) for values in counts.values),
        case,
        own_table.asked_class(rng, own, columns, possible),
        asks_tie=level == "medium" and len(possible) == len(columns.labels) == 2,
        unrecorded=(spare[-1] if own.asked(GIVEN) else rng.pick(spare)) if spare else None,
        own_columns=columns,
    )


def pose(scene: Scene) -> Problem:
    net, asked, columns = scene.network(), scene.asked_class, scene.columns
    scored = classify(net, columns.target, columns.event(scene.new_case))
    scoring.require_winner(scored)
    wrong = scoring.wrong_scores(columns, scored)
    upsets, in_decimals = _upsets(scored, wrong), _are_decimals(scene)
    scores = scoring.scores_part("scores", scored, wrong, decimal=in_decimals, points=2)
    own = scoring.by_class(scores, scored)
    evidence = _evidence(net, scored, own, in_decimals)
    parts: list[Ask[Any]] = [
        scores,
        evidence,
        scoring.posterior_part(scored, asked, own, slips=wrong, total=evidence),
        class_choice(scene.story.classes, scored.best[0], own, upsets, columns.target),
        *([_tie(scored, asked, own)] if scene.asks_tie else []),
        *([_unrecorded(scene, net, scored, own)] if scene.unrecorded else []),
    ]
    is_telling = columns.is_own or any(_deciders(upsets).values())
    return Problem(
        parts,
        identity=(scene.shares, scene.rates, "".join(scene.new_case)),
        facts=scoring.scoring_facts(scene.story, columns, net, scored, asked)
        | _deciders(upsets)
        | _layout(scene, in_decimals),
        figures={"graph": graph_figure(net.graph, observed=scored.features)},
        aims=scoring.decision_aims(scored)
        | {"the shares or an absent feature must decide the case": is_telling},
    )


def _layout(scene: Scene, in_decimals: bool) -> dict[str, Any]:
    """`inline` and `stacked` name the filters for numbers in running text and in products."""
    return {
        "rate_tables": list(scene.tables().values())[1:],
        "inline": "number" if in_decimals else "fraction",
        "stacked": "number" if in_decimals else "frac",
    }


def _are_decimals(scene: Scene) -> bool:
    """Whether every estimate is a short one. If not, they are all shown as fractions."""
    rows = (row for table in scene.tables().values() for row in table)
    return all(own.denominator == 1 or exact_decimal(own, 3) for row in rows for own in row)


def _upsets(scored: Classification, wrong: scoring.WrongScores) -> dict[NamedMistake, str]:
    return {m: label for m, label in rival_winners(wrong).items() if label != scored.best[0]}


def _deciders(upsets: Mapping[NamedMistake, str]) -> dict[str, Any]:
    """The class that would win without the shares, or without the absent features."""
    return {
        "without_shares": upsets.get(SKIP_SHARES),
        "without_absent": upsets.get(SKIP_ABSENT) or upsets.get(SKIP_NAMED_ABSENT),
    }


def _evidence(
    net: BayesNet, scored: Classification, scores: Mapping[str, Term], in_decimals: bool
) -> Probability:
    marginals = [classify(net, scored.node, {x: own}).total for x, own in scored.features.items()]
    return Probability(
        "evidence",
        scored.total,
        decimal=in_decimals,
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
    partial = classify(net, scored.node, scene.recorded())
    mistakes = {}
    if absent := scene.columns.absent(feature):
        as_absent = score_classes(net, scored.node, scene.recorded() | {feature: absent})
        mistake = MISSING_AS_ABSENT if scene.columns.are_bits else MISSING_AS_NAMED_ABSENT
        mistakes = {mistake: as_absent.posterior(asked)} if as_absent.total else {}
    # A score of 0 cannot be scaled back up.
    own: dict[str, Any] = {
        c: scores[c] * (partial.scores[c].value / s.value) if s.value else partial.scores[c].value
        for c, s in scored.scores.items()
    }
    return Probability(
        "unrecorded",
        partial.posterior(asked),
        points=2,
        mistakes=mistakes,
        follows=own[asked] / sum(own.values()),
        facts={"partial": partial},
    )


def recompute(scene: Scene) -> dict[str, object]:
    """Treat the model as any other network, and eliminate."""
    net, case = scene.network(), scene.columns.event(scene.new_case)
    target, labels = scene.columns.target, scene.columns.labels
    asked = {target: scene.asked_class}
    beliefs = dict(zip(labels, distribution(net, [target], case).values, strict=True))
    belief, share = beliefs[scene.asked_class], probability(net, asked)
    # A tie needs prior odds that undo the factor by which the features move the odds.
    moved = belief / (1 - belief) * (1 - share) / share if scene.asks_tie else 0
    return {
        "scores": [probability(net, case | {target: label}) for label in labels],
        "evidence": probability(net, case),
        "posterior": belief,
        "class": max(beliefs, key=beliefs.__getitem__),
        "tie": 1 / (1 + moved),
        "unrecorded": probability(net, asked, scene.recorded()),
    }


OWN = Adapter(draw_own, ["data"], settled_by=[GIVEN], extras=[CLASS_COLUMN, QUERY])
FAMILY = Family(draw, pose, recompute, own=OWN)
