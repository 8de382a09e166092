"""Counting parameters: small local tables stand in for one large joint table."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import permutations, repeat
from math import prod
from typing import Any, Literal, NamedTuple

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import is_connected, node_names, random_dag
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import COUNT_ALL_CELLS, COUNT_SHARED_AGAIN, MULTIPLY_FREE_COUNTS
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import NODE, Key, pair
from pgmquiz.bank.own.preferences import favoured
from pgmquiz.bank.parts import Ask, Count, Expression
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.counts import count_tables, miscounts
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, numbered
from pgmquiz.solver.graphs.parameters import ParameterCount, TableSize, count_parameters
from pgmquiz.solver.models import Groups, Variables

_NEW_ARROW = Key("new_arrow", pair)
_MOST_CELLS = 10_000


class Extension(NamedTuple):
    """n more nodes below `anchor`: each the child of the one before, or all children of it."""

    shape: Literal["chain", "star"]
    anchor: str
    states: int
    letter: str = "y"

    def sizes(self, n: int) -> dict[str, int]:
        return dict.fromkeys(numbered(n, self.letter), self.states)

    def arrows(self, n: int) -> list[Edge]:
        new = numbered(n, self.letter)
        parents = (self.anchor, *new) if self.shape == "chain" else repeat(self.anchor)
        return list(zip(parents, new, strict=False))


@dataclass(frozen=True)
class Scene:
    dag: Dag
    asked: Nodes  # whose tables are parts of their own
    states: Mapping[str, int] = field(default_factory=dict)  # binary unless listed
    new_arrow: Edge | None = None
    extension: Extension | None = None
    shared: Groups = ()  # of nodes that use one table
    is_plain: bool = False  # whether the graph is excused from saving much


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
    extension = _draw_extension(rng, widest, states[widest])
    return Scene(dag, (widest, second), states, rng.pick(absent), extension)


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    scene, node = _own_network(own), own.asked(NODE)
    if node:
        return replace(scene, asked=(node,))
    tables = count_parameters(scene.dag, scene.states, scene.shared).tables
    first = favoured(rng, tables, lambda t: t.parents, lambda t: level == "easy" or t.parents[1:])
    others = [table for table in tables if table is not first]
    asked = [first.node]
    if level != "easy" and others:
        asked.append(favoured(rng, others, lambda t: t.parents).node)
    scene = replace(scene, asked=tuple(asked))
    return _enlarged(rng, scene) if level == "hard" else scene


def _own_network(own: Own) -> Scene:
    """All that the file settles, but for the tables that are asked about."""
    dag, shared, arrow = own.dag, own.material.outline.shared, own.asked(_NEW_ARROW)
    sizes = {node: len(states) for node, states in own.states.items()}
    require(len(sizes) > 1, "the network must have two nodes, or its one table is the full one")
    for table in count_parameters(dag, sizes).tables:
        require(table.states > 1, f"{table.node} must have at least two states")
        require(
            table.cells <= _MOST_CELLS,
            f"the table of {table.node} must have at most {_MOST_CELLS:,} cells, as the key is "
            "checked by listing them",
        )
    if arrow:
        require(
            _can_add(dag, *arrow),
            "the new arrow must be missing so far, and must make no directed cycle",
        )
        require(
            not any(arrow[1] in group for group in shared),
            f"the new arrow must not point at {arrow[1]}, which could no longer share its table",
        )
    states = {node: size for node, size in sizes.items() if size != 2}
    return Scene(dag, (), states, arrow, shared=shared, is_plain=True)


def _enlarged(rng: Rng, scene: Scene) -> Scene:
    """With a new arrow and with n new nodes, as far as the network allows."""
    dag, sharing = scene.dag, {node for group in scene.shared for node in group}
    absent = [e for e in permutations(dag.nodes, 2) if e[1] not in sharing and _can_add(dag, *e)]
    if absent and not scene.new_arrow:
        scene = replace(scene, new_arrow=rng.pick(absent))
    if "n" in dag.nodes:
        return scene
    anchor, initials = rng.pick(scene.asked), {node[0].lower() for node in dag.nodes}
    letter = next(own for own in "yuvwxzabcdghr" if own not in initials)
    extension = _draw_extension(rng, anchor, scene.states.get(anchor, 2))
    return replace(scene, extension=extension._replace(letter=letter))


def _draw_extension(rng: Rng, anchor: str, anchor_states: int) -> Extension:
    size = rng.pick([own for own in (2, 3, 4) if own != anchor_states])
    return Extension(rng.pick(("chain", "star")), anchor, size)


def _can_add(dag: Dag, tail: str, head: str) -> bool:
    return tail not in (head, *dag.parents[head], *dag.descendants(head))


def _with_arrows(dag: Dag, arrows: Iterable[Edge]) -> Dag:
    return Dag.from_edges([*dag.edges, *arrows], dag.nodes)


def _miscounts(tables: Iterable[TableSize]) -> Counter[NamedMistake]:
    totals: Counter[NamedMistake] = Counter()
    for table in tables:
        totals.update(_miscounted(table.states, table.parent_states))
    return totals


@lru_cache(maxsize=256)
def _miscounted(states: int, parent_states: tuple[int, ...]) -> dict[NamedMistake, int]:
    terms = miscounts(states, parent_states)
    return {mistake: int(term.formula().evaluate({})) for mistake, term in terms.items()}


def pose(scene: Scene) -> Problem:
    count = count_parameters(scene.dag, scene.states, scene.shared)
    unshared = count_parameters(scene.dag, scene.states) if scene.shared else count
    asked = list(map(unshared.table, scene.asked))
    tables = [
        Count(f"table-{t.node}", t.free, slips=_miscounts([t]), block="table", facts={"table": t})
        for t in asked
    ]
    unasked = count.value - sum(table.free for table in asked)
    total = Count(
        "total",
        count.value,
        points=2,
        slips={COUNT_SHARED_AGAIN: unshared.value, **_miscounts(count.tables)},
        follows=sum(tables) + unasked,
    )
    parts: list[Ask[Any]] = [*tables, total, _full(count)]
    if scene.new_arrow:
        parts.append(_grown(scene, scene.new_arrow, count, total))
    if scene.extension:
        parts.append(_extended(scene, scene.extension, count))
    sizes = frozenset((table.node, table.states) for table in count.tables)
    saves = 3 * count.value <= 2 * count.full_table + 3
    return Problem(
        parts,
        identity=up_to_names(scene.dag, (sizes, frozenset(scene.asked), scene.new_arrow or ())),
        facts={
            "count": count,
            "unshared": unshared,
            "largest": max(table.free for table in count.tables),
        },
        figures={"graph": graph_figure(scene.dag)},
        aims={"the graph must save something": scene.is_plain or saves},
    )


def _full(count: ParameterCount) -> Count:
    reduced = prod(table.free_per_row for table in count.tables)
    slips = {MULTIPLY_FREE_COUNTS: reduced} if reduced > 1 else {}
    return Count("full", count.full_table, mistakes={COUNT_ALL_CELLS: count.worlds}, slips=slips)


def _grown(scene: Scene, arrow: Edge, count: ParameterCount, total: Count) -> Count:
    grown = count_parameters(_with_arrows(scene.dag, [arrow]), scene.states, scene.shared)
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
    sizes = {**scene.states, **extension.sizes(2)}
    longer = count_parameters(_with_arrows(scene.dag, extension.arrows(2)), sizes)
    first, later = map(longer.table, extension.sizes(2))
    return Expression(
        "extended",
        _line(count.value + first.free, later.free),
        symbols={"n": "count"},
        points=2,
        slips={COUNT_ALL_CELLS: _line(count.value + first.cells, later.cells)},
        facts={"first": first, "later": later},
    )


def _line(at_one: int, slope: int) -> str:
    return f"{slope}n + {at_one - slope}".replace("+ -", "- ").removesuffix(" + 0")


def recompute(scene: Scene) -> dict[str, object]:
    """List the entries that have to be given, and count them one by one."""
    sizes = dict.fromkeys(scene.dag.nodes, 2) | dict(scene.states)
    sizes |= scene.extension.sizes(4) if scene.extension else {}
    model = Variables({node: list(map(str, range(size))) for node, size in sizes.items()})

    owners = {node: group[0] for group in scene.shared for node in group}

    def listed(dag: Dag, nodes: Nodes) -> int:
        tables = {owners.get(node, node) for node in nodes}
        entries = ((node, s) for node in tables for s in model.settings((*dag.parents[node], node)))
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


_OWN = Adapter(draw_own, ["dag"], settled_by=[NODE], extras=[_NEW_ARROW])
FAMILY = Family(draw, pose, recompute, revision=2, walk=walk, own=_OWN)
