"""The cheapest elimination orders, where a step costs the entries of the product that it forms.

What a step costs depends on which nodes have gone, but not on the order in which they went. So it
is enough to find the cheapest way to remove each set of nodes, the smaller sets first.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import NamedTuple

from pgmquiz.solver.errors import TooLarge
from pgmquiz.solver.factor import Scope
from pgmquiz.solver.graphs.directed import Nodes, in_order, reachable
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.inference.ordering import Sizes

MAX_SEARCHED = 8


class Way(NamedTuple):
    """Removing a set with `last` at the end, and the `rest` as cheaply as they can go."""

    last: str
    rest: Nodes
    before: int
    step: int

    @property
    def cost(self) -> int:
        return self.before + self.step


@dataclass(frozen=True)
class OrderSearch:
    nodes: Nodes  # those to be eliminated
    ways: Mapping[Nodes, tuple[Way, ...]]  # for each set of them but the empty one
    least: Mapping[Nodes, int]

    @property
    def value(self) -> int:
        return self.least[self.nodes]

    @property
    def orders(self) -> list[Nodes]:
        """Every cheapest order."""
        return sorted(self._cheapest(self.nodes), key=lambda own: [*map(self.nodes.index, own)])

    @property
    def greedy_orders(self) -> list[Nodes]:
        """Every order that always takes a cheapest next step. None of them need be the best."""
        return list(self._greedy(()))

    def _cheapest(self, gone: Nodes) -> Iterator[Nodes]:
        if not gone:
            yield ()
        for way in self.ways.get(gone, ()):
            if way.cost == self.least[gone]:
                yield from ((*start, way.last) for start in self._cheapest(way.rest))

    def _greedy(self, start: Nodes) -> Iterator[Nodes]:
        steps = {
            node: way.step
            for node in self.nodes
            if node not in start
            for way in self.ways[in_order((*start, node), self.nodes)]
            if way.last == node
        }
        if not steps:
            yield start
        for node, cost in steps.items():
            if cost == min(steps.values()):
                yield from self._greedy((*start, node))


def search_orders(scopes: Iterable[Scope], sizes: Sizes, keep: Collection[str] = ()) -> OrderSearch:
    """Search the orders of all the nodes in `scopes` but those to `keep`."""
    scopes = list(scopes)
    graph = UndirectedGraph.from_cliques(scopes, in_order(set().union(*scopes), sizes))
    nodes = tuple(node for node in graph.nodes if node not in keep)
    if len(nodes) > MAX_SEARCHED:
        raise TooLarge(f"all orders are searched only for up to {MAX_SEARCHED} nodes")
    ways: dict[Nodes, tuple[Way, ...]] = {}
    least: dict[Nodes, int] = {(): 0}
    for count in range(1, len(nodes) + 1):
        for gone in combinations(nodes, count):
            costs = _step_costs(graph, sizes, gone)
            # Combinations leave out the last node first.
            rests = zip(gone, reversed([*combinations(gone, count - 1)]), strict=True)
            ways[gone] = tuple([Way(last, rest, least[rest], costs[last]) for last, rest in rests])
            least[gone] = min([way.cost for way in ways[gone]])
    return OrderSearch(nodes, ways, least)


def _step_costs(graph: UndirectedGraph, sizes: Sizes, gone: Nodes) -> dict[str, int]:
    """Of each node, going last. Its product has all that it is joined to, even through the rest."""
    costs: dict[str, int] = {}
    left = graph.members.difference(gone)
    for node in gone:
        if node not in costs:
            merged = reachable(graph.neighbours, [node], avoiding=left)
            others = {other for own in merged for other in graph.neighbours[own]} & left
            width = prod([sizes[other] for other in others])
            costs |= {own: sizes[own] * width for own in merged}
    return costs
