"""The product that a graph stands for, and its factor graph."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pgmquiz.solver.graphs.cliques import maximal_cliques
from pgmquiz.solver.graphs.directed import Dag, Nodes, reachable
from pgmquiz.solver.graphs.separation import Graph
from pgmquiz.solver.graphs.undirected import UndirectedGraph


@dataclass(frozen=True)
class Factorization:
    """One conditional for each node, which ends its scope; or one potential for each clique."""

    nodes: Nodes
    directed: bool
    scopes: tuple[Nodes, ...]

    def __str__(self) -> str:
        if not self.directed:
            return " ".join(["(1/Z)", *(f"psi({', '.join(scope)})" for scope in self.scopes)])
        return " ".join(
            f"P({node} | {', '.join(parents)})" if parents else f"P({node})"
            for *parents, node in self.scopes
        )


@dataclass(frozen=True)
class FactorGraph:
    """Nodes on one side and factors on the other. A factor is joined to the nodes of its scope."""

    nodes: Nodes
    scopes: tuple[Nodes, ...]

    @property
    def edges(self) -> int:
        return sum(map(len, self.scopes))

    @cached_property
    def components(self) -> int:
        links = (pair for scope in self.scopes for pair in pairwise(scope))
        neighbours = UndirectedGraph(links, self.nodes).neighbours
        seen: set[str] = set()
        count = self.scopes.count(())
        for node in self.nodes:
            if node not in seen:
                seen |= reachable(neighbours, [node])
                count += 1
        return count

    @property
    def has_loop(self) -> bool:
        return self.edges > len(self.nodes) + len(self.scopes) - self.components

    @property
    def is_tree(self) -> bool:
        return self.components == 1 and not self.has_loop


def factorization(graph: Graph) -> Factorization:
    if isinstance(graph, Dag):
        return Factorization(graph.nodes, True, tuple((*graph.parents[n], n) for n in graph.order))
    return Factorization(graph.nodes, False, maximal_cliques(graph))


def factor_graph(nodes: Iterable[str], scopes: Iterable[Nodes]) -> FactorGraph:
    return FactorGraph(tuple(nodes), tuple(scopes))
