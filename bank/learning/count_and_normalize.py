"""Maximum likelihood from complete data: count, normalise each row, and beat any rival."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import log, prod
from typing import Any, Literal

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.learning.ratings import RATING, Ratings, draw_records
from pgmquiz.bank.learning.records import (
    MOST_LINES,
    Cases,
    Records,
    Setting,
    given_by,
    is_lone_cause,
    matching,
    separate_tables,
    setting_of,
    words_for,
)
from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import UNWEIGHTED_AVERAGE
from pgmquiz.bank.mistakes.learning import (
    IGNORE_REPEATS,
    NORMALISE_WHOLE_TABLE,
    PARENTS_ONE_AT_A_TIME,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, NODE, Key, numbers
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.own.material import present
from pgmquiz.bank.own.preferences import preferred
from pgmquiz.bank.own.tables import column_name, uses_every_record
from pgmquiz.bank.parts import Ask, Number, Probability, Vector
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.ratings import STORIES
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.numerals import to_figures
from pgmquiz.grader.tolerance import default_tolerance
from pgmquiz.solver.exact import exact_product
from pgmquiz.solver.learning.counting import Fit, fit
from pgmquiz.solver.learning.likelihood import Likelihood, Observation, distinct
from pgmquiz.solver.models import Event

_PAIRS = ("00", "01", "10", "11")
_RIVALS = ((1, 1, 1), (1, 1, 2), (1, 2, 2), (1, 1, 3), (2, 3, 5))  # in proportion
_MOST_ROOTS = 3  # that get a part of their own
_RIVAL = Key("rival", numbers)


@dataclass(frozen=True)
class Scene:
    """`asked` are rows of the table of `node`. The `rival` has other rows for some of them.

    The fit is `used` for the likelihood, for the joint probability of the case `new`, or for its
    state of `node` given all the parents but one, which `new` leaves out. If the data `is_plain`,
    it has no row that tells the mistakes apart.
    """

    data: Cases
    node: str
    asked: tuple[Setting, ...]
    rival: Mapping[Setting, tuple[Fraction, ...]]
    used: Literal["likelihood", "joint", "marginal"] | None = "likelihood"
    new: Event = field(default_factory=dict)
    is_plain: bool = False

    @property
    def unknown(self) -> str:
        """The parent that a marginal sums out."""
        return next(own for own in self.data.graph.parents[self.node] if own not in self.new)


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    if level == "easy":
        ones = rng.between(2, 4)
        data = Ratings(story, 3, draw_records(rng, "1" * ones + "0" * (6 - ones), 3))
        return Scene(data, RATING, (("0",), ("1",)), {(rng.pick("01"),): _rival_row(rng)})
    first = rng.pick(_PAIRS)
    asked = (first,) if level == "medium" else (first[0] + "0", first[0] + "1")
    extra = [rng.pick(_PAIRS) for _ in range(2 if level == "medium" else 4)]
    data = Ratings(story, 3, draw_records(rng, [*_PAIRS * 2, *asked * 2, *extra], 3))
    new = data.event(rng.pick([own for own in data.records if own.startswith(first)]))
    rival = {tuple(own): _rival_row(rng) for own in asked}
    if level == "medium":
        return Scene(data, RATING, tuple(rival), rival, "joint", new)
    return Scene(data, RATING, tuple(rival), rival, "marginal", _without(new, data.causes[1]))


def _rival_row(rng: Rng) -> tuple[Fraction, ...]:
    return _normalised(rng.shuffled(rng.pick(_RIVALS)))


def _normalised(weights: Sequence[int]) -> tuple[Fraction, ...]:
    return tuple(Fraction(own, sum(weights)) for own in weights)


def _without(case: Event, node: str) -> Event:
    return {name: state for name, state in case.items() if name != node}


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    data, node = separate_tables(rng, own)
    require(
        not data.is_tallied,
        f"there must be at most {MOST_LINES} records, as their probabilities are multiplied by "
        "hand; take a sample with a line such as records = 12",
    )
    fitted, given = fit(data.graph, data.states, data.rows), own.asked(GIVEN)
    if given is None:
        scene = _open_question(rng, level, data, fitted, node)
        is_plain = uses_every_record(own) and not _is_telling(scene, fitted)
    else:
        _check_given(data, node, given, column_name(own, node))
        scene, is_plain = _as_given(data, node, given), False
    counts = fitted.tables[node][scene.asked[0]].counts.values()
    # Near the counts, so that the ratio is of a size that can be imagined.
    rival = own.asked(_RIVAL) or _normalised([max(1, int(n) + rng.between(-2, 2)) for n in counts])
    require(
        len(rival) == len(counts) and sum(rival) == 1 and min(rival) >= 0,
        f"`rival` must list {len(counts)} probabilities that sum to 1, one for each state of "
        f"{column_name(own, node)}",
    )
    return replace(scene, rival={scene.asked[0]: rival}, is_plain=is_plain)


def _open_question(rng: Rng, level: Level, data: Records, fitted: Fit, node: str) -> Scene:
    """The level's own kind of question, or an easier one if that teaches more on this data."""
    parents = data.graph.parents[node]
    cases = [{name: row[name] for name in data.graph.nodes} for row in data.rows]
    if not parents or (level == "easy" and _is_short(data)):
        givens: list[Event] = [given_by(data, node, setting_of(data, node, c)) for c in cases]
    else:
        givens = list(cases)
    if level == "hard" and len(parents) > 1:
        givens += [
            {name: case[name] for name in (*parents, node) if name != unknown}
            for unknown in parents
            if is_lone_cause(data, unknown, node)
            for case in cases
        ]
    distinct_givens = {tuple(given.items()): given for given in givens}.values()
    scenes = preferred(
        [_as_given(data, node, given) for given in distinct_givens],
        lambda own: all(fitted.tables[node][setting].seen for setting in own.asked),
        lambda own: _is_telling(own, fitted),
        lambda own: _is_varied(own, fitted),
        lambda own: (own.used == "marginal") == _is_telling(own, fitted),
    )
    return rng.pick(scenes)


def _is_short(data: Records) -> bool:
    """Whether the whole likelihood can be multiplied out by hand."""
    return len(data.rows) <= {1: 12, 2: 6, 3: 6}.get(len(data.states), 0)


def _check_given(data: Records, node: str, given: Event, name: str) -> None:
    parents = data.graph.parents[node]
    marginals = [{*parents, node} - {own} for own in parents if is_lone_cause(data, own, node)]
    require(
        set(given) in (set(parents), set(data.states), *marginals),
        f"`given` must name every column, or just the parents of {name}, or {name} and all its "
        "parents but one, which has no other arrow",
    )


def _as_given(data: Records, node: str, given: Event) -> Scene:
    """What the new case leaves out decides what is asked about it."""
    parents = data.graph.parents[node]
    new = {name: given[name] for name in data.graph.nodes if name in given}
    if set(new) == set(parents):
        used: Any = "likelihood" if _is_short(data) else None
        return Scene(data, node, (setting_of(data, node, new),), {}, used)
    if len(new) == len(data.states):
        return Scene(data, node, (setting_of(data, node, new),), {}, "joint", new)
    [unknown] = set(parents) - set(new)
    asked = tuple(setting_of(data, node, {**new, unknown: own}) for own in data.states[unknown])
    return Scene(data, node, asked, {}, "marginal", new)


def _is_varied(scene: Scene, fitted: Fit) -> bool:
    return all(1 not in fitted.tables[scene.node][own].estimates for own in scene.asked)


def _is_telling(scene: Scene, fitted: Fit) -> bool:
    rows = {setting: _row(scene, fitted, setting) for setting in scene.asked}
    marginal = [_marginal(scene, fitted, {}, rows)] if scene.used == "marginal" else []
    parts: list[Ask[Any]] = [*rows.values(), *marginal]
    return _is_varied(scene, fitted) and not any(part.undetectable() for part in parts)


def pose(scene: Scene) -> Problem:
    data = scene.data
    fitted = fit(data.graph, data.states, data.rows)
    require(
        all(fitted.tables[scene.node][setting].seen for setting in scene.asked),
        "every setting of the parents that is asked about must occur in the data",
    )
    roots, rows = _roots(scene, fitted), {own: _row(scene, fitted, own) for own in scene.asked}
    ratio = _ratio(scene, fitted, rows)
    parts: list[Ask[Any]] = [*roots.values(), *rows.values(), *_use(scene, fitted, roots, rows)]
    return Problem(
        [*parts, ratio],
        identity=_identity(scene),
        facts={
            **words_for(data),
            "fit": fitted,
            "logs": _log_likelihoods(scene, fitted),
            "log": log_base(),
            "whole": spare_letters(data.states, "L")["L"],
        },
        figures={"graph": data.figure},
        aims={
            "each row that is asked for must have seen two values": (
                scene.is_plain or _is_varied(scene, fitted)
            ),
            "each rival row must differ from the fitted one": all(
                tuple(rows[setting].value) != own for setting, own in scene.rival.items()
            ),
            "the fit must beat the rival by a factor between 1.1 and 500": 1.1 <= ratio.value < 500,
            "rounded entries must be enough for the ratio": _survives_rounding(ratio),
        },
    )


def _identity(scene: Scene) -> Hashable:
    asked = tuple(map("".join, scene.asked))
    if isinstance(scene.data, Records):  # with another rival, an example would still show the rest
        return scene.data.counts, scene.node, asked
    rival = tuple(("".join(setting), row) for setting, row in scene.rival.items())
    return scene.data.counts, asked, rival, "".join(scene.new.values())


def _roots(scene: Scene, fitted: Fit) -> dict[str, Ask[Any]]:
    """The parents whose tables are needed, and have only one row."""
    parts: dict[str, Ask[Any]] = {}
    for number, node in enumerate(fitted.graph.parents[scene.node], start=1):
        is_needed = scene.used != "marginal" or node == scene.unknown
        if is_needed and not fitted.graph.parents[node] and len(parts) < _MOST_ROOTS:
            counted, states, name = fitted.row(node), fitted.states[node], f"cause-{number}"
            if len(states) == 2:
                facts = {"root": node, "state": present(states)}
                value = counted.estimate(present(states))
                parts[node] = Probability(name, value, block="cause", facts=facts)
            else:
                parts[node] = Vector(
                    name,
                    counted.estimates,
                    probability=True,
                    labels=states,
                    block="causes",
                    facts={"counted": counted},
                )
    return parts


def _against(scene: Scene, given: Event) -> list[Fraction]:
    """The frequencies of the node, among the cases that match just these parents."""
    seen = [case[scene.node] for case in matching(scene.data, given).values()]
    return [Fraction(seen.count(state), len(seen)) for state in scene.data.states[scene.node]]


def _row_id(scene: Scene, setting: Setting) -> str:
    """Named states are too long for an id, so it has their places."""
    given = given_by(scene.data, scene.node, setting)
    places = "".join(str(scene.data.states[node].index(own)) for node, own in given.items())
    return f"row-{places}" if setting else "row"


def _row(scene: Scene, fitted: Fit, setting: Setting) -> Vector:
    counted, cases = fitted.tables[scene.node][setting], len(scene.data.rows)
    wrong: dict[NamedMistake, Any] = {}
    if setting:
        wrong[NORMALISE_WHOLE_TABLE] = [Fraction(n, cases) for n in counted.counts.values()]
    if len(setting) > 1:
        wrong[PARENTS_ONE_AT_A_TIME] = _against(scene, dict(list(counted.given.items())[:1]))
    return Vector(
        _row_id(scene, setting),
        counted.estimates,
        points=2,
        probability=True,
        mistakes={} if scene.is_plain else wrong,
        slips=wrong if scene.is_plain else {},
        labels=fitted.states[scene.node],
        block="row",
        facts={"counted": counted, "kept": matching(scene.data, counted.given)},
    )


def _followed(
    scene: Scene,
    fitted: Fit,
    parts: tuple[Mapping[str, Ask[Any]], Mapping[Setting, Vector]],
    node: str,
    case: Event,
) -> Any:
    """The student's own entry for this node, if it was asked for, and otherwise the right one."""
    (roots, rows), states = parts, fitted.states[node]
    if node in roots and len(states) == 2:
        return roots[node] if case[node] == present(states) else 1 - roots[node]
    row = rows.get(setting_of(scene.data, node, case)) if node == scene.node else roots.get(node)
    return row.entry(states.index(case[node])) if row else fitted.entry(node, case)


def _use(
    scene: Scene, fitted: Fit, roots: Mapping[str, Ask[Any]], rows: Mapping[Setting, Vector]
) -> list[Probability]:
    def followed(case: Event) -> Any:
        return prod(_followed(scene, fitted, (roots, rows), node, case) for node in case)

    if scene.used == "likelihood":
        cases = scene.data.rows
        trace = Likelihood(tuple(Observation(r, n, fitted.joint(r)) for r, n in distinct(cases)))
        follows = prod(map(followed, cases))
        return [Probability("likelihood", trace.value, follows=follows, facts={"trace": trace})]
    if scene.used == "joint":
        facts = {
            "others": [n for n in scene.new if n != scene.node and n not in roots],
            "complements": [n for n, own in roots.items() if isinstance(own, Probability)],
        }
        value = fitted.joint(scene.new)
        return [Probability("joint", value, follows=followed(scene.new), facts=facts)]
    return [_marginal(scene, fitted, roots, rows)] if scene.used else []


def _marginal(
    scene: Scene, fitted: Fit, roots: Mapping[str, Ask[Any]], rows: Mapping[Setting, Vector]
) -> Probability:
    node, unknown, known = scene.node, scene.unknown, _without(scene.new, scene.node)
    place = fitted.states[node].index(scene.new[node])
    raw = _against(scene, known)[place]
    worlds = [{**scene.new, unknown: state} for state in fitted.states[unknown]]
    terms = [[fitted.entry(name, world) for name in (unknown, node)] for world in worlds]
    own = [[_followed(scene, fitted, (roots, rows), n, w) for n in (unknown, node)] for w in worlds]
    return Probability(
        "marginal",
        sum(weight * entry for weight, entry in terms),
        points=2,
        mistakes={} if scene.is_plain else {PARENTS_ONE_AT_A_TIME: raw},
        slips={UNWEIGHTED_AVERAGE: sum(entry for _, entry in terms) / Fraction(len(terms))},
        follows=sum(map(prod, own)),
        facts={"raw": raw, "unknown": unknown, "known": known, "terms": terms},
    )


def _ratio(scene: Scene, fitted: Fit, rows: Mapping[Setting, Vector]) -> Number:
    """Every factor cancels but those from the rival's own rows."""
    cells = [
        (rows[setting], place, row[place], int(count))
        for setting, row in scene.rival.items()
        for place, count in enumerate(fitted.tables[scene.node][setting].counts.values())
        if count
    ]
    factors = [(part.value[place], chance, count) for part, place, chance, count in cells]
    require(
        all(chance for _, chance, _ in factors),
        "the rival must not give probability 0 to a value that occurs, or there is no ratio",
    )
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
    best, other = Fraction(1), Fraction(1)
    for case, times in distinct(scene.data.rows):
        entries = {node: fitted.entry(node, case) for node in case}
        best *= exact_product(entries.values()) ** times
        if row := scene.rival.get(setting_of(scene.data, scene.node, case)):
            entries[scene.node] = row[fitted.states[scene.node].index(case[scene.node])]
        other *= exact_product(entries.values()) ** times
    unit = log_base().unit
    # The products themselves can be too small for a float.
    logs = [(log(own.numerator) - log(own.denominator)) / unit for own in (best, other)]
    return [*logs, logs[0] - logs[1]]


def recompute(scene: Scene) -> dict[str, object]:
    data, node = scene.data, scene.node
    parents, scale = data.graph.parents, data.states[node]

    def chance(name: str, case: Event, rival: bool = False) -> Fraction:
        if rival and name == node and (row := scene.rival.get(setting_of(data, node, case))):
            return row[scale.index(case[node])]
        alike = [row[name] for row in data.rows if all(row[p] == case[p] for p in parents[name])]
        return Fraction(alike.count(case[name]), len(alike))

    def joint(case: Event, rival: bool = False) -> Fraction:
        return prod((chance(name, case, rival) for name in case), start=Fraction(1))

    keys: dict[str, object] = {}
    for number, root in enumerate(parents[node], start=1):
        if not parents[root]:
            shares = {own: chance(root, {root: own}) for own in data.states[root]}
            is_short = len(shares) == 2
            keys[f"cause-{number}"] = shares[present([*shares])] if is_short else [*shares.values()]
    for setting in scene.asked:
        given = given_by(data, node, setting)
        keys[_row_id(scene, setting)] = [chance(node, given | {node: own}) for own in scale]
    cases = distinct(data.rows)
    keys["likelihood"] = best = prod(joint(own) ** n for own, n in cases)
    keys["ratio"] = best / prod(joint(own, rival=True) ** n for own, n in cases)
    if scene.used == "marginal":
        # Each case stands in for the unknown parent once, which weights the rows as they are seen.
        worlds = [{**scene.new, scene.unknown: row[scene.unknown]} for row in data.rows]
        keys["marginal"] = sum(chance(node, world) for world in worlds) / len(worlds)
    return keys | ({"joint": joint(scene.new)} if scene.used == "joint" else {})


_OWN = Adapter(draw_own, ["data"], settled_by=[GIVEN], extras=[NODE, _RIVAL])
FAMILY = Family(draw, pose, recompute, own=_OWN)
