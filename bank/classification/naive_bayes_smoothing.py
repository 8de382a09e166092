"""A zero count rules a class out, and pseudo-counts let it back in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any

from pgmquiz.bank.classification import bernoulli, own_table, scoring
from pgmquiz.bank.classification.classes import class_choice, rival_winners
from pgmquiz.bank.classification.counts import Counts, Pseudo
from pgmquiz.bank.classification.zero_counts import (
    draw_zeros,
    own_counts,
    unseen_values,
    with_zeros,
)
from pgmquiz.bank.conventions import conventions
from pgmquiz.bank.family import Family, Problem, require, screen
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import Operand, Term, vector_of
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import (
    MEAN_FOR_MODE,
    NOT_SMOOTHED,
    RAW_SHARES,
    SMOOTHED_SHARES,
    TRUST_ZERO_COUNT,
)
from pgmquiz.bank.mistakes.learning import ONE_PSEUDO_COUNT
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, QUERY
from pgmquiz.bank.own.tables import CLASS_COLUMN, PSEUDO_COUNT
from pgmquiz.bank.parts import Ask, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.numerals import exact_decimal
from pgmquiz.solver.learning.counting import CountedRow, Fit, beta_pseudo_counts
from pgmquiz.solver.learning.naive_bayes import Classification, classify, score_classes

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
    new_case: Sequence[str]  # such as "101"
    asked_class: str = "1"  # one that the raw counts rule out
    beta: tuple[int, int] = (1, 1)  # the prior on every rate; the mean under this one is add-one
    mode: bool = False  # whether to estimate by the posterior's mode, in place of its mean
    smooths_shares: bool = False  # unless the course has a convention
    asks_class: bool = True
    pseudo_count: Pseudo = 1  # of a class if shares are smoothed, and of a value without a prior

    @property
    def has_prior(self) -> bool:
        """Only bits can have one."""
        return self.beta != (1, 1) or self.mode

    @property
    def share_pseudo(self) -> Pseudo:
        stated = conventions().smooth_class_shares
        return self.pseudo_count if (self.smooths_shares if stated is None else stated) else 0

    @property
    def pseudo(self) -> Pseudo | tuple[Fraction, Fraction]:
        """That of every value, or those of 0 and 1."""
        return beta_pseudo_counts(*self.beta, self.mode) if self.has_prior else self.pseudo_count


def draw(rng: Rng, level: Level) -> Scene:
    story, hard = rng.pick(STORIES), level == "hard"
    width, priors, denominators = _SHAPES[level]
    beta = rng.pick(priors)
    added = int(sum(beta_pseudo_counts(*beta, mode=hard)))
    sizes = [total - added for total in rng.shuffled(rng.pick(denominators))]
    # A class can also be ruled out by a feature that it always had, and that the new case lacks.
    unseen = {"easy": ["1"], "medium": [rng.pick("01")], "hard": rng.shuffled("01")}[level]
    zeros = draw_zeros(rng, story.features[:width], len(sizes), unseen)
    counts = with_zeros(bernoulli.draw_counts(rng, story, sizes, width), zeros)
    asked, bits = zeros[0].label, {zero.feature: zero.bit for zero in zeros}
    # The other features point to the asked class, so that smoothing has a chance to rescue it.
    for feature, column in enumerate(zip(*counts.ones, strict=True)):
        is_typical = Fraction(column[asked], sizes[asked]) > Fraction(sum(column), sum(sizes))
        bits.setdefault(feature, "1" if is_typical else "0")
    new_case = "".join(bits[feature] for feature in range(width))
    scene = Scene(story, counts, new_case, counts.columns.labels[asked], beta, mode=hard)
    scene = replace(scene, smooths_shares=hard, asks_class=level != "easy")
    screen(_aims(scene, _smoothed(scene)[1]))
    return scene


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    counts = own_counts(rng, level, own)
    columns, is_open, hard = counts.columns, own.asked(GIVEN) is None, level == "hard"
    case = columns.event(own_table.new_case(rng, own, columns))
    if is_open and (unseen := unseen_values(counts, (own.asked(QUERY) or {}).get(columns.target))):
        case.update([rng.pick(unseen)])
    asked = own_table.asked_class(rng, own, columns, own_table.ruled_out(counts, case))
    scene = Scene(own_table.OWN_STORY, counts, tuple(case.values()), asked, smooths_shares=hard)
    scene = replace(scene, asks_class=level != "easy")
    if (added := own.asked(PSEUDO_COUNT)) is not None:
        is_short = added.denominator == 1 or exact_decimal(added, 3)
        require(is_short, "pseudo_count must be a short decimal, like 1 or 0.5")
        return replace(scene, pseudo_count=added)
    if is_open and columns.are_bits:
        return replace(scene, beta=rng.pick(_SHAPES[level][1]), mode=hard)
    return scene


def _smoothed(scene: Scene) -> tuple[Fit, Classification]:
    columns, fit = scene.counts.columns, scene.counts.fit(scene.pseudo, scene.share_pseudo)
    scored = classify(fit.network, columns.target, columns.event(scene.new_case))
    scoring.require_winner(scored)
    return fit, scored


def pose(scene: Scene) -> Problem:
    columns, asked = scene.counts.columns, scene.asked_class
    case = columns.event(scene.new_case)
    raw_fit, (fit, scored) = scene.counts.fit(), _smoothed(scene)
    raw = score_classes(raw_fit.network, columns.target, case)
    zeros = _zero_counts(raw_fit, raw)
    facts = {"raw": raw, "fit": fit, "zeros": zeros, "has_prior": scene.has_prior}
    return Problem(
        _parts(scene, raw_fit, fit, raw, scored),
        identity=(*scene.counts.identity, "".join(scene.new_case), _smoothing(scene)),
        facts=scoring.scoring_facts(scene.story, columns, fit.network, scored, asked)
        | facts
        | {"smooths_shares": bool(scene.share_pseudo)},
        figures={"graph": graph_figure(fit.graph, observed=case)},
        aims=_aims(scene, scored),
    )


def _smoothing(scene: Scene) -> object:
    return scene.beta if scene.pseudo_count == 1 else scene.pseudo_count


def _aims(scene: Scene, scored: Classification) -> dict[str, bool]:
    """An instructor's table need have no zero count, and then it is only an exercise in adding."""
    is_own, asked = scene.counts.columns.is_own, scene.asked_class
    if is_own and not unseen_values(scene.counts):
        return scoring.decision_aims(scored)
    least = Fraction(3 if scene.asks_class and not is_own else 1, 10)
    ruled_out = own_table.ruled_out(scene.counts, scored.features)
    return scoring.decision_aims(scored) | {
        "the raw counts must rule out the asked class": asked in ruled_out,
        "smoothing must give the asked class a fair chance": scored.posterior(asked) >= least,
    }


def _parts(
    scene: Scene, raw_fit: Fit, fit: Fit, raw: Classification, scored: Classification
) -> list[Ask[Any]]:
    columns, asked = scene.counts.columns, scene.asked_class
    trust = TRUST_ZERO_COUNT if _zero_counts(raw_fit, raw) else NOT_SMOOTHED
    trusted = {trust: {label: score.value for label, score in raw.scores.items()}}
    wrong = {**_other_shares(scene, scored), **scoring.wrong_scores(columns, scored)}
    rates = _rates(scene, fit, trust)
    follows = _scores_from(scene, rates, scored)
    scores = scoring.scores_part("scores", scored, {**trusted, **wrong}, points=2, follows=follows)
    own, upsets = scoring.by_class(scores, scored), rival_winners(trusted)
    parts: list[Ask[Any]] = [
        scoring.scores_part("raw", raw, scoring.wrong_scores(columns, raw, raw_fit)),
        rates,
        scores,
        scoring.posterior_part(scored, asked, own, mistakes=trusted, slips=wrong),
    ]
    if scene.asks_class:
        parts.append(class_choice(scene.story.classes, scored.best[0], own, upsets, columns.target))
    return parts


def _other_shares(scene: Scene, scored: Classification) -> scoring.WrongScores:
    """Where a course has its convention on the shares, the other one is a mistake."""
    if (smooths := conventions().smooth_class_shares) is None:
        return {}
    row = scene.counts.fit(share_pseudo=0 if smooths else scene.pseudo_count).row(scored.node)
    scores = {c: own.value / own.share * row.estimate(c) for c, own in scored.scores.items()}
    return {RAW_SHARES if smooths else SMOOTHED_SHARES: scores}


def _zero_counts(fit: Fit, raw: Classification) -> dict[str, CountedRow]:
    """For each class that is ruled out, a feature whose value in the new case it never had."""
    rows = (fit.row(feature, {raw.node: c}) for c in raw.scores for feature in raw.features)
    return {row.given[raw.node]: row for row in rows if not row.counts[raw.features[row.node]]}


def _rates(scene: Scene, fit: Fit, trust: NamedMistake) -> Vector:
    columns = scene.counts.columns
    rows = [fit.row(x, {columns.target: scene.asked_class}) for x in columns.features]
    rated = list(zip(rows, map(columns.rated, scene.new_case), strict=True))
    slips = {
        ONE_PSEUDO_COUNT: [Fraction(row.smoothed(v), row.seen + row.pseudo[v]) for row, v in rated]
    }
    if scene.mode:
        means = dict(zip("01", beta_pseudo_counts(*scene.beta), strict=True))
        slips[MEAN_FOR_MODE] = [replace(row, pseudo=means).estimate("1") for row in rows]
    return Vector(
        "rates",
        [row.estimate(value) for row, value in rated],
        labels=columns.features,
        probability=True,
        points=2,
        mistakes={trust: [Fraction(row.counts[value], row.seen) for row, value in rated]},
        slips=slips,
        facts={"rated": rated},
    )


def _scores_from(scene: Scene, rates: Vector, scored: Classification) -> Term:
    """The scores, with that of the asked class in terms of the student's own rates."""
    columns, values = scene.counts.columns, enumerate(scene.new_case)
    factors: list[Any] = [scoring.value_factor(columns, rates.entry(j), own) for j, own in values]
    scores: dict[str, Operand] = {label: score.value for label, score in scored.scores.items()}
    scores[scene.asked_class] = scored.scores[scene.asked_class].share * prod(factors)
    return vector_of(list(scores.values()))


def recompute(scene: Scene) -> dict[str, object]:
    """Use the formulas for the mean and the mode of each posterior, with no network."""
    counts, columns = scene.counts, scene.counts.columns
    index = columns.labels.index(scene.asked_class)

    def rates(label: int, added: Mapping[str, Pseudo], values: Iterable[str]) -> list[Fraction]:
        features = zip(columns.states.values(), counts.values[label], values, strict=True)
        return [
            Fraction(seen[states.index(v)] + added[v], sum(seen) + sum(added[s] for s in states))
            for states, seen, v in features
        ]

    def scores(added: Mapping[str, Pseudo], extra: Pseudo) -> list[Fraction]:
        total = sum(size + extra for size in counts.sizes)
        shares = [Fraction(size + extra, total) for size in counts.sizes]
        return [prod(rates(c, added, scene.new_case), start=own) for c, own in enumerate(shares)]

    added: dict[str, Pseudo] = defaultdict(lambda: scene.pseudo_count)
    if scene.has_prior:
        added = {bit: own - scene.mode for bit, own in zip("10", scene.beta, strict=True)}
    smoothed = scores(added, scene.share_pseudo)
    return {
        "raw": scores(defaultdict(int), 0),
        "rates": rates(index, added, map(columns.rated, scene.new_case)),
        "scores": smoothed,
        "posterior": smoothed[index] / sum(smoothed),
        "class": columns.labels[smoothed.index(max(smoothed))],
    }


OWN = Adapter(draw_own, ["data"], settled_by=[GIVEN], extras=[CLASS_COLUMN, QUERY, PSEUDO_COUNT])
FAMILY = Family(draw, pose, recompute, own=OWN)
