"""Cycles, and the orders in which every parent comes before its children."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pgmquiz.solver.errors import CycleError, QueryError
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, parents_first, parents_from_edges


@dataclass(frozen=True)
class OrderCheck:
    order: Nodes
    backward: tuple[Edge, ...]  # the arrows whose child comes first

    @property
    def value(self) -> bool:
        return not self.backward


def find_cycle(edges: Iterable[Edge]) -> Nodes | None:
    """The nodes of a directed cycle, in the order of its arrows, or None if there is none."""
    try:
        parents_first(parents_from_edges(edges))
    except CycleError as error:
        return error.cycle
    return None


def check_order(dag: Dag, order: Sequence[str]) -> OrderCheck:
    if sorted(order) != sorted(dag.nodes):
        raise QueryError("an order must name every node once")
    position = {node: index for index, node in enumerate(order)}
    return OrderCheck(tuple(order), tuple(e for e in dag.edges if position[e[0]] > position[e[1]]))


def topological_orders(dag: Dag) -> Iterator[Nodes]:
    """Every parents-first order, one at a time. There may be as many as n! of them."""
    pending: list[Nodes] = [()]
    while pending:
        start = pending.pop()
        if len(start) == len(dag.nodes):
            yield start
        placed = set(start)
        ready = [n for n in dag.nodes if n not in placed and placed.issuperset(dag.parents[n])]
        pending += [(*start, node) for node in reversed(ready)]
