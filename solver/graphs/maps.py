"""Whether a graph's separations match another graph's, or a distribution's independences.

A graph is an *I-map* if everything that it separates is independent, a *D-map* if it separates
everything that is independent, and a *perfect map* if it is both. Statements about single nodes,
under every conditioning set, determine all the others.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from pgmquiz.solver.errors import CycleError, QueryError, TooLarge
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes
from pgmquiz.solver.graphs.separation import Graph, is_separated
from pgmquiz.solver.graphs.separators import subsets
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.inference.dependence import is_independent
from pgmquiz.solver.models import Model

MAX_NODES = 10
MAX_SEARCHED_NODES = 5


class Statement(NamedTuple):
    left: Nodes
    right: Nodes
    given: Nodes


@dataclass(frozen=True)
class MapComparison:
    false_claims: tuple[Statement, ...]  # separated in the graph, but dependent
    missed: tuple[Statement, ...]  # independent, but not separated in the graph

    @property
    def is_i_map(self) -> bool:
        return not self.false_claims

    @property
    def is_d_map(self) -> bool:
        return not self.missed

    @property
    def is_perfect(self) -> bool:
        return self.is_i_map and self.is_d_map


def independences(source: Graph | Model) -> tuple[Statement, ...]:
    """The statements that hold: by separation in a graph, or in the numbers of a model."""
    holds = _test(source)
    return tuple(statement for statement in all_statements(_nodes(source)) if holds(*statement))


def compare(graph: Graph, target: Graph | Model) -> MapComparison:
    nodes = _nodes(target)
    if set(graph.nodes) != set(nodes):
        raise QueryError("a graph can be a map only of something with the same nodes")
    true = set(independences(target))
    claims = [(s, is_separated(graph, *s)) for s in all_statements(nodes)]
    return MapComparison(
        false_claims=tuple(s for s, claimed in claims if claimed and s not in true),
        missed=tuple(s for s, claimed in claims if not claimed and s in true),
    )


def perfect_maps(target: Graph | Model, directed: bool) -> tuple[Graph, ...]:
    """Every directed, or every undirected, graph that is a perfect map of the target."""
    nodes, true = _nodes(target), set(independences(target))
    statements, apart = list(all_statements(nodes)), {(*s.left, *s.right) for s in true}
    # A graph joins just those pairs that nothing separates.
    links = [pair for pair in _pairs(nodes) if pair not in apart]
    either_way = [(pair, pair[::-1]) for pair in links]
    return tuple(
        graph
        for graph in (_acyclic(nodes, either_way) if directed else [UndirectedGraph(links, nodes)])
        if all(is_separated(graph, *s) == (s in true) for s in statements)
    )


def all_dags(nodes: Sequence[str]) -> Iterator[Dag]:
    return _acyclic(nodes, [(None, pair, pair[::-1]) for pair in _pairs(nodes)])


def all_undirected_graphs(nodes: Sequence[str]) -> Iterator[UndirectedGraph]:
    for edges in product(*[(None, pair) for pair in _pairs(nodes)]):
        yield UndirectedGraph(filter(None, edges), nodes)


def _acyclic(nodes: Sequence[str], choices: Sequence[Sequence[Edge | None]]) -> Iterator[Dag]:
    for edges in product(*choices):
        try:
            yield Dag.from_edges(filter(None, edges), nodes)
        except CycleError:
            continue


def _pairs(nodes: Sequence[str]) -> list[tuple[str, str]]:
    if len(nodes) > MAX_SEARCHED_NODES:
        raise TooLarge(f"all graphs are listed only for up to {MAX_SEARCHED_NODES} nodes")
    return list(combinations(nodes, 2))


def all_statements(nodes: Nodes) -> Iterator[Statement]:
    if len(nodes) > MAX_NODES:
        raise TooLarge(f"all independences are listed only for up to {MAX_NODES} nodes")
    for pair in combinations(nodes, 2):
        for given in subsets([node for node in nodes if node not in pair]):
            yield Statement(pair[:1], pair[1:], given)


def _nodes(source: Graph | Model) -> Nodes:
    return tuple(source.states) if isinstance(source, Model) else source.nodes


def _test(source: Graph | Model) -> Callable[[Nodes, Nodes, Nodes], bool]:
    if isinstance(source, Model):
        return partial(is_independent, source)
    return partial(is_separated, source)
