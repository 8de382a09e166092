"""Finding what to ask about separation in an undirected graph."""

from collections.abc import Collection, Sequence
from itertools import combinations

from pgmquiz.bank.graphs import all_but, distant_pairs
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.graphs.directed import Edge, Nodes, in_order
from pgmquiz.solver.graphs.maps import Statement
from pgmquiz.solver.graphs.separation import is_separated, separation
from pgmquiz.solver.graphs.separators import minimal_separators
from pgmquiz.solver.graphs.undirected import UndirectedGraph

_MAX_PATHS = 5
_TRIES = 200


def find_ends(rng: Rng, graph: UndirectedGraph) -> Edge | None:
    """Two nodes that take two others to separate, though one of them has more neighbours."""
    for one, other in rng.shuffled(list(combinations(graph.nodes, 2))):
        fewer, more = sorted(len(graph.neighbours[end]) for end in (one, other))
        if other not in graph.neighbours[one] and fewer > 1 and more > 2:
            separators = minimal_separators(graph, [one], [other])
            if len(separators.smallest[0]) == 2 and len(separators.minimal) <= 4:
                return one, other
    return None


def any_ends(rng: Rng, graph: UndirectedGraph) -> Edge | None:
    """Two nodes that are connected, but not neighbours."""
    linked = [own for own in distant_pairs(graph) if not is_separated(graph, own[:1], own[1:])]
    return rng.pick(linked) if linked else None


def find_claim(
    rng: Rng, graph: UndirectedGraph, sizes: tuple[int, int], holds: bool, taken: Sequence[Nodes]
) -> Statement | None:
    """A claim about new pairs. If it fails, the evidence still blocks some path."""
    barred = {
        node: set(around).union(*(own for own in taken if node in own))
        for node, around in graph.neighbours.items()
    }
    for _ in range(_TRIES if sum(sizes) < len(graph.nodes) else 0):
        node, *rest = rng.sample(graph.nodes, 1 + sum(sizes))
        if not barred[node].isdisjoint(rest[: sizes[0]]):
            continue
        others, given = (in_order(own, graph.nodes) for own in (rest[: sizes[0]], rest[sizes[0] :]))
        # Cutting off a dead end is too easy a use for several observed nodes.
        if len(given) > 1 and 1 in (len(graph.neighbours[node]), len(graph.neighbours[others[0]])):
            continue
        left, right = sorted([(node,), others]) if len(others) == 1 else ((node,), others)
        if is_separated(graph, left, right, given) == holds:
            paths = separation(graph, left, right, given).paths
            if len(paths) <= _MAX_PATHS and any(path.blockers for path in paths):
                return Statement(left, right, given)
    return None


def any_claim(
    rng: Rng,
    graph: UndirectedGraph,
    holds: bool,
    earlier: Sequence[Statement],
    answers: Collection[Nodes],
) -> Statement | None:
    """The best new claim about two nodes, in a graph too small or too dense for `find_claim`.

    Its evidence is none of the `answers` to other parts, if that can be helped.
    """
    asked = [({*own.left, *own.right}, own.given) for own in earlier]
    claims = [
        Statement(ends[:1], ends[1:], given)
        for ends in combinations(graph.nodes, 2)
        for size in range(4)
        for given in combinations(all_but(graph, *ends), size)
        if ({*ends}, given) not in asked
    ]

    def faults(claim: Statement) -> tuple[bool, ...]:
        ends = {*claim.left, *claim.right}
        return (
            is_separated(graph, *claim) != holds,
            claim.given in answers,
            claim.right[0] in graph.neighbours[claim.left[0]],
            any(ends == own for own, _ in asked),
            not claim.given,
        )

    return min(rng.sample(claims, min(len(claims), _TRIES)), key=faults, default=None)
