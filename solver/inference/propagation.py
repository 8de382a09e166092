"""Sum-product on a factor graph without loops. Messages are left unnormalised."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from pgmquiz.solver.errors import QueryError
from pgmquiz.solver.factor import Factor, multiply
from pgmquiz.solver.graphs.factorization import factor_graph
from pgmquiz.solver.inference.enumeration import no_weight
from pgmquiz.solver.models import Event, Model

Vertex = str | int  # a node by its name, or a factor by its position in the model


@dataclass(frozen=True)
class Propagation:
    """Every message, by sender and receiver, in an order in which they can be sent."""

    model: Model
    given: Event
    messages: Mapping[tuple[Vertex, Vertex], Factor]
    beliefs: Mapping[str, Factor]  # the product of the messages into each unobserved node
    total: Fraction  # Z, or the weight of the evidence

    def marginal(self, node: str) -> dict[str, Fraction]:
        values = self.beliefs[node].normalised().values
        return dict(zip(self.model.states[node], values, strict=True))


def sum_product(model: Model, given: Event | None = None) -> Propagation:
    """Evidence is fixed in the factors first, so observing a node can cut a loop."""
    given = given or {}
    fixed = model.indexes(given)
    factors = [factor.fix(fixed) for factor in model.factors]
    nodes = [node for node in model.states if node not in given]
    if factor_graph(nodes, [factor.scope for factor in factors]).has_loop:
        raise QueryError("the factor graph has a loop, on which sum-product is not exact")
    joined: dict[Vertex, list[Vertex]] = {node: [] for node in nodes}
    for position, factor in enumerate(factors):
        joined[position] = list(factor.scope)
        for node in factor.scope:
            joined[node].append(position)
    messages: dict[tuple[Vertex, Vertex], Factor] = {}

    def gather(vertex: Vertex, onto: str, without: Vertex | None = None) -> Factor:
        size = model.sizes[onto]
        own = factors[vertex] if isinstance(vertex, int) else Factor.of((onto,), [size], [1] * size)
        incoming = [messages[other, vertex] for other in joined[vertex] if other != without]
        return multiply([own, *incoming], onto=(onto,))

    roots, outward = _outward_edges(nodes, joined)
    for sender, receiver in [edge[::-1] for edge in reversed(outward)] + outward:
        node = sender if isinstance(sender, str) else str(receiver)
        messages[sender, receiver] = gather(sender, node, without=receiver)
    beliefs = {node: gather(node, node) for node in nodes}
    constants = [factor for factor in factors if not factor.scope]
    total = multiply([*constants, *(multiply([beliefs[root]], onto=()) for root in roots)]).total
    if not total:
        raise no_weight(given)
    return Propagation(model, given, messages, beliefs, total)


def _outward_edges(
    nodes: list[str], joined: Mapping[Vertex, list[Vertex]]
) -> tuple[list[str], list[tuple[Vertex, Vertex]]]:
    """A root for each tree, and every edge directed away from its root, the nearest first."""
    roots, edges = [], []
    seen: set[Vertex] = set()
    for root in nodes:
        if root in seen:
            continue
        roots.append(root)
        frontier: list[Vertex] = [root]
        for vertex in frontier:
            seen.add(vertex)
            onward = [other for other in joined[vertex] if other not in seen]
            edges += [(vertex, other) for other in onward]
            frontier += onward
    return roots, edges
