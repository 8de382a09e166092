"""The sets of nodes that separate two others.

A separator is *minimal* if no proper subset of it separates, and *smallest* if no separator has
fewer nodes. Having no separator, (), is not the same as having the empty one, ((),).
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations

from pgmquiz.solver.errors import TooLarge
from pgmquiz.solver.graphs.directed import Adjacency, Dag, Nodes
from pgmquiz.solver.graphs.separation import Graph, check_sets, is_separated
from pgmquiz.solver.graphs.undirected import UndirectedGraph, moral_graph

MAX_CANDIDATES = 16
MAX_SEPARATORS = 10_000
_MAX_VISITS = 10_000_000


@dataclass(frozen=True)
class Separators:
    left: Nodes
    right: Nodes
    directed: bool
    minimal: tuple[Nodes, ...]  # the smaller ones first

    @property
    def smallest(self) -> tuple[Nodes, ...]:
        return tuple(nodes for nodes in self.minimal if len(nodes) == len(self.minimal[0]))


def minimal_separators(graph: Graph, left: Collection[str], right: Collection[str]) -> Separators:
    """List them all, in time polynomial in how many there are.

    The minimal d-separators are the minimal separators in the moral graph of the two sides'
    ancestors.
    """
    check_sets(graph, left, right, ())
    plain = moral_graph(graph.ancestral([*left, *right])) if isinstance(graph, Dag) else graph
    found = sorted(plain.sorted_sets(_cuts(plain, set(left), set(right))), key=len)
    return Separators(tuple(left), tuple(right), isinstance(graph, Dag), tuple(found))


def all_separators(
    graph: Graph, left: Collection[str], right: Collection[str]
) -> tuple[Nodes, ...]:
    """Every separating set of a small graph, minimal or not."""
    others = [node for node in graph.nodes if node not in left and node not in right]
    if len(others) > MAX_CANDIDATES:
        raise TooLarge(f"all separators are listed only for up to {MAX_CANDIDATES} other nodes")
    return tuple(given for given in subsets(others) if is_separated(graph, left, right, given))


def subsets(nodes: Collection[str]) -> Iterator[Nodes]:
    for size in range(len(nodes) + 1):
        yield from combinations(nodes, size)


def _cuts(graph: UndirectedGraph, left: set[str], right: set[str]) -> set[frozenset[str]]:
    """Push a cut towards the right through one of its nodes at a time (Berry, Bordat and Cogis)."""
    neighbours, compass = graph.neighbours, _Compass(graph.neighbours, left, right)
    found: set[frozenset[str]] = set()
    walls = [{other for node in left for other in neighbours[node]} - left]
    while walls:
        if not (wall := walls.pop()).isdisjoint(right):
            continue
        cut = compass.facing_right(wall)
        if len(found) > MAX_SEPARATORS or compass.visits > _MAX_VISITS:
            raise TooLarge("there are too many minimal separators to list")
        if cut not in found:
            found.add(cut)
            walls += [{*cut, *neighbours[node]} for node in cut]
    return found


class _Compass:
    """Tells the two sides of a wall apart, without walking all the way to either.

    A node that is as near to one side as any node of the wall has a clear way there.
    """

    def __init__(self, neighbours: Adjacency, left: set[str], right: set[str]) -> None:
        self.neighbours, self.visits = neighbours, 0
        self.to_left, self.to_right = _distances(neighbours, left), _distances(neighbours, right)

    def facing_right(self, wall: set[str]) -> frozenset[str]:
        """The nodes of a separating wall from which a path leads right, clear of the others."""
        wall = wall & self.to_right.keys()
        nearest = [min([own[n] for n in wall], default=0) for own in (self.to_left, self.to_right)]
        is_right: dict[str, bool] = {}
        for node in wall:
            for start in self.neighbours[node]:
                if start not in wall and start not in is_right:
                    self._explore(start, wall, is_right, *nearest)
        self.visits += len(wall) + len(is_right)
        return frozenset(node for node in wall if any(map(is_right.get, self.neighbours[node])))

    def _explore(
        self, start: str, wall: set[str], is_right: dict[str, bool], left: int, right: int
    ) -> None:
        """Search until the side is plain, and record it for each node that was met."""
        met, seen, side = [start], {start}, False
        for node in met:
            side = is_right.get(node, self.to_right[node] <= right)
            if side or node in is_right or self.to_left[node] <= left:
                break
            met += (new := [n for n in self.neighbours[node] if n not in seen and n not in wall])
            seen.update(new)
        is_right |= dict.fromkeys(met, side)


def _distances(neighbours: Adjacency, starts: set[str]) -> dict[str, int]:
    distances, frontier = dict.fromkeys(starts, 0), list(starts)
    for node in frontier:
        for other in neighbours[node]:
            if other not in distances:
                distances[other] = distances[node] + 1
                frontier.append(other)
    return distances
