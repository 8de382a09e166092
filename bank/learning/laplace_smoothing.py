"""Laplace smoothing: a pseudo-count for every value pulls each row towards the uniform one."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any, Literal

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.learning.ratings import RATING, Ratings, draw_records
from pgmquiz.bank.learning.records import (
    Cases,
    Records,
    Setting,
    given_by,
    is_lone_cause,
    separate_tables,
    words_for,
)
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import TRUST_ZERO_COUNT
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.learning import ONE_PSEUDO_COUNT, UNSMOOTHED_PARENT, ZERO_FOR_UNSEEN
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, NODE
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.own.preferences import preferred
from pgmquiz.bank.own.tables import PSEUDO_COUNT, column_name, uses_every_record
from pgmquiz.bank.parts import Ask, Number, Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.ratings import STORIES
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.learning.counting import CountedRow, Fit, fit
from pgmquiz.solver.models import Event

_PAIRS = ("00", "01", "10", "11")
_PSEUDO_COUNTS = (Fraction(1, 2), Fraction(1), Fraction(2), Fraction(3))
# To be solved for. A whole number is marked exactly, which working in decimals can miss.
_SOUGHT = (Fraction(1, 4), Fraction(1, 2), Fraction(3, 2), Fraction(5, 2))

Use = Literal["entries", "row", "joint", "posterior"]
_USES: dict[Level, Use] = {"easy": "entries", "medium": "joint", "hard": "posterior"}


@dataclass(frozen=True)
class Scene:
    """With its parents at `setting`, one state of `node` is `seen`, and a `rare` one is not.

    The row is `used` for those two entries, or is asked for whole, and then perhaps used for a
    new case with the rare state. A `target` asks for the pseudo-count that gives that state this
    probability. An instructor's data may have seen every state. If it `is_plain`, it has no row
    that tells the mistakes apart.
    """

    data: Cases
    node: str
    pseudo: Fraction
    setting: Setting
    seen: str
    rare: str
    used: Use = "entries"
    target: Fraction | None = None
    is_plain: bool = False

    @property
    def parents(self) -> tuple[str, ...]:
        return self.data.graph.parents[self.node]

    @property
    def new(self) -> dict[str, str]:
        return given_by(self.data, self.node, self.setting) | {self.node: self.rare}


def draw(rng: Rng, level: Level) -> Scene:
    scale = rng.between(4, 6) if level == "easy" else rng.between(4, 5)
    if level == "easy":
        setting, settings = "", [""] * rng.between(6, 9)
    else:
        choices = ("0", "1") if level == "medium" else _PAIRS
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
    pseudo = rng.pick(_PSEUDO_COUNTS)
    target = _target(rng, pseudo, len(ratings), scale)
    seen, rare = rng.pick(ratings), rng.pick(absent)
    data = Ratings(rng.pick(STORIES), scale, records)
    scene = Scene(data, RATING, pseudo, tuple(setting), seen, rare, _USES[level])
    return replace(scene, target=target) if level == "hard" else scene


def _target(rng: Rng, pseudo: Fraction, cases: int, scale: int) -> Fraction:
    other = rng.pick([own for own in _SOUGHT if own != pseudo])
    return other / (cases + scale * other)


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    data, node = separate_tables(rng, own)
    pseudo = own.asked(PSEUDO_COUNT) or rng.pick(_PSEUDO_COUNTS)
    fitted = fit(data.graph, data.states, data.rows, pseudo)
    scenes = preferred(
        _questions(level, own, data, node, fitted, pseudo),
        lambda s: not _counted(s, fitted).counts[s.rare],
        lambda s: _are_limits_apart(s, fitted),
        lambda s: not _is_dull(s, fitted),
        lambda s: s.used == _USES[level],
    )
    scene = rng.pick(scenes)
    counted = _counted(scene, fitted)
    if level == "hard" and not counted.counts[scene.rare]:
        scene = replace(scene, target=_target(rng, pseudo, int(counted.seen), len(counted.counts)))
    is_settled = own.asked(GIVEN) is not None and own.asked(PSEUDO_COUNT) is not None
    is_weak = counted.counts[scene.rare] or not _are_limits_apart(scene, fitted)
    return replace(scene, is_plain=bool(is_weak) and uses_every_record(own) and not is_settled)


def _questions(
    level: Level, own: Own, data: Records, node: str, fitted: Fit, pseudo: Fraction
) -> list[Scene]:
    """All that the file's question allows, at this level and below it."""
    given, parents = own.asked(GIVEN) or {}, data.graph.parents[node]
    name = column_name(own, node)
    require(set(given) <= {*parents, node}, f"`given` must name only {name} and its parents")
    scenes = []
    for setting, counted in fitted.tables[node].items():
        seen = [state for state, count in counted.counts.items() if count]
        for rare in counted.counts if seen else ():
            if given.items() <= {**counted.given, node: rare}.items():
                scenes += [
                    Scene(data, node, pseudo, setting, state, rare, used)
                    for state in [own for own in seen if own != rare] or seen
                    for used in _uses(level, data, node)
                    if used != "entries" or state != rare
                ]
    require(scenes, f"some record must match `given` in the parents of {name}, or no count is left")
    return scenes


def _uses(level: Level, data: Records, node: str) -> list[Use]:
    parents = data.graph.parents[node]
    if level == "easy" or not parents:
        return ["entries", "row"]
    uses: list[Use] = ["row" if any(data.graph.parents[own] for own in parents) else "joint"]
    return (
        [*uses, "posterior"] if level == "hard" and is_lone_cause(data, parents[0], node) else uses
    )


def _counted(scene: Scene, fitted: Fit) -> CountedRow:
    return fitted.tables[scene.node][scene.setting]


def _are_limits_apart(scene: Scene, fitted: Fit) -> bool:
    counted = _counted(scene, fitted)
    raw, scale = Fraction(counted.counts[scene.seen], counted.seen), len(counted.counts)
    # Of two states, one is unseen only if the other is all that was seen.
    return abs(raw - Fraction(1, scale)) >= Fraction(1, 10) and (raw < 1 or scale == 2)


def _is_dull(scene: Scene, fitted: Fit) -> bool:
    """Whether the posterior is just the prior, or even."""
    if scene.used != "posterior":
        return False
    priors, chances = zip(*_factors(scene, fitted).values(), strict=True)
    weights = set(map(Fraction.__mul__, priors, chances, strict=True))
    return len(set(chances)) == 1 or len(weights) == 1


def _factors(scene: Scene, fitted: Fit) -> dict[str, tuple[Fraction, Fraction]]:
    """For each state of the first parent, the new case's first, its entry and that of the node."""
    cause, new = scene.parents[0], scene.new
    worlds = {state: new | {cause: state} for state in (new[cause], *fitted.states[cause])}
    return {s: (fitted.entry(cause, w), fitted.entry(scene.node, w)) for s, w in worlds.items()}


def pose(scene: Scene) -> Problem:
    data = scene.data
    fitted = fit(data.graph, data.states, data.rows, scene.pseudo)
    counted, scale = _counted(scene, fitted), len(data.states[scene.node])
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
                scene.is_plain or _are_limits_apart(scene, fitted)
            ),
            "the posterior must not be the prior, or even": not _is_dull(scene, fitted),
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
    counted, states = _counted(scene, fitted), fitted.states[scene.node]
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
    cause, given, factors = scene.parents[0], scene.new, _factors(scene, fitted)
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


_OWN = Adapter(draw_own, ["data"], settled_by=[GIVEN, PSEUDO_COUNT], extras=[NODE])
FAMILY = Family(draw, pose, recompute, own=_OWN)
