"""Separation in an undirected graph: verdicts, a Markov blanket, and a smallest separating set."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from pgmquiz.bank.blankets.sets import blanket_part, wrong_blankets
from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import Positions, graph_figure
from pgmquiz.bank.graphs import (
    all_but,
    node_names,
)
from pgmquiz.bank.mistakes.independence import (
    ANY_PATH_CONNECTS,
    FIRST_BLOCKED_PATH,
    NO_ARROW_INDEPENDENT,
)
from pgmquiz.bank.mistakes.undirected import BLANKET_AS_SEPARATOR, UNDIRECTED_COPARENTS
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import BETWEEN, CLAIMS, NODE
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.parts import Ask, NodeSet, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.claims import verdict_part
from pgmquiz.bank.undirected.claims import any_claim, any_ends, find_claim, find_ends
from pgmquiz.bank.undirected.drawings import places, random_drawing
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.figures import Figure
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
_MOST_SPARE_EDGES = 8
_MOST_LISTED_PATHS = 8


def _toss(rng: Rng) -> list[bool]:
    """The verdicts come first and claims are found for them, so that they stay balanced."""
    return rng.shuffled([True, False, rng.chance(0.5)])


def draw(rng: Rng, level: Level) -> Scene:
    shape, verdicts = _SHAPES[level], _toss(rng)
    graph, at, _ = random_drawing(rng, node_names(rng, shape.nodes), shape.edges)
    ends = None if level == "easy" else find_ends(rng, graph)
    require(ends or level == "easy", "some pair must take two nodes to separate")
    claims: list[Statement] = []
    for holds, sizes in zip(verdicts, rng.shuffled(shape.sizes), strict=True):
        if not (claim := find_claim(rng, graph, sizes, holds, _taken(ends, claims))):
            raise Rejected("the graph must allow a claim with each verdict")
        claims.append(claim)
    # No claim may print the blanket, or the separating set, as its evidence, and the two differ.
    printed, smallest = [own.given for own in claims], _smallest(graph, ends)
    require(set(smallest).isdisjoint(printed), "no claim may print the separating set")
    inner = _worth_asking(graph, [*printed, *smallest])
    require(inner, "some node must have a blanket worth asking for")
    return Scene(graph, tuple(claims), rng.pick(inner), ends, at)


def _smallest(graph: UndirectedGraph, ends: Edge | None) -> tuple[Nodes, ...]:
    if not ends:
        return ()
    smallest = minimal_separators(graph, ends[:1], ends[1:]).smallest
    require(smallest, "the nodes to separate must not be neighbours, as nothing blocks an edge")
    return smallest


def _taken(ends: Edge | None, claims: Sequence[Statement]) -> list[Nodes]:
    return [ends or (), *((*own.left, *own.right) for own in claims)]


def _worth_asking(graph: UndirectedGraph, printed: Sequence[Nodes]) -> list[str]:
    return [n for n, own in graph.neighbours.items() if 1 < len(own) < 5 and own not in printed]


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    graph, node, ends = own.undirected, own.asked(NODE), own.asked(BETWEEN)
    require(len(graph.nodes) > 1, "the graph must have two nodes, or nothing can be separated")
    require(
        len(graph.edges) - len(graph.nodes) <= _MOST_SPARE_EDGES,
        f"the graph must have at most {_MOST_SPARE_EDGES} more edges than nodes, as its paths are "
        "followed by hand",
    )
    written = own.asked(CLAIMS)
    if not ends and not written and level != "easy":
        ends = find_ends(rng, graph) or any_ends(rng, graph)
    answers = [*_smallest(graph, ends), *([graph.neighbours[node]] if node else [])]
    claims = [Statement(*sides) for sides in written or ()]
    claims = claims or _own_claims(rng, level, graph, ends, answers)
    printed = [*answers, *(claim.given for claim in claims)]
    joined = [n for n, around in graph.neighbours.items() if around]
    unprinted = [n for n in joined if graph.neighbours[n] not in printed]
    node = node or rng.pick(_worth_asking(graph, printed) or unprinted or joined or graph.nodes)
    return Scene(graph, tuple(claims), node, ends)


def _own_claims(
    rng: Rng, level: Level, graph: UndirectedGraph, ends: Edge | None, answers: Sequence[Nodes]
) -> list[Statement]:
    """As the level has them where the graph allows, and plainer or fewer where it does not."""
    claims: list[Statement] = []
    for holds, sizes in zip(_toss(rng), rng.shuffled(_SHAPES[level].sizes), strict=True):
        claim = find_claim(rng, graph, sizes, holds, _taken(ends, claims))
        if claim is None or claim.given in answers:
            claim = any_claim(rng, graph, holds, claims, answers)
        claims += [claim] if claim else []
    return claims


def _verdict(graph: UndirectedGraph, number: int, claim: Statement) -> YesNo:
    paths = separation(graph, *claim)
    partly_blocked = any(path.blockers for path in paths.paths)
    if paths.value:
        caught = ANY_PATH_CONNECTS if partly_blocked else None
    else:
        caught = FIRST_BLOCKED_PATH if partly_blocked else NO_ARROW_INDEPENDENT
    reached = reachable(graph.neighbours, claim.left, avoiding=claim.given) - set(claim.left)
    facts = {"is_listed": len(paths.paths) <= _MOST_LISTED_PATHS}
    return verdict_part(number, paths, caught, reached=in_order(reached, graph.nodes), **facts)


def _disjoint_paths(graph: UndirectedGraph, ends: Edge, count: int) -> tuple[Path, ...]:
    """By Menger's theorem, there are as many as a smallest separating set has nodes."""
    for paths in combinations(separation(graph, ends[:1], ends[1:], ()).paths, count):
        inner = [node for path in paths for node in path.nodes[1:-1]]
        if len(inner) == len(set(inner)):
            return paths
    raise AssertionError("Menger's theorem promises such paths")


def _separator(graph: UndirectedGraph, ends: Edge, at: Positions | None) -> tuple[NodeSet, Figure]:
    first, *others = _smallest(graph, ends)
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
    slips = wrong_blankets(graph, node, UNDIRECTED_COPARENTS)
    parts: list[Ask[Any]] = [*verdicts, blanket_part(graph, node, slips)]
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
    facts = {"verdicts": verdicts, **spare_letters(graph.nodes, "UVWS")}
    return Problem(parts, identity, facts, figures)


def recompute(scene: Scene) -> dict[str, object]:
    graph, node = scene.graph, scene.node
    claims = enumerate(scene.claims, start=1)
    keys: dict[str, object] = {f"claim-{n}": is_separated(graph, *claim) for n, claim in claims}
    # By its definition: the smallest set that cuts the node off from everything else.
    keys["blanket"] = next(
        given
        for given in subsets(all_but(graph, node))
        if reachable(graph.neighbours, [node], avoiding=given) == {node}
    )
    if scene.ends:
        every = all_separators(graph, scene.ends[:1], scene.ends[1:])
        smallest = [own for own in every if len(own) == len(every[0])]
        keys["separator"] = smallest if len(smallest) > 1 else smallest[0]
    return keys


_OWN = Adapter(draw_own, ["undirected"], settled_by=[CLAIMS, NODE], extras=[BETWEEN])
FAMILY = Family(draw, pose, recompute, own=_OWN)
