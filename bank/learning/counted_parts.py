"""Tables that are fitted by counting: the scene, and the parts that are asked about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod
from typing import Any, Literal

from pgmquiz.bank.family import require
from pgmquiz.bank.learning.records import (
    Cases,
    Setting,
    given_by,
    matching,
    setting_of,
)
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import UNWEIGHTED_AVERAGE
from pgmquiz.bank.mistakes.learning import (
    IGNORE_REPEATS,
    NORMALISE_WHOLE_TABLE,
    PARENTS_ONE_AT_A_TIME,
)
from pgmquiz.bank.own.material import present
from pgmquiz.bank.parts import Ask, Number, Probability, Vector
from pgmquiz.bank.reals import as_fraction, rounded_to
from pgmquiz.grader.tolerance import default_tolerance
from pgmquiz.solver.learning.counting import Fit
from pgmquiz.solver.learning.likelihood import Likelihood, Observation, distinct
from pgmquiz.solver.models import Event

_MOST_ROOTS = 3  # that get a part of their own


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


def without(case: Event, node: str) -> Event:
    return {name: state for name, state in case.items() if name != node}


def is_varied(scene: Scene, fitted: Fit) -> bool:
    return all(1 not in fitted.tables[scene.node][own].estimates for own in scene.asked)


def root_parts(scene: Scene, fitted: Fit) -> dict[str, Ask[Any]]:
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


def row_id(scene: Scene, setting: Setting) -> str:
    """Named states are too long for an id, so it has their places."""
    given = given_by(scene.data, scene.node, setting)
    places = "".join(str(scene.data.states[node].index(own)) for node, own in given.items())
    return f"row-{places}" if setting else "row"


def row_part(scene: Scene, fitted: Fit, setting: Setting) -> Vector:
    counted, cases = fitted.tables[scene.node][setting], len(scene.data.rows)
    wrong: dict[NamedMistake, Any] = {}
    if setting:
        wrong[NORMALISE_WHOLE_TABLE] = [Fraction(n, cases) for n in counted.counts.values()]
    if len(setting) > 1:
        wrong[PARENTS_ONE_AT_A_TIME] = _against(scene, dict(list(counted.given.items())[:1]))
    return Vector(
        row_id(scene, setting),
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


def use_parts(
    scene: Scene, fitted: Fit, roots: Mapping[str, Ask[Any]], rows: Mapping[Setting, Vector]
) -> list[Probability]:
    def followed(case: Event) -> Any:
        return prod(_followed(scene, fitted, (roots, rows), node, case) for node in case)

    if scene.used == "likelihood":
        cases = scene.data.rows
        trace = Likelihood(tuple(Observation(r, n, fitted.joint(r)) for r, n in distinct(cases)))
        follows = prod(map(followed, cases))
        told = {"trace": trace, "has_other_rows": _has_other_rows(scene, fitted)}
        return [Probability("likelihood", trace.value, follows=follows, facts=told)]
    if scene.used == "joint":
        facts = {
            "others": [n for n in scene.new if n != scene.node and n not in roots],
            "complements": [n for n, own in roots.items() if isinstance(own, Probability)],
        }
        value = fitted.joint(scene.new)
        return [Probability("joint", value, follows=followed(scene.new), facts=facts)]
    return [marginal_part(scene, fitted, roots, rows)] if scene.used else []


def _has_other_rows(scene: Scene, fitted: Fit) -> bool:
    """Whether the model has rows besides those asked for, of the node and its parents."""
    graph, parents = fitted.graph, fitted.graph.parents[scene.node]
    return (
        len(scene.asked) < len(fitted.tables[scene.node])
        or len(graph.nodes) > len(parents) + 1
        or len(graph.edges) > len(parents)
    )


def marginal_part(
    scene: Scene, fitted: Fit, roots: Mapping[str, Ask[Any]], rows: Mapping[Setting, Vector]
) -> Probability:
    node, unknown, known = scene.node, scene.unknown, without(scene.new, scene.node)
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


def ratio_part(scene: Scene, fitted: Fit, rows: Mapping[Setting, Vector]) -> Number:
    """Every factor cancels but those from the rival's own rows."""
    cells = [
        (rows[setting], place, row[place], int(count))
        for setting, row in scene.rival.items()
        for place, count in enumerate(fitted.tables[scene.node][setting].counts.values())
        if count
    ]
    factors = [
        (as_fraction(part.value[place]), chance, count) for part, place, chance, count in cells
    ]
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


def survives_rounding(ratio: Number) -> bool:
    """Powers magnify the error in a rounded entry, and the answer is then rounded once more."""
    drift = Fraction(0)
    for own, chance, count in ratio.facts["factors"]:
        top, bottom = (rounded_to(entry, 4) for entry in (own, chance))
        quotient = top / bottom
        drift += count * abs(quotient * chance / own - 1)
        drift += count * abs(rounded_to(quotient, 4) / quotient - 1)
    value = as_fraction(ratio.value)
    # A whole number has no tolerance, so it never passes.
    return 2 * drift * value < default_tolerance(value)
