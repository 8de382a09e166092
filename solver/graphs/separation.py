"""Separation of sets of nodes: the verdict in linear time, and the paths that prove it.

A path ignores direction and repeats no node. In a directed graph it is blocked at a chain or fork
node that is observed, and at a collider when neither the collider nor any of its descendants is.
In an undirected graph it is blocked at any observed node. Two sets are separated when every path
between them is blocked.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pgmquiz.solver.errors import QueryError, TooLarge, check_nodes
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, in_order, reachable
from pgmquiz.solver.graphs.undirected import UndirectedGraph, moral_graph

Graph = Dag | UndirectedGraph
Shape = Literal["chain", "fork", "collider", "link"]

MAX_PATHS = 1_000
_MAX_SEARCH_STEPS = 500_000


@dataclass(frozen=True)
class Junction:
    """An inner node of a path. In an undirected graph its shape is "link"."""

    node: str
    shape: Shape
    observed: bool
    observed_descendants: Nodes = ()  # filled in for colliders only

    @property
    def blocks(self) -> bool:
        if self.shape == "collider":
            return not (self.observed or self.observed_descendants)
        return self.observed


@dataclass(frozen=True)
class Path:
    nodes: Nodes
    forward: tuple[bool, ...] | None  # whether each arrow points along the path, if directed
    junctions: tuple[Junction, ...]

    @property
    def blockers(self) -> tuple[Junction, ...]:
        return tuple(junction for junction in self.junctions if junction.blocks)

    @property
    def is_open(self) -> bool:
        return not any(junction.blocks for junction in self.junctions)


@dataclass(frozen=True)
class Separation:
    """A verdict with every path behind it.

    Paths through a second member of `left` or `right` are left out: when one of them is open,
    so is a shorter one that is listed.
    """

    left: Nodes
    right: Nodes
    given: Nodes
    directed: bool
    paths: tuple[Path, ...]

    @property
    def open_paths(self) -> tuple[Path, ...]:
        return tuple(path for path in self.paths if path.is_open)

    @property
    def value(self) -> bool:
        return not self.open_paths


@dataclass(frozen=True)
class MoralSeparation:
    """The same verdict, read off the moral graph of the named nodes and their ancestors."""

    left: Nodes
    right: Nodes
    given: Nodes
    dropped: Nodes  # neither named nor an ancestor of a named node
    marriages: tuple[Edge, ...]
    reached: Nodes  # from `left`, once the observed nodes are deleted
    value: bool


def is_separated(
    graph: Graph, left: Collection[str], right: Collection[str], given: Collection[str] = ()
) -> bool:
    """Whether `given` separates `left` from `right`, in time linear in the graph."""
    goals, observed = {*right}, {*given}
    check_sets(graph, left, right, given)
    if isinstance(graph, Dag):
        return not _ball_arrives(graph, left, goals, observed)
    return reachable(graph.neighbours, left, avoiding=observed).isdisjoint(goals)


def _ball_arrives(dag: Dag, starts: Collection[str], goals: set[str], given: set[str]) -> bool:
    """Shachter's Bayes ball, which bounces back to the parents at an observed node."""
    parents, children = dag.parents, dag.children
    rising = [*starts]
    risen = {*given}  # a rising ball stops at an observed node
    fallen = set()
    for top in rising:
        if top in risen:
            continue
        risen.add(top)
        rising += parents[top]
        falling = [top]
        for node in falling:
            if node not in fallen:
                if node in goals:
                    return True
                fallen.add(node)
                if node in given:
                    rising += parents[node]
                else:
                    falling += children[node]
    return False


def separation(
    graph: Graph, left: Collection[str], right: Collection[str], given: Collection[str] = ()
) -> Separation:
    """List the paths from `left` to `right`, shortest first, with what happens at each node."""
    check_sets(graph, left, right, given)
    routes = sorted(_routes(graph, left, right), key=len)
    paths = tuple(_path(graph, route, given) for route in routes)
    return Separation(tuple(left), tuple(right), tuple(given), isinstance(graph, Dag), paths)


def moral_separation(
    dag: Dag, left: Collection[str], right: Collection[str], given: Collection[str] = ()
) -> MoralSeparation:
    check_sets(dag, left, right, given)
    kept = dag.ancestral([*left, *right, *given])
    moral = moral_graph(kept)
    reached = reachable(moral.neighbours, left, avoiding=given)
    return MoralSeparation(
        left=tuple(left),
        right=tuple(right),
        given=tuple(given),
        dropped=tuple(node for node in dag.nodes if node not in kept.parents),
        marriages=marriages(kept, moral),
        reached=in_order(reached, dag.nodes),
        value=reached.isdisjoint(right),
    )


def marriages(dag: Dag, moral: UndirectedGraph) -> tuple[Edge, ...]:
    """The edges of the moral graph that were not arrows."""
    return tuple((one, other) for one, other in moral.edges if other not in dag.neighbours[one])


def check_sets(
    graph: Graph, left: Collection[str], right: Collection[str], given: Collection[str]
) -> None:
    named = {*left, *right, *given}
    if not named <= graph.members:
        check_nodes([*left, *right, *given], graph.neighbours)
    if not left or not right:
        raise QueryError("each side of an independence needs at least one node")
    if len(named) < len(left) + len(right) + len(given):
        listed = [*left, *right, *given]
        twice = next(node for node in listed if listed.count(node) > 1)
        raise QueryError(
            f"{twice} is named twice; the two sides and the given nodes must not overlap"
        )


def _routes(graph: Graph, left: Collection[str], right: Collection[str]) -> Iterator[Nodes]:
    steps = found = 0
    for start in left:
        trail = {start: iter(graph.neighbours[start])}
        while trail:
            node = next(trail[next(reversed(trail))], None)
            if node is None:
                trail.popitem()
            elif node in right:
                found += 1
                yield (*trail, node)
            elif node not in trail and node not in left:
                trail[node] = iter(graph.neighbours[node])
            steps += 1
            if found > MAX_PATHS or steps > _MAX_SEARCH_STEPS:
                raise TooLarge("there are too many paths to list; ask for the verdict alone")


def _path(graph: Graph, route: Nodes, given: Collection[str]) -> Path:
    if not isinstance(graph, Dag):
        return Path(route, None, tuple(Junction(n, "link", n in given) for n in route[1:-1]))
    forward = tuple(one in graph.parents[other] for one, other in pairwise(route))
    junctions = []
    for node, (enters, leaves) in zip(route[1:-1], pairwise(forward), strict=True):
        if enters and not leaves:
            seen_below = in_order(given, graph.descendants(node)) if given else ()
            junctions.append(Junction(node, "collider", node in given, seen_below))
        else:
            junctions.append(Junction(node, "chain" if enters == leaves else "fork", node in given))
    return Path(route, forward, tuple(junctions))
