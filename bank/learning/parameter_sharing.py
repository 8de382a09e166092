"""Nodes that share a table pool their counts: two judges, or the steps of an observed HMM."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, require, screen
from pgmquiz.bank.learning.paths import Paths, draw_paths, new_path
from pgmquiz.bank.learning.ratings import Ratings, draw_records
from pgmquiz.bank.learning.records import Records
from pgmquiz.bank.learning.shared_columns import asked_tables, new_case, shared_records
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import COUNT_ALL_CELLS
from pgmquiz.bank.mistakes.learning import (
    IGNORE_SHARING,
    JOIN_SEQUENCES,
    NORMALISE_WHOLE_TABLE,
    START_FROM_EVERY_STEP,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.own.tables import uses_every_record
from pgmquiz.bank.parts import Ask, Count, Probability, Table, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories import ratings
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Nodes, numbered
from pgmquiz.solver.graphs.parameters import count_parameters
from pgmquiz.solver.inference.hmm import hmm_graph, hmm_sharing
from pgmquiz.solver.learning.counting import Fit, fit
from pgmquiz.solver.models import Event, Groups


@dataclass(frozen=True)
class Scene:
    """`new` is a further case. The model to be counted has `size` judges, or steps.

    An instructor's model is counted as it is, and the tables of the nodes in `asked` are estimated.
    If the data `is_plain`, it cannot be drawn again to make those tables more telling.
    """

    data: Ratings | Paths | Records
    new: Event
    size: int = 0
    asked: Nodes = ()
    is_plain: bool = False


def draw(rng: Rng, level: Level) -> Scene:
    if level == "easy":
        ones = rng.between(2, 4)
        records = draw_records(rng, "1" * ones + "0" * (6 - ones), 3, judges=2)
        data = Ratings(rng.pick(ratings.STORIES), 3, records, judges=2)
        # Two ratings that were each seen with this cause, though never in this pair.
        pairs = (a + b[-1] for a in _singles(records) for b in _singles(records) if a[0] == b[0])
        unseen = [own for own in pairs if own not in records]
        require(unseen, "a possible case must be new")
        return Scene(data, data.event(rng.pick(unseen)), rng.between(4, 9))
    paths = draw_paths(rng, 2 if level == "medium" else 3)
    scene = Scene(paths, new_path(rng, paths), 10 * rng.between(1, 5))
    screen(_aims(scene, _pooled(scene)))
    return scene


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    data = shared_records(own)
    pooled = fit(data.graph, data.states, data.rows, shared=data.shared)
    asked = asked_tables(data, pooled, level)
    if (given := own.asked(GIVEN)) is None:
        return Scene(data, new_case(rng, data, pooled), 0, asked, uses_every_record(own))
    require(
        given and set(data.graph.ancestral(given).nodes) == set(given),
        "`given` must be a new case that names the parents of every node in it",
    )
    return Scene(data, {n: given[n] for n in data.graph.order if n in given}, 0, asked)


def _singles(records: Sequence[str]) -> list[str]:
    return sorted({own[0] + rating for own in records for rating in own[1:]})


def _model(data: Ratings | Paths | Records, size: int = 0) -> tuple[Dag, Groups]:
    """The graph, perhaps with so many judges or steps, and the nodes that share a table."""
    if isinstance(data, Records):
        return data.graph, data.shared
    if isinstance(data, Paths):
        length = size or len(data.paths[0])
        return hmm_graph(length), hmm_sharing(length)
    judges = numbered(size or data.judges, "R")
    return Dag({data.causes[0]: (), **dict.fromkeys(judges, data.causes)}), [judges]


def _owners(scene: Scene) -> dict[str, str]:
    """The part that asks for each table, and the first node that uses it."""
    if isinstance(data := scene.data, Records):
        return {f"table-{number}": node for number, node in enumerate(scene.asked, start=1)}
    if isinstance(data, Paths):
        return {"start": "Z1", "transition": "Z2", "emission": "X1"}
    return {"cause": data.causes[0], "rating": "R1"}


def _pooled(scene: Scene) -> Fit:
    graph, shared = _model(scene.data)
    pooled = fit(graph, scene.data.states, scene.data.rows, shared=shared)
    require(
        all(row.seen for node in _owners(scene).values() for row in pooled.tables[node].values()),
        "every row of every table must have data",
    )
    return pooled


def pose(scene: Scene) -> Problem:
    data, pooled, owners = scene.data, _pooled(scene), _owners(scene)
    states, rows = data.states, data.rows
    apart = fit(pooled.graph, states, rows)
    tables = {node: _table(scene, name, node, pooled, apart) for name, node in owners.items()}
    joint = _joint(scene.new, pooled, tables)
    indexes = tuple(sorted(tuple(states[n].index(own) for n, own in r.items()) for r in rows))
    return Problem(
        [*tables.values(), joint, _free_numbers(scene)],
        identity=(indexes, tuple(states[node].index(own) for node, own in scene.new.items())),
        facts={"is_hmm": isinstance(data, Paths), "fit": pooled, "apart": apart, **_facts(data)},
        figures={"graph": data.figure},
        aims=_aims(scene, pooled)
        | {"the new case must be possible under the fitted model": bool(joint.value)},
    )


def _facts(data: Ratings | Paths | Records) -> dict[str, Any]:
    if isinstance(data, Records):
        uses = {group[0]: len(group) * len(data.rows) for group in data.shared}
        return {"case": "case", "width": spare_letters(data.states, "K")["K"], "uses": uses}
    case = "sequence" if isinstance(data, Paths) else data.story.case
    return {"story": data.story, "case": case, "width": "K"}


def _aims(scene: Scene, pooled: Fit) -> dict[str, bool]:
    tables = [_estimates(pooled, node) for node in _owners(scene).values()]
    has_story = not isinstance(scene.data, Records)
    return {
        "the data must suit the story": not has_story or all(map(_is_plausible, tables[1:])),
        "each row that is asked for must have seen two values": (
            scene.is_plain or all(1 not in row for own in tables for row in own)
        ),
    }


def _is_plausible(table: Sequence[Sequence[Fraction]]) -> bool:
    """The two ends of the scale go together."""
    return table[0][0] > table[-1][0] and table[-1][-1] > table[0][-1]


def _estimates(fitted: Fit, node: str) -> list[list[Fraction]]:
    return [row.estimates for row in fitted.tables[node].values()]


def _table(scene: Scene, name: str, node: str, pooled: Fit, apart: Fit) -> Ask[Any]:
    value, wrong = _estimates(pooled, node), _miscounted(scene.data, node, pooled, apart)
    [group] = [own for own in pooled.groups if own[0] == node]
    more: dict[str, Any] = {"probability": True}
    if isinstance(scene.data, Records):
        more |= {"block": "table", "facts": {"node": node, "group": group}}
    is_tested = len(group) > 1 and not scene.is_plain
    more["mistakes" if is_tested else "slips"] = (
        wrong if value[1:] else {mistake: own[0] for mistake, own in wrong.items()}
    )
    if not value[1:]:
        return Vector(name, value[0], labels=pooled.states[node], **more)
    labels = [", ".join(setting) for setting in pooled.tables[node]]
    return Table(name, value, points=2, labels=labels, **more)


def _miscounted(
    data: Ratings | Paths | Records, node: str, pooled: Fit, apart: Fit
) -> dict[NamedMistake, list[list[Fraction]]]:
    rows, wrong = pooled.tables[node].values(), {}
    if len(rows) > 1:
        total = sum(row.seen for row in rows)
        wrong[NORMALISE_WHOLE_TABLE] = [
            [Fraction(n, total) for n in r.counts.values()] for r in rows
        ]
    alone = apart.tables[node].values()
    if all(row.seen for row in alone) and sum(r.seen for r in rows) > len(data.rows):
        wrong[IGNORE_SHARING] = _estimates(apart, node)
    if isinstance(data, Paths) and node == "Z1":
        visits = [row.seen for row in pooled.tables["X1"].values()]
        wrong[START_FROM_EVERY_STEP] = [[Fraction(n, sum(visits)) for n in visits]]
    if isinstance(data, Paths) and node == "Z2":
        joined = Paths(data.story, data.hidden, data.symbols, (sum(data.paths, ()),))
        fitted = fit(joined.graph, joined.states, joined.rows, 0, _model(joined)[1])
        wrong[JOIN_SEQUENCES] = _estimates(fitted, node)
    return wrong


def _joint(new: Event, pooled: Fit, tables: Mapping[str, Ask[Any]]) -> Probability:
    entries, terms, unasked = [pooled.entry(node, new) for node in new], [], []
    for node, entry in zip(new, entries, strict=True):
        counted = pooled.row(node, new)
        if counted.node not in tables:
            unasked.append(node)
            terms.append(entry)
            continue
        term: Any = tables[counted.node]
        if counted.given:
            term = term.entry(list(pooled.tables[node]).index(tuple(counted.given.values())))
        terms.append(term.entry(pooled.states[node].index(new[node])))
    facts = {"entries": entries, "unasked": unasked}
    return Probability("joint", prod(entries), follows=prod(terms), facts=facts)


def _free_numbers(scene: Scene) -> Count:
    graph, shared = _model(scene.data, scene.size)
    states = scene.data.states
    by_letter = {node[0]: own for node, own in states.items()}  # for the nodes that are added
    sizes = {node: len(states.get(node) or by_letter[node[0]]) for node in graph.nodes}
    count, apart = count_parameters(graph, sizes, shared), count_parameters(graph, sizes).value
    return Count(
        "free",
        count.value,
        mistakes={IGNORE_SHARING: apart, COUNT_ALL_CELLS: count.cells},
        facts={"count": count, "unshared": apart},
    )


def recompute(scene: Scene) -> dict[str, object]:
    """Tally the uses of each table straight from the records, with no graph."""

    def uses(case: Event) -> list[tuple[str, str, str]]:
        own = list(case.values())
        if isinstance(data, Ratings):
            return [("cause", "", own[0]), *(("rating", own[0], rating) for rating in own[1:])]
        moves = [("transition", own[i - 2], own[i]) for i in range(2, len(own), 2)]
        readings = [("emission", own[i - 1], own[i]) for i in range(1, len(own), 2)]
        return [("start", "", own[0]), *moves, *readings]

    def chance(name: str, given: str, state: str) -> Fraction:
        return Fraction(tally[name, given, state], totals[name, given])

    if isinstance(scene.data, Records):
        return _recount(scene, scene.data)
    data, states = scene.data, scene.data.states
    tally = Counter(use for row in data.rows for use in uses(row))
    totals = Counter(use[:2] for use in tally.elements())
    (root, first), *others = _owners(scene).items()
    keys: dict[str, object] = {root: [chance(root, "", own) for own in states[first]]}
    for name, node in others:
        keys[name] = [[chance(name, given, own) for own in states[node]] for given in states[first]]
    free_cells = [states[first][1:], *(product(states[first], states[n][1:]) for _, n in others)]
    keys["free"] = sum(len(list(own)) for own in free_cells)
    return keys | {"joint": prod(chance(*use) for use in uses(scene.new))}


def _recount(scene: Scene, data: Records) -> dict[str, object]:
    """For any graph: list every use of each table, and count those that agree."""

    def use(node: str, case: Event) -> tuple[str, ...]:
        return tuple(case[own] for own in (*parents[node], node))

    def chance(node: str, cell: tuple[str, ...]) -> Fraction:
        uses = [use(own, row) for own in groups[node] for row in data.rows]
        return Fraction(uses.count(cell), sum(own[:-1] == cell[:-1] for own in uses))

    def settings(node: str) -> list[tuple[str, ...]]:
        return list(product(*(states[own] for own in parents[node])))

    parents, states = data.graph.parents, data.states
    groups = {n: next((own for own in data.shared if n in own), [n]) for n in states}
    keys: dict[str, object] = {
        "joint": prod(chance(node, use(node, scene.new)) for node in scene.new),
        "free": sum(len(settings(n)) * len(states[n][1:]) for n in states if groups[n][0] == n),
    }
    for name, node in _owners(scene).items():
        table = [[chance(node, (*own, state)) for state in states[node]] for own in settings(node)]
        keys[name] = table if parents[node] else table[0]
    return keys


FAMILY = Family(draw, pose, recompute, own=Adapter(draw_own, ["data"], settled_by=[GIVEN]))
