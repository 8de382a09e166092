"""Where the nodes and edges of a graph go, in centimetres, with y growing downwards."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist
from typing import NamedTuple

from pgmquiz.grader.figures import GraphFigure

Point = tuple[float, float]

RADIUS = 0.38
_GRID = 1.6
_CLEARANCE = RADIUS + 0.14
_CM_PER_INCH = 2.54


class Layout(NamedTuple):
    """A centre for each node, and for each edge its bends.

    An edge that a straight line can draw has no bends. Otherwise they are the inner points of a
    chain of cubic curves: two controls, then a joint and two more controls, and so on.
    """

    centres: tuple[Point, ...]
    bends: tuple[tuple[Point, ...], ...]


def lay_out(figure: GraphFigure) -> Layout:
    index = {node.name: position for position, node in enumerate(figure.nodes)}
    edges = tuple((index[edge.tail], index[edge.head]) for edge in figure.edges)
    pinned = [node.at for node in figure.nodes if node.at is not None]
    if len(pinned) == len(figure.nodes):
        return Layout(tuple((x * _GRID, y * _GRID) for x, y in pinned), ((),) * len(edges))
    return _by_graphviz(len(figure.nodes), edges)


@lru_cache(maxsize=4096)
def _by_graphviz(size: int, edges: tuple[tuple[int, int], ...]) -> Layout:
    from pygraphviz import AGraph

    nodes = "".join(f"{node};" for node in range(size))
    arrows = "".join(f"{tail}->{head};" for tail, head in edges)
    graph = AGraph(
        string=f"digraph {{ ranksep=0.24; nodesep=0.32; edge [arrowhead=none]; "
        f'node [shape=circle, label="", fixedsize=true, width={2 * RADIUS / _CM_PER_INCH}]; '
        f"{nodes}{arrows} }}"
    )
    graph.layout("dot")
    centres = tuple(_point(graph.get_node(node).attr["pos"]) for node in range(size))
    bends = tuple(
        ()
        if _is_clear(centres, tail, head)
        else tuple(map(_point, graph.get_edge(tail, head).attr["pos"].split()[1:-1]))
        for tail, head in edges
    )
    return Layout(centres, bends)


def _point(position: str) -> Point:
    x, y = (float(points) / 72 * _CM_PER_INCH for points in position.split(","))
    return round(x, 2), round(-y, 2)


def _is_clear(centres: Sequence[Point], tail: int, head: int) -> bool:
    others = (centre for node, centre in enumerate(centres) if node not in (tail, head))
    return all(_distance(other, centres[tail], centres[head]) >= _CLEARANCE for other in others)


def _distance(point: Point, start: Point, end: Point) -> float:
    """From a point to the segment between `start` and `end`."""
    (x, y), (x0, y0), (x1, y1) = point, start, end
    along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / dist(start, end) ** 2
    along = min(max(along, 0), 1)
    return dist(point, (x0 + along * (x1 - x0), y0 + along * (y1 - y0)))
