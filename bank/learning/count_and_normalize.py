"""Maximum likelihood from complete data: count, normalise each row, and beat any rival."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import log, prod
from typing import Any, Literal

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.learning.ratings import RATING, Ratings, draw_records, estimates
from pgmquiz.bank.mistakes.enumeration import UNWEIGHTED_AVERAGE
from pgmquiz.bank.mistakes.learning import (
    IGNORE_REPEATS,
    NORMALISE_WHOLE_TABLE,
    PARENTS_ONE_AT_A_TIME,
)
from pgmquiz.bank.parts import Ask, Number, Probability, Vector
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.ratings import STORIES
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.numerals import to_figures
from pgmquiz.grader.tolerance import default_tolerance
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.inference.enumeration import enumerate_posterior
from pgmquiz.solver.learning.counting import Fit, fit
from pgmquiz.solver.learning.likelihood import likelihood
from pgmquiz.solver.models import BayesNet

_PAIRS = ("00", "01", "10", "11")
_RIVALS = ((1, 1, 1), (1, 1, 2), (1, 2, 2), (1, 1, 3), (2, 3, 5))  # in proportion


@dataclass(frozen=True)
class Scene(Ratings):
    """`asked` are settings of the causes. The `rival` has other rows for some of them.

    The fit is `used` for the likelihood, for the joint probability of the record `new`, or for its
    rating given its first cause alone.
    """

    asked: tuple[str, ...]
    rival: Mapping[str, tuple[Fraction, ...]]
    used: Literal["likelihood", "joint", "marginal"] = "likelihood"
    new: str = ""


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    if level == "easy":
        ones = rng.between(2, 4)
        records = draw_records(rng, "1" * ones + "0" * (6 - ones), 3)
        return Scene(story, 3, records, ("0", "1"), {rng.pick("01"): _rival_row(rng)})
    first = rng.pick(_PAIRS)
    asked = (first,) if level == "medium" else (first[0] + "0", first[0] + "1")
    extra = [rng.pick(_PAIRS) for _ in range(2 if level == "medium" else 4)]
    records = draw_records(rng, [*_PAIRS * 2, *asked * 2, *extra], 3)
    new = rng.pick([own for own in records if own.startswith(first)])
    rival = {own: _rival_row(rng) for own in asked}
    return Scene(story, 3, records, asked, rival, "joint" if level == "medium" else "marginal", new)


def _rival_row(rng: Rng) -> tuple[Fraction, ...]:
    weights = rng.shuffled(rng.pick(_RIVALS))
    return tuple(Fraction(own, sum(weights)) for own in weights)


def pose(scene: Scene) -> Problem:
    fitted = fit(scene.graph, scene.states, scene.rows)
    require(not fitted.undefined, "every setting of the causes must occur")
    roots = {
        node: Probability(
            f"cause-{number}", fitted.row(node).estimate("1"), block="cause", facts={"node": node}
        )
        for number, node in enumerate(scene.causes, start=1)
        if scene.used != "marginal" or number > 1
    }
    rows = {setting: _row(scene, fitted, setting) for setting in scene.asked}
    ratio = _ratio(scene, fitted, rows)
    parts: list[Ask[Any]] = [*roots.values(), *rows.values(), _use(scene, fitted, roots, rows)]
    printed = scene.new[0] + scene.new[-1] if scene.used == "marginal" else scene.new
    return Problem(
        [*parts, ratio],
        identity=(scene.counts, scene.asked, tuple(scene.rival.items()), printed),
        facts={"data": scene, "fit": fitted, "logs": _log_likelihoods(scene, fitted)},
        figures={"graph": scene.figure},
        aims={
            "each row must have two ratings": all(1 not in own.value for own in rows.values()),
            "each rival row must differ": all(
                tuple(rows[setting].value) != own for setting, own in scene.rival.items()
            ),
            "the rival must be worse, but not absurdly so": 1.1 <= ratio.value < 500,
            "four figures must be enough for the ratio": _survives_rounding(ratio),
        },
    )


def _by_first_cause(scene: Scene, setting: str) -> list[Fraction]:
    cause = scene.causes[0]
    alone = fit(Dag({cause: (), RATING: (cause,)}), scene.states, scene.rows)
    return estimates(alone.row(RATING, scene.event(setting)))


def _row(scene: Scene, fitted: Fit, setting: str) -> Vector:
    counted = fitted.row(RATING, scene.event(setting))
    whole = [Fraction(count, len(scene.records)) for count in counted.counts.values()]
    mistakes = {NORMALISE_WHOLE_TABLE: whole} if setting else {}
    if len(setting) > 1:
        mistakes[PARENTS_ONE_AT_A_TIME] = _by_first_cause(scene, setting)
    return Vector(
        f"row-{setting}" if setting else "row",
        estimates(counted),
        points=2,
        probability=True,
        mistakes=mistakes,
        labels=scene.states[RATING],
        block="row",
        facts={"setting": setting, "counted": counted},
    )


def _use(
    scene: Scene, fitted: Fit, roots: Mapping[str, Probability], rows: Mapping[str, Vector]
) -> Probability:
    def followed(record: str) -> Any:
        """The product of the student's own entries, for the causes that were asked about."""
        own = scene.event(record)
        chances: list[Any] = [p if own[node] == "1" else 1 - p for node, p in roots.items()]
        return prod(chances) * rows[record[:-1]].entry(int(record[-1]) - 1)

    if scene.used == "likelihood":
        trace, follows = likelihood(fitted.network, scene.rows), prod(map(followed, scene.records))
        return Probability("likelihood", trace.value, follows=follows, facts={"trace": trace})
    if scene.used == "joint":
        value = likelihood(fitted.network, [scene.event(scene.new)]).value
        return Probability("joint", value, follows=followed(scene.new))
    rating, place = scene.new[-1], int(scene.new[-1]) - 1
    raw = _by_first_cause(scene, scene.new)[place]
    return Probability(
        "marginal",
        enumerate_posterior(fitted.network, {RATING: rating}, scene.event(scene.new[0])).value,
        points=2,
        mistakes={PARENTS_ONE_AT_A_TIME: raw},
        slips={UNWEIGHTED_AVERAGE: sum(own.value[place] for own in rows.values()) / Fraction(2)},
        follows=sum(followed(setting + rating) for setting in rows),
        facts={"raw": raw},
    )


def _ratio(scene: Scene, fitted: Fit, rows: Mapping[str, Vector]) -> Number:
    """Every factor cancels but those from the rival's own rows."""
    cells = [
        (rows[setting], place, chance, count)
        for setting, row in scene.rival.items()
        for place, chance in enumerate(row)
        if (count := len(scene.matching(f"{setting}{place + 1}")))
    ]
    factors = [(part.value[place], chance, count) for part, place, chance, count in cells]
    return Number(
        "ratio",
        prod((own / chance) ** count for own, chance, count in factors),
        points=2,
        slips={IGNORE_REPEATS: prod(own / chance for own, chance, _ in factors)},
        follows=prod([(part.entry(place) / chance) ** n for part, place, chance, n in cells]),
        facts={"factors": factors},
    )


def _survives_rounding(ratio: Number) -> bool:
    """Powers magnify the error in a rounded entry, and the answer is then rounded once more."""
    drift = Fraction(0)
    for own, chance, count in ratio.facts["factors"]:
        top, bottom = (Fraction(to_figures(entry, 4)) for entry in (own, chance))
        quotient = top / bottom
        drift += count * abs(quotient * chance / own - 1)
        drift += count * abs(Fraction(to_figures(quotient, 4)) / quotient - 1)
    value = as_fraction(ratio.value)
    # A whole number has no tolerance, so it never passes.
    return 2 * drift * value < default_tolerance(value)


def _log_likelihoods(scene: Scene, fitted: Fit) -> list[float]:
    """Of the fit and of its rival, with nothing cancelled, and their difference."""
    tables = {node: list(map(estimates, own.values())) for node, own in fitted.tables.items()}
    rivals = [scene.rival.get("".join(s), estimates(r)) for s, r in fitted.tables[RATING].items()]
    rival = BayesNet(scene.states, scene.graph.parents, {**tables, RATING: rivals})
    best, other = (log(likelihood(net, scene.rows).value) for net in (fitted.network, rival))
    return [best, other, best - other]


def recompute(scene: Scene) -> dict[str, object]:
    records, scale = scene.records, scene.states[RATING]

    def cause(place: int, state: str) -> Fraction:
        return Fraction(sum(own[place] == state for own in records), len(records))

    def rating(record: str) -> Fraction:
        return Fraction(records.count(record), sum(own[:-1] == record[:-1] for own in records))

    def joint(record: str, rival: bool = False) -> Fraction:
        other = scene.rival.get(record[:-1]) if rival else None
        last = other[int(record[-1]) - 1] if other else rating(record)
        return prod((cause(*own) for own in enumerate(record[:-1])), start=last)

    keys: dict[str, object] = {f"cause-{i + 1}": cause(i, "1") for i in range(len(scene.causes))}
    keys |= {f"row-{own}".rstrip("-"): [rating(own + r) for r in scale] for own in scene.asked}
    keys["likelihood"] = prod(map(joint, records))
    keys["ratio"] = prod(joint(own) / joint(own, rival=True) for own in records)
    if scene.new:
        worlds = {(b, r): joint(scene.new[0] + b + r) for b, r in product("01", scale)}
        keys["joint"] = joint(scene.new)
        keys["marginal"] = sum(worlds[b, scene.new[-1]] for b in "01") / sum(worlds.values())
    return keys


FAMILY = Family(draw, pose, recompute)
