"""The figure of a solver's graph."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from pgmquiz.grader.figures import Edge, GraphFigure, Node
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.separation import Graph

Positions = Mapping[str, tuple[float, float]]


def graph_figure(
    graph: Graph,
    observed: Collection[str] = (),
    path: Sequence[str] = (),
    at: Positions | None = None,
) -> GraphFigure:
    """Shade the `observed` nodes and mark `path`. Without `at`, the layout is automatic."""
    steps = {frozenset(step) for step in pairwise(path)}
    return GraphFigure(
        directed=isinstance(graph, Dag),
        nodes=tuple(Node(n, n in observed, n in path, at[n] if at else None) for n in graph.nodes),
        edges=tuple(Edge(*edge, marked=frozenset(edge) in steps) for edge in graph.edges),
    )
