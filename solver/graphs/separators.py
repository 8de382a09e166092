"""The sets of nodes that separate two others.

A separator is *minimal* if no proper subset of it separates, and *smallest* if no separator has
fewer nodes. Having no separator, (), is not the same as having the empty one, ((),).
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations

from pgmquiz.solver.errors import TooLarge
from pgmquiz.solver.graphs.directed import Dag, Nodes, reachable
from pgmquiz.solver.graphs.separation import Graph, check_sets, is_separated
from pgmquiz.solver.graphs.undirected import UndirectedGraph, moral_graph

MAX_CANDIDATES = 16
MAX_SEPARATORS = 10_000
_MAX_VISITS = 30_000_000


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
    """Grow the left side through one node of its cut at a time, and cut just beyond it."""
    neighbours = graph.neighbours

    def border(side: set[str]) -> set[str]:
        return {other for node in side for other in neighbours[node]} - side

    found: set[frozenset[str]] = set()
    pending = [left]
    visits = 0
    while pending:
        side = pending.pop()
        wall = border(side)
        if not wall.isdisjoint(right):
            continue
        cut = frozenset(border(reachable(neighbours, right, avoiding=wall)))
        visits += len(neighbours)
        if len(found) > MAX_SEPARATORS or visits > _MAX_VISITS:
            raise TooLarge("there are too many minimal separators to list")
        if cut not in found:
            found.add(cut)
            behind = reachable(neighbours, left, avoiding=cut)
            pending += [behind | {node} for node in cut]
    return found
