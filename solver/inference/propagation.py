"""Sum-product on a factor graph: exact without loops, and for some rounds on any graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from pgmquiz.solver.errors import QueryError, TooLarge
from pgmquiz.solver.factor import Factor, multiply
from pgmquiz.solver.graphs.factorization import factor_graph
from pgmquiz.solver.inference.enumeration import no_weight
from pgmquiz.solver.models import Event, Model

Vertex = str | int  # a node by its name, or a factor by its position in the model
Messages = Mapping[tuple[Vertex, Vertex], Factor]

# Where loops meet, the digits of an exact message multiply with every round.
MAX_BITS = 100_000


@dataclass(frozen=True)
class Propagation:
    """Every message, unnormalised, by sender and receiver, in an order in which they can go."""

    model: Model
    given: Event
    messages: Messages
    beliefs: Mapping[str, Factor]  # the product of the messages into each unobserved node
    total: Fraction  # Z, or the weight of the evidence

    def into(self, vertex: Vertex, but: Vertex | None = None) -> list[tuple[Vertex, Vertex]]:
        """The links along which `vertex` hears from its neighbours, all `but` one of them."""
        return sorted(link for link in self.messages if link[1] == vertex and link[0] != but)

    def marginal(self, node: str) -> dict[str, Fraction]:
        values = self.beliefs[node].normalised().values
        return dict(zip(self.model.states[node], values, strict=True))


@dataclass(frozen=True)
class LoopyPropagation:
    """The normalised beliefs after each round. On a loop they need not approach the marginals."""

    model: Model
    given: Event
    rounds: tuple[Mapping[str, Factor], ...]

    def belief(self, node: str) -> dict[str, Fraction]:
        """After the last round."""
        return dict(zip(self.model.states[node], self.rounds[-1][node].values, strict=True))


class _Wiring:
    """The factor graph with the evidence fixed, and the one rule that makes every message."""

    def __init__(self, model: Model, given: Event) -> None:
        fixed = model.indexes(given)
        self.factors = [factor.fix(fixed) for factor in model.factors]
        self.ones = {
            node: Factor.of((node,), [size], [1] * size)
            for node, size in model.sizes.items()
            if node not in given
        }
        self.nodes = list(self.ones)
        self.joined: dict[Vertex, list[Vertex]] = {node: [] for node in self.nodes}
        for position, factor in enumerate(self.factors):
            self.joined[position] = list(factor.scope)
            for node in factor.scope:
                self.joined[node].append(position)

    def gather(self, messages: Messages, vertex: Vertex, to: Vertex | None = None) -> Factor:
        """The message from `vertex` to a neighbour, or without one a node's belief."""
        incoming = [messages[other, vertex] for other in self.joined[vertex] if other != to]
        if isinstance(vertex, int):
            return multiply([self.factors[vertex], *incoming], onto=(str(to),))
        return reduce(_entrywise, incoming) if incoming else self.ones[vertex]


def _entrywise(one: Factor, other: Factor) -> Factor:
    return Factor(one.scope, one.table * other.table, one.denominator * other.denominator)


def sum_product(model: Model, given: Event | None = None) -> Propagation:
    """Evidence is fixed in the factors first, so observing a node can cut a loop."""
    given = given or {}
    graph = _Wiring(model, given)
    if factor_graph(graph.nodes, [factor.scope for factor in graph.factors]).has_loop:
        raise QueryError("the factor graph has a loop, on which sum-product is not exact")
    messages: dict[tuple[Vertex, Vertex], Factor] = {}
    roots, outward = _outward_edges(graph.nodes, graph.joined)
    for sender, receiver in [edge[::-1] for edge in reversed(outward)] + outward:
        messages[sender, receiver] = graph.gather(messages, sender, receiver)
    beliefs = {node: graph.gather(messages, node) for node in graph.nodes}
    constants = [factor for factor in graph.factors if not factor.scope]
    total = multiply([*constants, *(multiply([beliefs[root]], onto=()) for root in roots)]).total
    if not total:
        raise no_weight(given)
    return Propagation(model, given, messages, beliefs, total)


def loopy_sum_product(model: Model, rounds: int, given: Event | None = None) -> LoopyPropagation:
    """Start from messages of ones. In a round every node sends, and then every factor.

    Impossible evidence is noticed only if it leaves a factor, a message or a belief all zero.
    """
    if rounds < 1:
        raise QueryError(f"sum-product needs at least one round, not {rounds}")
    given = given or {}
    graph = _Wiring(model, given)
    if not all(factor.total for factor in graph.factors):
        raise no_weight(given)
    edges = [(factor, node) for node in graph.nodes for factor in graph.joined[node]]
    inward: Messages = {(factor, node): graph.ones[node] for factor, node in edges}
    history = []
    for _ in range(rounds):
        outward: Messages = {(n, f): graph.gather(inward, n, f) for f, n in edges}
        inward = {(f, n): _rescaled(graph.gather(outward, f, n), given) for f, n in edges}
        history.append({n: _rescaled(graph.gather(inward, n), given) for n in graph.nodes})
    return LoopyPropagation(model, given, tuple(history))


def _rescaled(message: Factor, given: Event) -> Factor:
    """Normalised, which changes no belief and keeps the numbers as short as they can be."""
    normalised = message.normalised()
    if not normalised.denominator:
        raise no_weight(given)
    if normalised.denominator.bit_length() > MAX_BITS:
        raise TooLarge("the exact messages have grown too long; ask for fewer rounds")
    return normalised.in_lowest_terms()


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
