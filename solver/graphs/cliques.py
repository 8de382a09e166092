"""Cliques: sets of nodes in which every two are joined."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from itertools import combinations, islice

from pgmquiz.solver.errors import TooLarge
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.graphs.undirected import UndirectedGraph

MAX_CLIQUES = 100_000
# Courses differ on whether a single node is a clique.
SINGLES_COUNT = ContextVar("single_node_cliques", default=False)


def maximal_cliques(graph: UndirectedGraph) -> tuple[Nodes, ...]:
    """The cliques that no node can be added to. A node with no edge is one by itself."""
    return _listed(graph, _bron_kerbosch(graph))


def cliques(graph: UndirectedGraph, smallest: int = 2) -> tuple[Nodes, ...]:
    """Every clique of at least `smallest` nodes, the smaller ones first."""
    subsets = (
        subset
        for clique in maximal_cliques(graph)
        for size in range(max(smallest, 1), len(clique) + 1)
        for subset in combinations(clique, size)
    )
    return tuple(sorted(_listed(graph, subsets), key=len))


def _listed(graph: UndirectedGraph, found: Iterable[Iterable[str]]) -> tuple[Nodes, ...]:
    first = list(islice(found, MAX_CLIQUES + 1))
    if len(first) > MAX_CLIQUES:
        raise TooLarge(f"there are too many cliques to list; the limit is {MAX_CLIQUES:,}")
    return graph.sorted_sets(first)


def _bron_kerbosch(graph: UndirectedGraph) -> Iterator[Nodes]:
    joined = {node: set(others) for node, others in graph.neighbours.items()}
    pending: list[tuple[Nodes, set[str], set[str]]] = [((), set(joined), set())]
    while pending:
        clique, candidates, tried = pending.pop()
        if not candidates:
            if clique and not tried:
                yield clique
            continue
        # A maximal clique must hold the pivot, or a node that the pivot is not joined to.
        pivot = max(candidates | tried, key=lambda node: len(candidates & joined[node]))
        for node in candidates - joined[pivot]:
            pending.append(((*clique, node), candidates & joined[node], tried & joined[node]))
            candidates.remove(node)
            tried.add(node)
