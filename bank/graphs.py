"""Random graphs that are small enough to read."""

from collections.abc import Hashable, Iterable
from itertools import combinations

from pgmquiz.bank.rng import Rng
from pgmquiz.solver.graphs.directed import Dag, Nodes, numbered, reachable

# No I, which reads as 1, and no P, which reads as a probability.
_LETTERS = "ABCDEFGHJKLM"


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


def is_connected(dag: Dag) -> bool:
    return len(reachable(dag.neighbours, dag.nodes[:1])) == len(dag.nodes)


def positions(dag: Dag, nodes: Iterable[str]) -> tuple[int, ...]:
    """Nodes by their place in the graph, so that renaming them makes no new problem."""
    return tuple(map(dag.nodes.index, nodes))


def structure(dag: Dag) -> Hashable:
    return tuple(positions(dag, own) for own in dag.parents.values())
