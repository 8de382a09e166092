"""Laplace smoothing: a pseudo-count for every value pulls each row towards the uniform one."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.learning.own_smoothing import OWN
from pgmquiz.bank.learning.ratings import PAIRS, RATING, Ratings, draw_records
from pgmquiz.bank.learning.records import (
    Records,
    words_for,
)
from pgmquiz.bank.learning.smoothed_rows import (
    PSEUDO_COUNTS,
    USES,
    Scene,
    are_limits_apart,
    asked_row,
    draw_target,
    is_dull,
    posterior_factors,
)
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import TRUST_ZERO_COUNT
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.learning import ONE_PSEUDO_COUNT, UNSMOOTHED_PARENT, ZERO_FOR_UNSEEN
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.parts import Ask, Number, Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.ratings import STORIES
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.learning.counting import CountedRow, Fit, fit
from pgmquiz.solver.models import Event


def draw(rng: Rng, level: Level) -> Scene:
    scale = rng.between(4, 6) if level == "easy" else rng.between(4, 5)
    if level == "easy":
        setting, settings = "", [""] * rng.between(6, 9)
    else:
        choices = ("0", "1") if level == "medium" else PAIRS
        setting = rng.pick(choices)
        settings = [*choices * 2, setting, setting, *(rng.pick(choices) for _ in range(4))]
    records = draw_records(rng, settings, scale)
    ratings = [own[-1] for own in records if own.startswith(setting)]
    absent = [own for own in "123456"[:scale] if own not in ratings]
    if level == "hard":
        # Without smoothing, the posterior is then 0 and not 0/0.
        flipped = "10"[int(setting[0])] + setting[1:]
        absent = [own for own in absent if flipped + own in records]
    require(absent, "a rating must be unseen")
    pseudo = rng.pick(PSEUDO_COUNTS)
    target = draw_target(rng, pseudo, len(ratings), scale)
    seen, rare = rng.pick(ratings), rng.pick(absent)
    data = Ratings(rng.pick(STORIES), scale, records)
    scene = Scene(data, RATING, pseudo, tuple(setting), seen, rare, USES[level])
    return replace(scene, target=target) if level == "hard" else scene


def pose(scene: Scene) -> Problem:
    data = scene.data
    fitted = fit(data.graph, data.states, data.rows, scene.pseudo)
    counted, scale = asked_row(scene, fitted), len(data.states[scene.node])
    require(counted.counts[scene.seen], "the state that is called seen must occur")
    trust, kinds = Fraction(counted.seen, counted.total), sum(map(bool, counted.counts.values()))
    only_seen = {ZERO_FOR_UNSEEN: Fraction(1, kinds)} if kinds < scale else {}
    parts = [
        *(_entries(scene, counted) if scene.used == "entries" else _row_and_use(scene, fitted)),
        *([_strength(scene.target, counted)] if scene.target else []),
        Probability("heavy", Fraction(1, scale), mistakes=only_seen),
        Probability("plenty", Fraction(counted.counts[scene.seen], counted.seen)),
    ]
    return Problem(
        parts,
        identity=_identity(scene),
        facts={**_facts(scene, counted), "fit": fitted, "blend": (trust, 1 - trust)},
        figures={"graph": data.figure},
        aims={
            "the row must have a value that was never seen, for smoothing to rescue": (
                scene.is_plain or kinds < scale
            ),
            "the observed frequency must be 0.1 away from uniform, and not the only one": (
                scene.is_plain or are_limits_apart(scene, fitted)
            ),
            "the posterior must not be the prior, or even": not is_dull(scene, fitted),
        },
    )


def _identity(scene: Scene) -> Hashable:
    """On an instructor's data, an example about other entries of the row would give it away."""
    entries = (scene.node,) if isinstance(scene.data, Records) else (scene.seen, scene.rare)
    return scene.data.counts, scene.pseudo, "".join(scene.setting), *entries


def _facts(scene: Scene, counted: CountedRow) -> dict[str, Any]:
    """A node's symbol is not used for a number as well."""
    return {
        **words_for(scene.data),
        "letters": spare_letters(scene.data.states, "Kcnm"),
        "counted": counted,
        "scale": len(counted.counts),
        "parents": scene.parents,
        "new": scene.new,
        "is_unseen": not counted.counts[scene.rare],
    }


def _faulty(counted: CountedRow, pseudo: Fraction) -> dict[NamedMistake, list[Fraction]]:
    only_seen = {state: pseudo if count else 0 for state, count in counted.counts.items()}
    return {
        ZERO_FOR_UNSEEN: replace(counted, pseudo=only_seen).estimates,
        ONE_PSEUDO_COUNT: [(n + pseudo) / (counted.seen + pseudo) for n in counted.counts.values()],
        TRUST_ZERO_COUNT: replace(counted, pseudo=dict.fromkeys(counted.counts, 0)).estimates,
    }


def _tested(counted: CountedRow, wrong: dict[NamedMistake, Any]) -> dict[str, Any]:
    """A row that has seen every value cannot test what happens to the unseen ones."""
    tested = [] if all(counted.counts.values()) else [ZERO_FOR_UNSEEN]
    return {"mistakes": {own: wrong.pop(own) for own in tested}, "slips": wrong}


def _entries(scene: Scene, counted: CountedRow) -> list[Ask[Any]]:
    def entry(name: str, state: str) -> Probability:
        place = list(counted.counts).index(state)
        wrong = {m: row[place] for m, row in _faulty(counted, scene.pseudo).items()}
        return Probability(name, counted.estimate(state), points=2, **_tested(counted, wrong))

    return [entry("seen", scene.seen), entry("unseen", scene.rare)]


def _row_and_use(scene: Scene, fitted: Fit) -> list[Ask[Any]]:
    """The row, then a new case with the rare state: its probability, or its first parent."""
    counted, states = asked_row(scene, fitted), fitted.states[scene.node]
    wrong = _tested(counted, _faulty(counted, scene.pseudo))
    row = Vector("row", counted.estimates, points=2, probability=True, labels=states, **wrong)
    if scene.used == "row":
        return [row]
    entry, new, (first, *others) = row.entry(states.index(scene.rare)), scene.new, scene.parents
    raws = {s: Fraction(n, len(scene.data.rows)) for s, n in fitted.row(first).counts.items()}
    zero = {} if counted.counts[scene.rare] else {TRUST_ZERO_COUNT: Fraction(0)}
    if scene.used == "posterior":
        return [row, _posterior(scene, fitted, entry, raws)]
    # Smoothing leaves an even share as it is, and an instructor's data cannot be drawn again.
    unsmoothed = {UNSMOOTHED_PARENT: raws[new[first]]}
    tested: Any = {"slips" if isinstance(scene.data, Records) else "mistakes": unsmoothed}
    cause = Probability("cause", fitted.entry(first, new), **tested)
    follows = prod((fitted.entry(own, new) for own in others), start=cause * entry)
    return [cause, row, Probability("joint", fitted.joint(new), slips=zero, follows=follows)]


def _posterior(scene: Scene, fitted: Fit, entry: Any, raws: dict[str, Fraction]) -> Probability:
    cause, given, factors = scene.parents[0], scene.new, posterior_factors(scene, fitted)
    query = {cause: given.pop(cause)}
    weights = [prior * chance for prior, chance in factors.values()]
    unsmoothed = [raws[state] * chance for state, (_, chance) in factors.items()]
    prior = factors[query[cause]][0]
    worlds = [scene.new | {cause: state} for state in factors]
    counts = [fitted.row(scene.node, world).counts[scene.rare] for world in worlds]
    return Probability(
        "posterior",
        weights[0] / sum(weights),
        points=2,
        mistakes={} if counts[0] else {TRUST_ZERO_COUNT: 0},
        slips={UNSMOOTHED_PARENT: unsmoothed[0] / sum(unsmoothed), SKIP_NORMALISING: weights[0]},
        follows=prior * entry / (prior * entry + sum(weights[1:])),
        facts={
            "query": query,
            "given": given,
            "worlds": worlds,
            "weights": weights,
            "is_seen_elsewhere": any(counts[1:]),
        },
    )


def _strength(target: Fraction, counted: CountedRow) -> Number:
    require(0 < target * len(counted.counts) < 1, "some pseudo-count must reach the target")
    value, once = (target * counted.seen / (1 - k * target) for k in (len(counted.counts), 1))
    return Number(
        "strength", value, mistakes={ONE_PSEUDO_COUNT: once}, facts={"inverse": 1 / target}
    )


def recompute(scene: Scene) -> dict[str, object]:
    """Pseudo-counts as imagined cases: list them beside the real ones, and count."""

    def chance(name: str, case: Event, pseudo: Fraction = scene.pseudo) -> Fraction:
        parents = data.graph.parents[name]
        seen = [row[name] for row in data.rows if all(row[p] == case[p] for p in parents)]
        # Counts are scaled, so that a pseudo-count need not be whole.
        pool = Counter(dict.fromkeys(data.states[name], pseudo.numerator))
        for state in seen:
            pool[state] += pseudo.denominator
        return Fraction(pool[case[name]], pool.total())

    data, node, new = scene.data, scene.node, scene.new
    row = {state: chance(node, new | {node: state}) for state in data.states[node]}
    keys: dict[str, object] = {
        "seen": row[scene.seen],
        "unseen": row[scene.rare],
        "row": list(row.values()),
        "heavy": Fraction(1, len(row)),
        "plenty": chance(node, new | {node: scene.seen}, Fraction(0)),
    }
    if scene.used in ("joint", "posterior"):
        cause = scene.parents[0]
        worlds = [new | {cause: state} for state in data.states[cause]]
        weights = {own[cause]: chance(cause, own) * chance(node, own) for own in worlds}
        keys |= {
            "cause": chance(cause, new),
            "posterior": weights[new[cause]] / sum(weights.values()),
        }
    if scene.used == "joint":
        keys["joint"] = prod(chance(name, new) for name in new)
    if scene.target:
        # The reciprocal of the estimate is a straight line in 1/pseudo, so two trials fix it.
        one, two = (1 / chance(node, new, Fraction(1, n)) for n in (1, 2))
        keys["strength"] = 1 / (1 + (1 / scene.target - one) / (two - one))
    return keys


FAMILY = Family(draw, pose, recompute, own=OWN)
