"""Counting parameters: small local tables stand in for one large joint table."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from math import prod
from typing import Any, Literal, NamedTuple

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import is_connected, node_names, random_dag
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import COUNT_ALL_CELLS, MULTIPLY_FREE_COUNTS
from pgmquiz.bank.parts import Ask, Count, Expression
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.counts import count_tables, miscounts
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, numbered
from pgmquiz.solver.graphs.parameters import ParameterCount, TableSize, count_parameters
from pgmquiz.solver.models import Variables


class Extension(NamedTuple):
    """n more nodes below `anchor`: each the child of the one before, or all children of it."""

    shape: Literal["chain", "star"]
    anchor: str
    states: int

    def arrows(self, n: int) -> list[Edge]:
        new = numbered(n, "y")
        parents = (self.anchor, *new) if self.shape == "chain" else repeat(self.anchor)
        return list(zip(parents, new, strict=False))


@dataclass(frozen=True)
class Scene:
    dag: Dag
    asked: Nodes  # whose tables are parts of their own
    states: Mapping[str, int] = field(default_factory=dict)  # binary unless listed
    new_arrow: Edge | None = None
    extension: Extension | None = None


def draw(rng: Rng, level: Level) -> Scene:
    size = {"easy": rng.between(4, 6), "medium": 5, "hard": 6}[level]
    edges = size + 1 if level == "hard" else rng.between(size - 1, size + (size == 6))
    dag = random_dag(rng, node_names(rng, size), edges, max_parents=3)
    widest = max(rng.shuffled(dag.nodes), key=lambda node: len(dag.parents[node]))
    require(is_connected(dag), "the graph must be connected")
    require(len(dag.parents[widest]) >= (3 if level == "hard" else 2), "a node needs more parents")
    if level == "easy":
        return Scene(dag, asked=(widest,))
    # One many-valued node sets the number of rows of the widest table; another has wide rows.
    parent = rng.pick(dag.parents[widest])
    others = [node for node in dag.nodes if dag.parents[node] and node not in (widest, parent)]
    require(others, "a second table must have parents")
    second = rng.pick(others)
    states = {parent: rng.between(3, 4), second: rng.between(3, 5)}
    if level == "medium":
        return Scene(dag, (widest, second), states)
    absent = [(tail, second) for tail in dag.nodes if _can_add(dag, tail, second)]
    require(absent, "an arrow must be left to add")
    states[widest] = rng.between(3, 4)
    size = rng.pick([own for own in (2, 3, 4) if own != states[widest]])
    extension = Extension(rng.pick(("chain", "star")), widest, size)
    return Scene(dag, (widest, second), states, rng.pick(absent), extension)


def _can_add(dag: Dag, tail: str, head: str) -> bool:
    return tail not in (head, *dag.parents[head], *dag.descendants(head))


def _with_arrows(dag: Dag, arrows: Iterable[Edge]) -> Dag:
    return Dag.from_edges([*dag.edges, *arrows], dag.nodes)


def _miscounts(tables: Iterable[TableSize]) -> Counter[NamedMistake]:
    totals: Counter[NamedMistake] = Counter()
    for table in tables:
        totals.update({m: int(term.formula().evaluate({})) for m, term in miscounts(table).items()})
    return totals


def pose(scene: Scene) -> Problem:
    count = count_parameters(scene.dag, scene.states)
    tables = [
        Count(f"table-{t.node}", t.free, slips=_miscounts([t]), block="table", facts={"table": t})
        for t in map(count.table, scene.asked)
    ]
    unasked = sum(table.free for table in count.tables if table.node not in scene.asked)
    total = Count(
        "total",
        count.value,
        points=2,
        slips=_miscounts(count.tables),
        follows=sum(tables) + unasked,
    )
    parts: list[Ask[Any]] = [*tables, total, _full(count)]
    if scene.new_arrow:
        parts.append(_grown(scene, scene.new_arrow, count, total))
    if scene.extension:
        parts.append(_extended(scene, scene.extension, count))
    sizes = frozenset((table.node, table.states) for table in count.tables)
    return Problem(
        parts,
        identity=up_to_names(scene.dag, (sizes, frozenset(scene.asked), scene.new_arrow or ())),
        facts={"count": count, "largest": max(table.free for table in count.tables)},
        figures={"graph": graph_figure(scene.dag)},
        aims={"the graph must save something": 3 * count.value <= 2 * count.full_table + 3},
    )


def _full(count: ParameterCount) -> Count:
    reduced = prod(table.free_per_row for table in count.tables)
    slips = {MULTIPLY_FREE_COUNTS: reduced} if reduced > 1 else {}
    return Count("full", count.full_table, mistakes={COUNT_ALL_CELLS: count.worlds}, slips=slips)


def _grown(scene: Scene, arrow: Edge, count: ParameterCount, total: Count) -> Count:
    grown = count_parameters(_with_arrows(scene.dag, [arrow]), scene.states)
    old, new = count.table(arrow[1]), grown.table(arrow[1])
    return Count(
        "grown",
        grown.value,
        points=2,
        slips=_miscounts(grown.tables),
        follows=total + (new.free - old.free),
        facts={"old": old, "new": new},
    )


def _extended(scene: Scene, extension: Extension, count: ParameterCount) -> Expression:
    """Only the first new table can differ from the rest, so two of them settle the formula."""
    sizes = {**scene.states, "y1": extension.states, "y2": extension.states}
    longer = count_parameters(_with_arrows(scene.dag, extension.arrows(2)), sizes)
    first, later = longer.table("y1"), longer.table("y2")
    return Expression(
        "extended",
        _line(count.value + first.free, later.free),
        symbols={"n": "count"},
        points=2,
        slips={COUNT_ALL_CELLS: _line(count.value + first.cells, later.cells)},
        facts={"first": first, "later": later},
    )


def _line(at_one: int, slope: int) -> str:
    return f"{slope}n + {at_one - slope}".replace("+ -", "- ")


def recompute(scene: Scene) -> dict[str, object]:
    """List the entries that have to be given, and count them one by one."""
    sizes = dict.fromkeys(scene.dag.nodes, 2) | dict(scene.states)
    sizes |= dict.fromkeys(numbered(4, "y"), scene.extension.states) if scene.extension else {}
    model = Variables({node: list(map(str, range(size))) for node, size in sizes.items()})

    def listed(dag: Dag, nodes: Nodes) -> int:
        entries = ((node, s) for node in nodes for s in model.settings((*dag.parents[node], node)))
        return sum(setting[node] != "0" for node, setting in entries)

    nodes = scene.dag.nodes
    complete = Dag({node: nodes[:index] for index, node in enumerate(nodes)})
    keys: dict[str, object] = {f"table-{n}": listed(scene.dag, (n,)) for n in scene.asked}
    keys["total"] = listed(scene.dag, nodes)
    keys["full"] = count_parameters(complete, scene.states).value  # the chain rule loses nothing
    if scene.new_arrow:
        keys["grown"] = listed(_with_arrows(scene.dag, [scene.new_arrow]), nodes)
    if scene.extension:
        three, four = (_with_arrows(scene.dag, scene.extension.arrows(n)) for n in (3, 4))
        at_three, at_four = listed(three, three.nodes), listed(four, four.nodes)
        keys["extended"] = f"{at_three} + ({at_four} - {at_three})(n - 3)"
    return keys


def walk(scene: Scene, problem: Problem, working: Working) -> dict[str, object]:
    return {"total": count_tables(working, problem.facts["count"])}


FAMILY = Family(draw, pose, recompute, revision=2, walk=walk)
