"""The graphs that are judged as maps of a distribution: drawn near its own, or read from a file."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from pgmquiz.bank.family import require
from pgmquiz.bank.graphs import is_connected
from pgmquiz.bank.own.keys import Key, items, symbol_of
from pgmquiz.bank.own.material import Material
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.errors import QueryError
from pgmquiz.solver.files.edges import read_edges
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, in_order
from pgmquiz.solver.graphs.maps import Statement, independences
from pgmquiz.solver.graphs.separation import Graph, is_separated
from pgmquiz.solver.graphs.undirected import UndirectedGraph

Shape = tuple[bool, frozenset[Edge]]  # whether a graph is directed, and its links

# By whether the graph is an I-map, and whether it is a D-map.
VERDICTS = {
    (True, True): "both",
    (True, False): "i",
    (False, True): "d",
    (False, False): "neither",
}
_POOL = 12


def shape_of(graph: Graph) -> Shape:
    return isinstance(graph, Dag), frozenset(graph.edges)


def graph_of(nodes: Nodes, shape: Shape) -> Graph:
    directed, edges = shape
    return Dag.from_edges(sorted(edges), nodes) if directed else UndirectedGraph(edges, nodes)


@cache
def claims_of(nodes: Nodes, shape: Shape) -> frozenset[Statement]:
    return frozenset(independences(graph_of(nodes, shape)))


def build(nodes: Nodes, edges: Iterable[Edge], order: Sequence[str] = ()) -> Graph:
    """The edges as arrows that follow `order`, or as they are if there is none."""
    if not order:
        return UndirectedGraph(edges, nodes)
    arrows = ((a, b) if order.index(a) < order.index(b) else (b, a) for a, b in edges)
    return Dag.from_edges(arrows, nodes)


def draw_candidates(
    rng: Rng, source: Graph, pairs: list[Edge], barred: set[Shape]
) -> tuple[Graph, ...]:
    """Two graphs that make different claims, picked by verdict so that none is rare."""
    true = claims_of(source.nodes, shape_of(source))
    pool: dict[frozenset[Statement], Graph] = {}
    for graph in (_draw_near(rng, source, pairs) for _ in range(_POOL)):
        if len(graph.edges) >= len(graph.nodes) - 2 and shape_of(graph) not in barred:
            pool.setdefault(claims_of(graph.nodes, shape_of(graph)), graph)
    require(len(pool) > 2, "there must be a choice of graphs to judge; list some as candidates")
    picked = []
    for _ in range(2):
        by_verdict = {VERDICTS[claims <= true, claims >= true]: claims for claims in pool}
        picked.append(pool.pop(rng.pick(list(by_verdict.values()))))
    return tuple(rng.shuffled(picked))


def _draw_near(rng: Rng, source: Graph, pairs: list[Edge]) -> Graph:
    """A graph of either kind, which may lack one link of the source and may have one more."""
    joined = [pair for pair in pairs if pair[0] in source.neighbours[pair[1]]]
    apart = [pair for pair in pairs if pair not in joined]
    edges = rng.sample(joined, len(joined) - rng.chance(0.35))
    edges += rng.sample(apart, min(len(apart), rng.chance(0.3)))
    directed = rng.chance(0.6 if isinstance(source, Dag) else 0.85)
    return build(source.nodes, edges, rng.shuffled(source.nodes) if directed else ())


def restricted(graph: Graph, nodes: Nodes) -> Graph:
    """On just these nodes, whether or not it had them all."""
    edges = frozenset(edge for edge in graph.edges if {*edge} <= {*nodes})
    return graph_of(nodes, (isinstance(graph, Dag), edges))


def draw_part(rng: Rng, graph: Graph, size: int, named: Iterable[str]) -> Graph:
    """A piece with the named nodes. The best is connected, and claims only what the whole does."""
    wanted = {*named}
    choices = [own for own in combinations(graph.nodes, size) if wanted <= {*own}]
    parts = [restricted(graph, nodes) for nodes in rng.shuffled(choices)]
    joined = list(filter(is_connected, parts))
    for part in joined:
        claims = claims_of(part.nodes, shape_of(part))
        if claims and all(is_separated(graph, *claim) for claim in claims):
            return part
    return joined[0] if joined else max(parts, key=lambda own: len(own.edges))


def _graphs(value: object, material: Material) -> list[tuple[Graph, ...]]:
    """Like ["A->B->C", "A--B, C"]."""
    if not (written := items(value, ";")):
        raise QueryError('list at least one graph, like ["A->B->C", "A--B, C"]')
    return [tuple(_with_symbols(read_edges(text).graph, material) for text in written)]


def _with_symbols(graph: Graph, material: Material) -> Graph:
    symbols = {name: symbol_of(name, material) for name in graph.nodes}
    edges = frozenset((symbols[one], symbols[other]) for one, other in graph.edges)
    nodes = in_order(symbols.values(), material.outline.states)
    return graph_of(nodes, (isinstance(graph, Dag), edges))


CANDIDATES = Key("candidates", _graphs)
