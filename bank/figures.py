"""The figures of a solver's graphs and images."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

from pgmquiz.grader.figures import Edge, GraphFigure, GridFigure, Node, Plate, Shape
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.separation import Graph
from pgmquiz.solver.inference.hmm import hmm_graph

Positions = Mapping[str, tuple[float, float]]
Pairs = Iterable[tuple[str, str]]


def graph_figure(
    graph: Graph,
    observed: Collection[str] = (),
    path: Sequence[str] = (),
    at: Positions | None = None,
    *,
    marked: Collection[str] = (),
    marked_edges: Pairs = (),
    shapes: Mapping[str, Shape] | None = None,
    plates: Mapping[str, Sequence[str]] | None = None,
) -> GraphFigure:
    """Shade the `observed` nodes, and mark `path`. Without `at`, the layout is automatic."""
    heavy = {frozenset(step) for step in (*pairwise(path), *marked_edges)}
    return GraphFigure(
        directed=isinstance(graph, Dag),
        nodes=tuple(
            Node(
                name,
                observed=name in observed,
                marked=name in path or name in marked,
                at=at[name] if at else None,
                shape=(shapes or {}).get(name, "circle"),
            )
            for name in graph.nodes
        ),
        edges=tuple(Edge(*edge, marked=frozenset(edge) in heavy) for edge in graph.edges),
        plates=tuple(Plate(label, tuple(nodes)) for label, nodes in (plates or {}).items()),
    )


def hmm_positions(length: int) -> Positions:
    """The states in a row, with each reading below its state."""
    return {node: (int(node[1:]) - 1, int(node[0] == "X")) for node in hmm_graph(length).nodes}


def image_text(image: Sequence[Sequence[int]]) -> tuple[str, ...]:
    return tuple("".join("W" if pixel > 0 else "B" for pixel in row) for row in image)


def grid_figure(
    image: Sequence[Sequence[int]], marked: Iterable[tuple[int, int]] = ()
) -> GridFigure:
    return GridFigure(image_text(image), tuple(marked))
