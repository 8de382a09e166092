"""Nodes that share a table pool their counts: two judges, or the steps of an observed HMM."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure, hmm_positions
from pgmquiz.bank.learning.ratings import Ratings, draw_records, estimates
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import COUNT_ALL_CELLS
from pgmquiz.bank.mistakes.learning import (
    IGNORE_SHARING,
    JOIN_SEQUENCES,
    NORMALISE_WHOLE_TABLE,
    START_FROM_EVERY_STEP,
)
from pgmquiz.bank.parts import Ask, Count, Probability, Table, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories import ratings, sequences
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.figures import Figure
from pgmquiz.solver.graphs.directed import Dag, Nodes, numbered
from pgmquiz.solver.graphs.parameters import count_parameters
from pgmquiz.solver.inference.hmm import hmm_graph, hmm_sharing
from pgmquiz.solver.learning.counting import Fit, fit
from pgmquiz.solver.models import Event, States

Path = tuple[tuple[str, str], ...]  # a state and its reading at each step


@dataclass(frozen=True)
class Paths:
    """Sequences of equal length, with the states recorded as well as the readings."""

    story: sequences.SequenceStory
    hidden: Nodes
    symbols: Nodes
    paths: tuple[Path, ...]

    @property
    def graph(self) -> Dag:
        return hmm_graph(len(self.paths[0]))

    @property
    def states(self) -> States:
        return {node: self.hidden if node[0] == "Z" else self.symbols for node in self.graph.nodes}

    @property
    def rows(self) -> list[Event]:
        return list(map(_event, self.paths))

    @property
    def figure(self) -> Figure:
        return graph_figure(self.graph, at=hmm_positions(len(self.paths[0])))


@dataclass(frozen=True)
class Scene:
    """`new` is a further case. The model to be counted has `size` judges, or steps."""

    data: Ratings | Paths
    new: Event
    size: int


def _event(path: Path) -> Event:
    return {
        f"{n}{t}": own for t, step in enumerate(path, 1) for n, own in zip("ZX", step, strict=True)
    }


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
    story, kinds = rng.pick(sequences.STORIES), 2 if level == "medium" else 3
    hidden, symbols = story.some_states(kinds), story.some_symbols(kinds)
    drawn = tuple(_path(rng, hidden, symbols) for _ in range(kinds + 1))
    moves = [(own[t][0], own[t + 1]) for own in drawn for t in range(len(own) - 1)]
    new = [rng.pick(drawn)[0]]
    for _ in range(2):
        onward = [step for state, step in moves if state == new[-1][0]]
        require(onward, "every state must be left")
        new.append(rng.pick(onward))
    return Scene(Paths(story, hidden, symbols, drawn), _event(tuple(new)), 10 * rng.between(1, 5))


def _singles(records: Sequence[str]) -> list[str]:
    return sorted({own[0] + rating for own in records for rating in own[1:]})


def _path(rng: Rng, hidden: Nodes, symbols: Nodes) -> Path:
    """A state tends to last, and to give the reading in the same place of the scale."""
    places = range(len(hidden))
    state, steps = rng.pick(places), []
    for _ in range(5):
        near = [own for own in places if abs(own - state) == 1]
        steps.append((hidden[state], symbols[state if rng.chance(0.72) else rng.pick(near)]))
        state = state if rng.chance(0.35) else rng.pick(places)
    return tuple(steps)


def _model(data: Ratings | Paths, size: int) -> tuple[Dag, list[Nodes]]:
    """The graph with so many judges or steps, and the nodes that share a table."""
    if isinstance(data, Paths):
        return hmm_graph(size), hmm_sharing(size)
    judges = numbered(size, "R")
    return Dag({data.causes[0]: (), **dict.fromkeys(judges, data.causes)}), [judges]


def _owners(data: Ratings | Paths) -> dict[str, str]:
    """The part that asks for each table, and the first node that uses it."""
    if isinstance(data, Paths):
        return {"start": "Z1", "transition": "Z2", "emission": "X1"}
    return {"cause": data.causes[0], "rating": "R1"}


def pose(scene: Scene) -> Problem:
    data, is_hmm = scene.data, isinstance(scene.data, Paths)
    graph, shared = _model(data, len(data.paths[0]) if isinstance(data, Paths) else data.judges)
    states, rows = data.states, data.rows
    pooled, apart = fit(graph, states, rows, shared=shared), fit(graph, states, rows)
    require(not pooled.undefined, "every row of every table must have data")
    tables = {own: _table(data, name, own, pooled, apart) for name, own in _owners(data).items()}
    estimated = [_estimates(pooled, node) for node in tables]
    indexes = tuple(sorted(tuple(states[n].index(own) for n, own in r.items()) for r in rows))
    return Problem(
        [*tables.values(), _joint(scene.new, pooled, tables), _free_numbers(scene)],
        identity=(indexes, tuple(states[node].index(own) for node, own in scene.new.items())),
        facts={"story": data.story, "is_hmm": is_hmm, "fit": pooled, "apart": apart},
        figures={"graph": data.figure},
        aims={
            "the data must suit the story": all(_is_plausible(own) for own in estimated[1:]),
            "no row may be certain": all(1 not in row for own in estimated for row in own),
        },
    )


def _is_plausible(table: Sequence[Sequence[Fraction]]) -> bool:
    """The two ends of the scale go together."""
    return table[0][0] > table[-1][0] and table[-1][-1] > table[0][-1]


def _estimates(fitted: Fit, node: str) -> list[list[Fraction]]:
    return [estimates(row) for row in fitted.tables[node].values()]


def _table(data: Ratings | Paths, name: str, node: str, pooled: Fit, apart: Fit) -> Ask[Any]:
    value, counted = _estimates(pooled, node), pooled.tables[node].values()
    if len(value) == 1:
        visits = [row.seen for row in pooled.tables.get("X1", {}).values()]
        wrong = (
            {START_FROM_EVERY_STEP: [Fraction(n, sum(visits)) for n in visits]} if visits else {}
        )
        return Vector(name, value[0], probability=True, slips=wrong, labels=pooled.states[node])
    total = sum(row.seen for row in counted)
    mistakes: dict[NamedMistake, Sequence[Sequence[Fraction]]] = {
        NORMALISE_WHOLE_TABLE: [
            [Fraction(n, total) for n in row.counts.values()] for row in counted
        ]
    }
    if all(row.is_defined for row in apart.tables[node].values()):
        mistakes[IGNORE_SHARING] = _estimates(apart, node)
    if isinstance(data, Paths) and name == "transition":
        joined = Paths(data.story, data.hidden, data.symbols, (sum(data.paths, ()),))
        shared = hmm_sharing(len(joined.paths[0]))
        mistakes[JOIN_SEQUENCES] = _estimates(
            fit(joined.graph, joined.states, joined.rows, 0, shared), node
        )
    labels = [", ".join(setting) for setting in pooled.tables[node]]
    return Table(name, value, points=2, probability=True, mistakes=mistakes, labels=labels)


def _joint(new: Event, pooled: Fit, tables: Mapping[str, Ask[Any]]) -> Probability:
    entries, terms = [], []
    for node, state in new.items():
        entries.append(pooled.row(node, new).estimate(state))
        term: Any = tables[pooled.row(node, new).node]
        for own in (*pooled.graph.parents[node], node):
            term = term.entry(pooled.states[own].index(new[own]))
        terms.append(term)
    require(all(entries), "the new case must be possible")
    return Probability("joint", prod(entries), follows=prod(terms), facts={"entries": entries})


def _free_numbers(scene: Scene) -> Count:
    graph, shared = _model(scene.data, scene.size)
    by_letter = {node[0]: len(own) for node, own in scene.data.states.items()}
    sizes = {node: by_letter[node[0]] for node in graph.nodes}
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

    data, states = scene.data, scene.data.states
    tally = Counter(use for row in data.rows for use in uses(row))
    totals = Counter(use[:2] for use in tally.elements())
    (root, first), *others = _owners(data).items()
    keys: dict[str, object] = {root: [chance(root, "", own) for own in states[first]]}
    for name, node in others:
        keys[name] = [[chance(name, given, own) for own in states[node]] for given in states[first]]
    free_cells = [states[first][1:], *(product(states[first], states[n][1:]) for _, n in others)]
    keys["free"] = sum(len(list(own)) for own in free_cells)
    return keys | {"joint": prod(chance(*use) for use in uses(scene.new))}


FAMILY = Family(draw, pose, recompute)
