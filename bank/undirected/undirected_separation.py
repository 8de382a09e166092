"""Separation in an undirected graph: verdicts, a Markov blanket, and a smallest separating set."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import Positions, graph_figure
from pgmquiz.bank.graphs import node_names
from pgmquiz.bank.mistakes.independence import (
    ANY_PATH_CONNECTS,
    FIRST_BLOCKED_PATH,
    NO_ARROW_INDEPENDENT,
)
from pgmquiz.bank.mistakes.undirected import BLANKET_AS_SEPARATOR, UNDIRECTED_COPARENTS
from pgmquiz.bank.parts import Ask, NodeSet, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.undirected.drawings import places, random_drawing
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.figures import Figure
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.directed import Edge, Nodes, in_order, reachable
from pgmquiz.solver.graphs.maps import Statement
from pgmquiz.solver.graphs.separation import Path, is_separated, separation
from pgmquiz.solver.graphs.separators import all_separators, minimal_separators, subsets
from pgmquiz.solver.graphs.undirected import UndirectedGraph


@dataclass(frozen=True)
class Scene:
    graph: UndirectedGraph
    claims: tuple[Statement, ...]
    node: str  # whose blanket is asked for
    ends: Edge | None = None  # to be separated by as few nodes as possible
    at: Positions | None = None


class _Shape(NamedTuple):
    nodes: int
    edges: int
    sizes: tuple[tuple[int, int], ...]  # of each claim's right side and conditioning set


_SHAPES = {
    "easy": _Shape(6, 6, ((1, 1), (1, 1), (1, 1))),
    "medium": _Shape(7, 8, ((1, 1), (1, 2), (1, 2))),
    "hard": _Shape(8, 10, ((1, 2), (2, 2), (2, 3))),
}
_MAX_PATHS = 5
_TRIES = 200


def draw(rng: Rng, level: Level) -> Scene:
    # The verdicts are tossed first and claims are found for them, so that they stay balanced.
    shape = _SHAPES[level]
    verdicts = rng.shuffled([True, False, rng.chance(0.5)])
    graph, at, _ = random_drawing(rng, node_names(rng, shape.nodes), shape.edges)
    ends = None if level == "easy" else _find_ends(rng, graph)
    claims: list[Statement] = []
    for holds, sizes in zip(verdicts, rng.shuffled(shape.sizes), strict=True):
        taken = [ends or (), *((*own.left, *own.right) for own in claims)]
        claims.append(_find_claim(rng, graph, sizes, holds, taken))
    # No claim may print the blanket, or the separating set, as its evidence, and the two differ.
    printed = [own.given for own in claims]
    if ends:
        smallest = minimal_separators(graph, ends[:1], ends[1:]).smallest
        require(set(smallest).isdisjoint(printed), "no claim may print the separating set")
        printed += smallest
    inner = [n for n, own in graph.neighbours.items() if 1 < len(own) < 5 and own not in printed]
    require(inner, "some node must have a blanket worth asking for")
    return Scene(graph, tuple(claims), rng.pick(inner), ends, at)


def _find_ends(rng: Rng, graph: UndirectedGraph) -> Edge:
    """Two nodes that take two others to separate, though one of them has more neighbours."""
    for one, other in rng.shuffled(list(combinations(graph.nodes, 2))):
        fewer, more = sorted(len(graph.neighbours[end]) for end in (one, other))
        if other not in graph.neighbours[one] and fewer > 1 and more > 2:
            separators = minimal_separators(graph, [one], [other])
            if len(separators.smallest[0]) == 2 and len(separators.minimal) <= 4:
                return one, other
    raise Rejected("some pair must take two nodes to separate")


def _find_claim(
    rng: Rng, graph: UndirectedGraph, sizes: tuple[int, int], holds: bool, taken: Sequence[Nodes]
) -> Statement:
    """A claim about new pairs. If it fails, the evidence still blocks some path."""
    for _ in range(_TRIES):
        node, *rest = rng.sample(graph.nodes, 1 + sum(sizes))
        others, given = (in_order(own, graph.nodes) for own in (rest[: sizes[0]], rest[sizes[0] :]))
        if any(n in graph.neighbours[node] for n in others):
            continue
        # Cutting off a dead end is too easy a use for several observed nodes.
        if len(given) > 1 and any(len(graph.neighbours[n]) == 1 for n in (node, *others[:1])):
            continue
        if any(node in own and not set(own).isdisjoint(others) for own in taken):
            continue
        left, right = sorted([(node,), others]) if len(others) == 1 else ((node,), others)
        if is_separated(graph, left, right, given) == holds:
            paths = separation(graph, left, right, given).paths
            if len(paths) <= _MAX_PATHS and any(path.blockers for path in paths):
                return Statement(left, right, given)
    raise Rejected("the graph must allow a claim with each verdict")


def _verdict(graph: UndirectedGraph, number: int, claim: Statement) -> YesNo:
    paths = separation(graph, *claim)
    partly_blocked = any(path.blockers for path in paths.paths)
    if paths.value:
        traps = [ANY_PATH_CONNECTS] * partly_blocked
    else:
        traps = [FIRST_BLOCKED_PATH if partly_blocked else NO_ARROW_INDEPENDENT]
    reached = reachable(graph.neighbours, claim.left, avoiding=claim.given) - set(claim.left)
    return YesNo(
        f"claim-{number}",
        paths.value,
        about="independence",
        mistakes=dict.fromkeys(traps, not paths.value),
        block="claim",
        facts={"paths": paths, "reached": in_order(reached, graph.nodes)},
    )


def _blanket(graph: UndirectedGraph, node: str) -> NodeSet:
    blanket = markov_blanket(graph, node)
    two_steps = {far for near in blanket.value for far in (near, *graph.neighbours[near])} - {node}
    return NodeSet(
        "blanket",
        blanket.value,
        nodes=graph.nodes,
        excluded=(node,),
        roles=dict.fromkeys(blanket.value, "neighbour"),
        points=2,
        mistakes={UNDIRECTED_COPARENTS: two_steps},
        facts={"blanket": blanket},
    )


def _disjoint_paths(graph: UndirectedGraph, ends: Edge, count: int) -> tuple[Path, ...]:
    """By Menger's theorem, there are as many as a smallest separating set has nodes."""
    for paths in combinations(separation(graph, ends[:1], ends[1:], ()).paths, count):
        inner = [node for path in paths for node in path.nodes[1:-1]]
        if len(inner) == len(set(inner)):
            return paths
    raise AssertionError("Menger's theorem promises such paths")


def _separator(graph: UndirectedGraph, ends: Edge, at: Positions | None) -> tuple[NodeSet, Figure]:
    smallest = minimal_separators(graph, ends[:1], ends[1:]).smallest
    require(any(smallest), "the two ends must be connected, but not neighbours")
    first, *others = smallest
    disjoint = _disjoint_paths(graph, ends, len(first))
    part = NodeSet(
        "separator",
        first,
        also=others,
        nodes=graph.nodes,
        excluded=ends,
        points=2,
        slips={BLANKET_AS_SEPARATOR: max((graph.neighbours[end] for end in ends), key=len)},
        facts={"disjoint": disjoint},
    )
    edges = [edge for path in disjoint for edge in pairwise(path.nodes)]
    return part, graph_figure(graph, first, at=at, marked=ends, marked_edges=edges)


def pose(scene: Scene) -> Problem:
    graph, node, at = scene.graph, scene.node, scene.at
    verdicts = [_verdict(graph, *numbered) for numbered in enumerate(scene.claims, start=1)]
    parts: list[Ask[Any]] = [*verdicts, _blanket(graph, node)]
    around = graph.neighbours[node]
    spokes = [(node, other) for other in around]
    figures: dict[str, Figure] = {
        "graph": graph_figure(graph, at=at),
        "blanket": graph_figure(graph, around, at=at, marked=[node], marked_edges=spokes),
    }
    for part, claim in zip(verdicts, scene.claims, strict=True):
        route = next((path.nodes for path in part.facts["paths"].open_paths), ())
        figures[part.id] = graph_figure(graph, claim.given, route, at)
    if scene.ends:
        separator, figures["separator"] = _separator(graph, scene.ends, at)
        parts.append(separator)
    claims = frozenset(places(graph, claim) for claim in scene.claims)
    identity = claims, places(graph, [*graph.edges, [node], scene.ends or ()])
    return Problem(parts, identity, {"verdicts": verdicts}, figures)


def recompute(scene: Scene) -> dict[str, object]:
    graph, node = scene.graph, scene.node
    claims = enumerate(scene.claims, start=1)
    keys: dict[str, object] = {f"claim-{n}": is_separated(graph, *claim) for n, claim in claims}
    # By its definition: the smallest set that cuts the node off from everything else.
    keys["blanket"] = next(
        given
        for given in subsets([other for other in graph.nodes if other != node])
        if reachable(graph.neighbours, [node], avoiding=given) == {node}
    )
    if scene.ends:
        every = all_separators(graph, scene.ends[:1], scene.ends[1:])
        smallest = [own for own in every if len(own) == len(every[0])]
        keys["separator"] = smallest if len(smallest) > 1 else smallest[0]
    return keys


FAMILY = Family(draw, pose, recompute)
