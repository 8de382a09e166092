"""I-maps, D-maps and perfect maps, and what directed and undirected graphs can each express."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes.undirected import (
    KINDS_ALWAYS_CONVERT,
    KINDS_NEVER_CONVERT,
    SKELETON_DECIDES,
    SWAP_MAP_KINDS,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import ORDER
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.parts import Arrows, Ask, Choice, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.undirected.candidates import (
    CANDIDATES,
    VERDICTS,
    Shape,
    build,
    claims_of,
    draw_candidates,
    draw_part,
    graph_of,
    restricted,
    shape_of,
)
from pgmquiz.bank.undirected.drawings import SQUARE, TRIANGLE
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.figures import Figure
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, in_order, numbered
from pgmquiz.solver.graphs.maps import (
    Statement,
    all_statements,
    compare,
    independences,
    perfect_maps,
)
from pgmquiz.solver.graphs.minimal_maps import (
    MinimalMap,
    minimal_directed_map,
    minimal_undirected_map,
)
from pgmquiz.solver.graphs.separation import Graph, Path, marriages, separation
from pgmquiz.solver.graphs.separators import subsets
from pgmquiz.solver.graphs.undirected import UndirectedGraph, moral_graph

# In the order of the options, so that someone who types D for a D-map is understood.
_WORDS = {
    "both": ["perfect", "perfect map", "a perfect map", "P-map", "both"],
    "neither": ["neither", "none"],
    "i": ["I-map", "an I-map", "I-map only", "only an I-map", "imap", "I-map but not D-map"],
    "d": ["D-map", "a D-map", "D-map only", "only a D-map", "dmap", "D-map but not I-map"],
}
_TRIES = 30


@dataclass(frozen=True)
class Scene:
    """The distribution has exactly the independences of `source`, on three or four nodes."""

    source: Graph
    candidates: tuple[Graph, ...]
    order: Nodes = ()  # for the arrows of an I-map, if the source is undirected
    lists_independences: bool = False  # in place of showing the source


def draw(rng: Rng, level: Level) -> Scene:
    nodes = numbered(3 if level == "easy" else 4)
    pairs = list(combinations(nodes, 2))
    if level != "easy":
        # Using one diagonal of the square at most keeps the figures free of crossings.
        pairs.remove(rng.pick([("x1", "x3"), ("x2", "x4")]))
    source = _draw_source(rng, nodes, pairs, directed=level != "hard", converts=rng.chance(0.5))
    order = _draw_order(rng, source, fills=True) if level == "hard" else ()
    candidates = draw_candidates(rng, source, pairs, _barred(source, order))
    return Scene(source, candidates, order, lists_independences=level == "easy")


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    graph, written, order = own.graph, own.asked(CANDIDATES) or (), own.asked(ORDER) or ()
    named = {*order, *(node for candidate in written for node in candidate.nodes)}
    require(len(graph.nodes) > 2, "the graph must have three nodes, or its maps hardly differ")
    require(
        len(named) <= 4, "the question must keep to four nodes, as every claim is tried by hand"
    )
    size = max(3, len(named)) if named else 3 if level == "easy" else 4
    source = graph if len(graph.nodes) <= 4 else draw_part(rng, graph, size, named)
    nodes = source.nodes
    require(source.edges, f"the graph must have a link among {', '.join(nodes)}")
    if isinstance(source, Dag):
        require(not order, "the question must have no order, as only an undirected graph takes one")
    else:
        order = order or (nodes if written else _draw_order(rng, source, fills=level != "easy"))
        require(len(order) == len(nodes), f"the order must name all of {', '.join(nodes)}")
    candidates = tuple(restricted(candidate, nodes) for candidate in written)
    pairs, barred = list(combinations(nodes, 2)), _barred(source, order)
    return Scene(source, candidates or draw_candidates(rng, source, pairs, barred), order)


def _draw_order(rng: Rng, source: Graph, fills: bool) -> Nodes:
    """One that needs a further arrow, or one that does not, as far as the graph allows."""
    orders = rng.shuffled(list(permutations(source.nodes)))
    return next((own for own in orders if bool(_fill_in(source, own)) == fills), orders[0])


def _barred(source: Graph, order: Nodes) -> set[Shape]:
    """A graph on the page must not be the answer to a later part."""
    return {shape_of(source), shape_of(_minimal(source, order).value)}


def _minimal(source: Graph, order: Nodes) -> MinimalMap:
    return minimal_directed_map(source, order) if order else minimal_undirected_map(source)


def _draw_source(
    rng: Rng, nodes: Nodes, pairs: list[Edge], directed: bool, converts: bool
) -> Graph:
    """A connected graph. It `converts` if a graph of the other kind has the same independences."""
    for _ in range(_TRIES):
        edges = rng.sample(pairs, 2 if len(nodes) == 3 else rng.between(3, 4))
        graph = build(nodes, edges, rng.shuffled(nodes) if directed else ())
        if all(graph.neighbours.values()) and (_twin(graph) is not None) == converts:
            return graph
    raise Rejected("the source must be of the sort that was tossed for")


def _skeleton(graph: Graph) -> UndirectedGraph:
    return UndirectedGraph(graph.edges, graph.nodes)


def _fill_in(graph: Graph, order: Sequence[str]) -> list[tuple[str, Edge]]:
    """From the last node back, join each one's earlier neighbours. Lists who joins whom."""
    edges, added = set(_skeleton(graph).edges), []
    for place, node in reversed(list(enumerate(order))):
        earlier = [n for n in order[:place] if (n, node) in edges or (node, n) in edges]
        for pair in combinations(in_order(earlier, graph.nodes), 2):
            if pair not in edges:
                edges.add(pair)
                added.append((node, pair))
    return added


def _twin(graph: Graph) -> Graph | None:
    """A graph of the other kind on the same links, with no unjoined parents on either side."""
    if isinstance(graph, Dag):
        return None if marriages(graph, moral_graph(graph)) else _skeleton(graph)
    orders = (order for order in permutations(graph.nodes) if not _fill_in(graph, order))
    return next((build(graph.nodes, graph.edges, order) for order in orders), None)


def _open_path(graph: Graph, statements: Sequence[Statement]) -> Path | None:
    """Why the graph does not claim the first of the statements."""
    return separation(graph, *statements[0]).open_paths[0] if statements else None


def _judgement(source: Graph, number: int, graph: Graph) -> Choice:
    comparison = compare(graph, source)
    slips = {SWAP_MAP_KINDS: VERDICTS[comparison.is_d_map, comparison.is_i_map]}
    if _skeleton(graph).edges == _skeleton(source).edges:
        slips[SKELETON_DECIDES] = "both"
    return Choice(
        f"graph-{number}",
        VERDICTS[comparison.is_i_map, comparison.is_d_map],
        options=list(_WORDS),
        aliases=_WORDS,
        points=2,
        slips=slips,
        block="judge",
        facts={
            "number": number,
            "comparison": comparison,
            "open_path": _open_path(graph, comparison.missed),
        },
    )


def _separating_sets(graphs: Sequence[Graph]) -> list[tuple[Edge, list[list[Nodes]]]]:
    """For each pair that some graph separates, the sets with which each graph does so."""
    nodes = graphs[0].nodes
    claims = [claims_of(nodes, shape_of(graph)) for graph in graphs]
    rows = []
    for pair in combinations(nodes, 2):
        sets = list(subsets([node for node in nodes if node not in pair]))
        cells = [[given for given in sets if (pair[:1], pair[1:], given) in own] for own in claims]
        if any(cells):
            rows.append((pair, cells))
    return rows


def pose(scene: Scene) -> Problem:
    source, nodes, order = scene.source, scene.source.nodes, scene.order
    require(isinstance(source, Dag) != bool(order), "only an undirected source takes an order")
    require(len(nodes) in (3, 4), "there must be three or four variables")
    minimal, twin = _minimal(source, order), _twin(source)
    trap = KINDS_NEVER_CONVERT if twin else KINDS_ALWAYS_CONVERT
    parts: list[Ask[Any]] = [
        *(_judgement(source, *own) for own in enumerate(scene.candidates, start=1)),
        Arrows(
            "minimal",
            minimal.value.edges,
            nodes=nodes,
            directed=bool(order),
            points=2,
            slips={SKELETON_DECIDES: build(nodes, source.edges, order).edges},
        ),
        YesNo("converts", twin is not None, mistakes={trap: twin is None}),
    ]
    true = independences(source)
    given = tuple(map(tuple, true)) if scene.lists_independences else shape_of(source)
    identity = given, frozenset(map(shape_of, scene.candidates)), order
    facts = {"true_statements": true, "minimal": minimal, "twin": twin}
    facts |= _reasons(scene, true, minimal.value) | spare_letters(nodes, "UVWMG")
    return Problem(parts, identity, facts, _figures(scene, minimal.value))


def _reasons(scene: Scene, true: Sequence[Statement], minimal: Graph) -> dict[str, Any]:
    source = scene.source
    return {
        "separating": _separating_sets([source, *scene.candidates]),
        "hidden": [own for own in true if own.left[0] in minimal.neighbours[own.right[0]]],
        "fill_in": _fill_in(source, scene.order),
        "moral": moral_graph(source) if isinstance(source, Dag) else None,
    }


def _figures(scene: Scene, minimal: Graph) -> dict[str, Figure]:
    nodes = scene.source.nodes
    at = dict(zip(nodes, TRIANGLE if len(nodes) == 3 else SQUARE, strict=True))
    extra = [(a, b) for a, b in minimal.edges if a not in scene.source.neighbours[b]]
    graphs = {f"graph-{number}": own for number, own in enumerate(scene.candidates, start=1)}
    return {
        **{name: graph_figure(own, at=at) for name, own in graphs.items()},
        "source": graph_figure(scene.source, at=at),
        "minimal": graph_figure(minimal, at=at, marked_edges=extra),
    }


@cache
def _claims_by_paths(nodes: Nodes, shape: Shape) -> frozenset[Statement]:
    graph = graph_of(nodes, shape)
    return frozenset(own for own in all_statements(nodes) if separation(graph, *own).value)


@cache
def _converts_by_search(nodes: Nodes, shape: Shape) -> bool:
    graph = graph_of(nodes, shape)
    return bool(perfect_maps(graph, directed=not isinstance(graph, Dag)))


def recompute(scene: Scene) -> dict[str, object]:
    source, nodes = scene.source, scene.source.nodes
    true = _claims_by_paths(nodes, shape_of(source))
    keys: dict[str, object] = {"converts": _converts_by_search(nodes, shape_of(source))}
    for number, graph in enumerate(scene.candidates, start=1):
        claims = _claims_by_paths(nodes, shape_of(graph))
        keys[f"graph-{number}"] = VERDICTS[claims <= true, claims >= true]
    if isinstance(source, Dag):
        keys["minimal"] = moral_graph(source).edges
    else:
        added = [edge for _, edge in _fill_in(source, scene.order)]
        keys["minimal"] = build(nodes, [*source.edges, *added], scene.order).edges
    return keys


_OWN = Adapter(draw_own, ["dag", "undirected"], settled_by=[CANDIDATES], extras=[ORDER])
FAMILY = Family(draw, pose, recompute, own=_OWN)
