"""Separation of sets of nodes: the verdict in linear time, and the paths that prove it.

A path ignores direction and repeats no node. In a directed graph it is blocked at a chain or fork
node that is observed, and at a collider when neither the collider nor any of its descendants is.
In an undirected graph it is blocked at any observed node. Two sets are separated when every path
between them is blocked.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import Literal

from pgmquiz.solver.errors import QueryError, TooLarge, check_nodes
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, in_order, reachable
from pgmquiz.solver.graphs.undirected import UndirectedGraph, moral_graph

Graph = Dag | UndirectedGraph
Shape = Literal["chain", "fork", "collider", "link"]

MAX_PATHS = 1_000
_MAX_SEARCH_STEPS = 250_000
_BY_ARROWS_IN: tuple[Shape, ...] = ("fork", "chain", "collider")
_BLOCKS, _IS_OPEN = attrgetter("blocks"), attrgetter("is_open")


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


# Paths meet the same few junctions again and again.
_junction: Callable[..., Junction] = lru_cache(maxsize=1024)(Junction)


@dataclass(frozen=True)
class Path:
    nodes: Nodes
    forward: tuple[bool, ...] | None  # whether each arrow points along the path, if directed
    junctions: tuple[Junction, ...]

    @property
    def blockers(self) -> tuple[Junction, ...]:
        return tuple([junction for junction in self.junctions if junction.blocks])

    @property
    def is_open(self) -> bool:
        return not any(map(_BLOCKS, self.junctions))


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
        return not any(map(_IS_OPEN, self.paths))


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
    check_sets(graph, left, right, given)
    if isinstance(graph, Dag):
        return not _ball_arrives(graph, left, {*right}, {*given})
    return reachable(graph.neighbours, left, avoiding={*given}).isdisjoint(right)


def _ball_arrives(dag: Dag, starts: Collection[str], goals: set[str], given: set[str]) -> bool:
    """Shachter's Bayes ball. It looks one step ahead for a goal, which ends the search sooner."""
    parents, children, neighbours = dag.parents, dag.children, dag.neighbours
    rising = [*starts]
    risen = {*given}  # a rising ball stops at an observed node
    fallen = set()
    while rising:
        falling: list[str] = []
        for node in rising:
            if node not in risen:
                if not goals.isdisjoint(neighbours[node]):
                    return True
                risen.add(node)
                rising += parents[node]
                falling += children[node]
        rising = []
        for node in falling:
            if node not in fallen:
                fallen.add(node)
                # A falling ball bounces back to the parents at an observed node.
                onward, queue = (parents, rising) if node in given else (children, falling)
                if not goals.isdisjoint(onward[node]):
                    return True
                queue += onward[node]
    return False


def separation(
    graph: Graph, left: Collection[str], right: Collection[str], given: Collection[str] = ()
) -> Separation:
    """List the paths from `left` to `right`, shortest first, with what happens at each node."""
    check_sets(graph, left, right, given)
    left, right, given = tuple(left), tuple(right), tuple(given)
    observed = frozenset(given)
    paths = tuple([_path(graph, route, observed) for route in routes(graph, left, right)])
    return Separation(left, right, given, isinstance(graph, Dag), paths)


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
    return tuple(
        (a, b) for a, b in moral.edges if a not in dag.parents[b] and b not in dag.parents[a]
    )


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


@lru_cache(maxsize=32)
def routes(graph: Graph, left: Nodes, right: Nodes) -> tuple[Nodes, ...]:
    """The nodes of each path that `separation` lists, which are the same under any evidence."""
    neighbours, found = graph.neighbours, list[Nodes]()
    trail: dict[str, None] = {}
    untried = [iter(left)]
    for _ in range(_MAX_SEARCH_STEPS):
        for node in untried[-1]:
            if node in right:
                found.append((*trail, node))
            elif not trail or (node not in trail and node not in left):
                trail[node] = None
                untried.append(iter(neighbours[node]))
                break
        else:
            if not trail:
                return tuple(sorted(found, key=len))
            untried.pop()
            trail.popitem()
        if len(found) > MAX_PATHS:
            break
    raise TooLarge("there are too many paths to list; ask for the verdict alone")


@lru_cache(maxsize=64)
def _path(graph: Graph, route: Nodes, given: frozenset[str]) -> Path:
    if not isinstance(graph, Dag):
        return Path(route, None, tuple([_junction(n, "link", n in given) for n in route[1:-1]]))
    forward = [one in graph.parents[other] for one, other in pairwise(route)]
    junctions = []
    for place, node in enumerate(route[1:-1]):
        shape = _BY_ARROWS_IN[forward[place] + (not forward[place + 1])]
        below = in_order(given, graph.descendants(node)) if given and shape == "collider" else ()
        junctions.append(_junction(node, shape, node in given, below))
    return Path(route, tuple(forward), tuple(junctions))
