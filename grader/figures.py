"""Figures as data. Each format draws them in its own way, from one layout."""

from itertools import combinations
from typing import Literal

from .stored import Stored

Shape = Literal["circle", "square", "plain", "dots"]


class Node(Stored, frozen=True, omit_defaults=True):
    """A node, shaded when observed. `at` pins it to a grid, with y growing downwards.

    A square is a factor, a plain node is a fixed parameter, and dots stand for nodes left out.
    """

    name: str
    observed: bool = False
    marked: bool = False
    at: tuple[float, float] | None = None
    shape: Shape = "circle"


class Edge(Stored, frozen=True, omit_defaults=True):
    tail: str
    head: str
    marked: bool = False


class Plate(Stored, frozen=True):
    """A box whose nodes are repeated. `label` is a symbol or a number that says how often."""

    label: str
    nodes: tuple[str, ...]


class GraphFigure(Stored, frozen=True, omit_defaults=True, tag_field="type", tag="graph"):
    """A directed or undirected graph. Marked nodes and edges are drawn heavy."""

    directed: bool
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    plates: tuple[Plate, ...] = ()
    caption: str = ""

    def __post_init__(self) -> None:
        names = {node.name for node in self.nodes}
        if not names or len(names) < len(self.nodes):
            raise ValueError("a graph needs at least one node, and no node twice")
        for edge in self.edges:
            if edge.tail == edge.head or not names >= {edge.tail, edge.head}:
                raise ValueError(f"the edge from {edge.tail} to {edge.head} must join two nodes")
        groups = [set(plate.nodes) for plate in self.plates]
        if not all(group and group <= names for group in groups):
            raise ValueError("a plate must hold nodes of the graph")
        if any(a & b and not (a < b or b < a) for a, b in combinations(groups, 2)):
            raise ValueError("two plates must be apart, or one inside the other")


class GridFigure(Stored, frozen=True, omit_defaults=True, tag_field="type", tag="grid"):
    """An image, as rows of B and W. Marked pixels are (row, column), counted from 1."""

    rows: tuple[str, ...]
    marked: tuple[tuple[int, int], ...] = ()
    caption: str = ""

    def __post_init__(self) -> None:
        shades = set("".join(self.rows))
        if len(set(map(len, self.rows))) != 1 or not shades or not shades <= {"B", "W"}:
            raise ValueError("an image needs rows of equal length, each pixel B or W")
        for row, column in self.marked:
            if not (1 <= row <= len(self.rows) and 1 <= column <= len(self.rows[0])):
                raise ValueError(f"the marked pixel ({row}, {column}) is outside the image")


Figure = GraphFigure | GridFigure
