"""The I-map with the fewest links, for the independences of another graph.

Each pair of nodes is put to one test, and is linked unless it passes. That gives an I-map, and no
link of it can be spared, because a graph's separations have the intersection property (Pearl,
*Probabilistic Reasoning in Intelligent Systems*, chapter 3).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from pgmquiz.solver.errors import QueryError
from pgmquiz.solver.graphs.directed import Dag, in_order
from pgmquiz.solver.graphs.maps import Statement
from pgmquiz.solver.graphs.separation import Graph, is_separated
from pgmquiz.solver.graphs.undirected import UndirectedGraph


@dataclass(frozen=True)
class MinimalMap:
    tests: tuple[tuple[Statement, bool], ...]  # one for each pair, and whether it holds
    value: Graph


def minimal_undirected_map(target: Graph) -> MinimalMap:
    """Join two nodes unless they are independent given all the others."""
    nodes = target.nodes
    tests = tuple(_test(target, one, other, nodes) for one, other in combinations(nodes, 2))
    return MinimalMap(tests, UndirectedGraph(_links(tests), nodes))


def minimal_directed_map(target: Graph, order: Sequence[str]) -> MinimalMap:
    """An earlier node is a parent unless the two are independent given the other earlier ones."""
    if sorted(order) != sorted(target.nodes):
        raise QueryError("the order must name every node once")
    tests = tuple(
        _test(target, earlier, node, order[:place])
        for place, node in enumerate(order)
        for earlier in order[:place]
    )
    return MinimalMap(tests, Dag.from_edges(_links(tests), target.nodes))


def _test(target: Graph, one: str, other: str, among: Sequence[str]) -> tuple[Statement, bool]:
    statement = Statement((one,), (other,), in_order({*among} - {one, other}, target.nodes))
    return statement, is_separated(target, *statement)


def _links(tests: Sequence[tuple[Statement, bool]]) -> list[tuple[str, str]]:
    return [(own.left[0], own.right[0]) for own, holds in tests if not holds]
