"""Random graphs that are small enough to read, and what families ask of any graph."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

from pgmquiz.bank.family import Rejected
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, numbered, reachable
from pgmquiz.solver.graphs.separation import Graph

# No I, which reads as 1, and no P, which reads as a probability.
_LETTERS = "ABCDEFGHJKLM"
_GRAPH_TRIES = 80


def node_names(rng: Rng, count: int) -> Nodes:
    return tuple(_LETTERS[:count]) if rng.chance(0.5) else numbered(count)


def random_dag(rng: Rng, nodes: Nodes, edges: int, max_parents: int = 2) -> Dag:
    """A spanning tree plus spare edges, as far as `max_parents` allows. Arrows point forwards."""
    parents: dict[str, set[str]] = {node: set() for node in nodes}
    component = {node: node for node in nodes}
    spare = edges - (len(nodes) - 1)
    for tail, head in rng.shuffled(list(combinations(nodes, 2))):
        joins = component[tail] != component[head]
        if len(parents[head]) < max_parents and (joins or spare > 0):
            parents[head].add(tail)
            spare -= not joins
            old, new = component[tail], component[head]
            component = {node: new if own == old else own for node, own in component.items()}
    return Dag({node: [other for other in nodes if other in own] for node, own in parents.items()})


def candidate_graphs(rng: Rng, nodes: Nodes, edges: int, max_parents: int = 2) -> Iterator[Dag]:
    """Connected graphs to try in turn. The draw is rejected if they run out."""
    for _ in range(_GRAPH_TRIES):
        dag = random_dag(rng, nodes, edges, max_parents)
        if len(dag.edges) == edges and is_connected(dag):
            yield dag
    raise Rejected("some graph must allow the question")


def is_connected(graph: Graph) -> bool:
    return len(reachable(graph.neighbours, graph.nodes[:1])) == len(graph.nodes)


def all_but(graph: Graph, *named: str) -> Nodes:
    return tuple([node for node in graph.nodes if node not in named])


def distant_pairs(graph: Graph) -> list[Edge]:
    """The pairs that no link joins, which are those that some set separates."""
    return [(a, b) for a, b in combinations(graph.nodes, 2) if b not in graph.neighbours[a]]


def can_reverse(dag: Dag, arrow: Edge) -> bool:
    """With a second route from tail to head, the reversal would make a cycle."""
    tail, head = arrow
    return set(dag.descendants(tail)).isdisjoint(dag.parents[head])


def with_reversed(dag: Dag, arrow: Edge) -> Dag:
    return Dag.from_edges((edge[::-1] if edge == arrow else edge for edge in dag.edges), dag.nodes)


def positions(graph: Graph, nodes: Iterable[str]) -> tuple[int, ...]:
    """Nodes by their place in the graph, so that renaming them makes no new problem."""
    return tuple([graph.position[node] for node in nodes])


def structure(dag: Dag) -> Hashable:
    return tuple(positions(dag, own) for own in dag.parents.values())
