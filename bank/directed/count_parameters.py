"""Counting parameters: small local tables stand in for one large joint table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import prod

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import is_connected, node_names, positions, random_dag, structure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import (
    COUNT_ALL_CELLS,
    COUNT_PARENTS,
    MULTIPLY_FREE_COUNTS,
    ONE_PER_ROW,
    TABLE_PER_EDGE,
)
from pgmquiz.bank.parts import Count
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes
from pgmquiz.solver.graphs.parameters import TableSize, count_parameters
from pgmquiz.solver.models import Variables

_MISCOUNTS: Mapping[NamedMistake, Callable[[TableSize], int]] = {
    COUNT_ALL_CELLS: lambda table: table.cells,
    COUNT_PARENTS: lambda table: max(len(table.parents), 1) * table.free_per_row,
    TABLE_PER_EDGE: lambda table: max(sum(table.parent_states), 1) * table.free_per_row,
    ONE_PER_ROW: lambda table: table.rows,
}


@dataclass(frozen=True)
class Scene:
    dag: Dag
    asked: Nodes  # whose tables are parts of their own
    states: Mapping[str, int] = field(default_factory=dict)  # binary unless listed
    new_arrow: Edge | None = None


def draw(rng: Rng, level: Level) -> Scene:
    size = {"easy": rng.between(4, 6), "medium": 5, "hard": 6}[level]
    edges = size + 1 if level == "hard" else rng.between(size - 1, size)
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
    return Scene(dag, (widest, second), states | {widest: rng.between(3, 4)}, rng.pick(absent))


def _can_add(dag: Dag, tail: str, head: str) -> bool:
    return tail not in (head, *dag.parents[head], *dag.descendants(head))


def _with_arrow(dag: Dag, arrow: Edge) -> Dag:
    return Dag.from_edges([*dag.edges, arrow], dag.nodes)


def _miscounts(tables: Iterable[TableSize]) -> dict[NamedMistake, int]:
    return {mistake: sum(map(miscount, tables)) for mistake, miscount in _MISCOUNTS.items()}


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
    reduced = prod(table.free_per_row for table in count.tables)
    full = Count(
        "full",
        count.full_table,
        mistakes={COUNT_ALL_CELLS: count.worlds},
        slips={MULTIPLY_FREE_COUNTS: reduced} if reduced > 1 else {},
    )
    parts = [*tables, total, full]
    if scene.new_arrow:
        head = scene.new_arrow[1]
        grown = count_parameters(_with_arrow(scene.dag, scene.new_arrow), scene.states)
        old, new = count.table(head), grown.table(head)
        parts.append(
            Count(
                "grown",
                grown.value,
                points=2,
                slips=_miscounts(grown.tables),
                follows=total + (new.free - old.free),
                facts={"old": old, "new": new},
            )
        )
    named = positions(scene.dag, (*scene.asked, *(scene.new_arrow or ())))
    return Problem(
        parts,
        identity=(structure(scene.dag), count.states, named),
        facts={"count": count, "largest": max(count.tables, key=lambda table: table.free)},
        figures={"graph": graph_figure(scene.dag)},
        aims={"the graph must save something": 3 * count.value <= 2 * count.full_table + 3},
    )


def recompute(scene: Scene) -> dict[str, object]:
    """List the entries that have to be given, and count them one by one."""
    model = Variables({n: [str(s) for s in range(scene.states.get(n, 2))] for n in scene.dag.nodes})

    def listed(dag: Dag, nodes: Nodes) -> int:
        entries = ((node, s) for node in nodes for s in model.settings((*dag.parents[node], node)))
        return sum(setting[node] != "0" for node, setting in entries)

    nodes = scene.dag.nodes
    complete = Dag({node: nodes[:index] for index, node in enumerate(nodes)})
    keys: dict[str, object] = {f"table-{n}": listed(scene.dag, (n,)) for n in scene.asked}
    keys["total"] = listed(scene.dag, nodes)
    keys["full"] = count_parameters(complete, scene.states).value  # the chain rule loses nothing
    if scene.new_arrow:
        keys["grown"] = listed(_with_arrow(scene.dag, scene.new_arrow), nodes)
    return keys


FAMILY = Family(draw, pose, recompute)
