"""Figures as data. Each format draws them in its own way, from one layout."""

from .stored import Stored


class Node(Stored, frozen=True, omit_defaults=True):
    """A node, shaded when observed. `at` pins it to a grid, with y growing downwards."""

    name: str
    observed: bool = False
    marked: bool = False
    at: tuple[float, float] | None = None


class Edge(Stored, frozen=True, omit_defaults=True):
    tail: str
    head: str
    marked: bool = False


class GraphFigure(Stored, frozen=True, tag_field="type", tag="graph"):
    """A directed or undirected graph. Marked nodes and edges are drawn heavy."""

    directed: bool
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]

    def __post_init__(self) -> None:
        names = {node.name for node in self.nodes}
        if not names or len(names) < len(self.nodes):
            raise ValueError("a graph needs at least one node, and no node twice")
        for edge in self.edges:
            if edge.tail == edge.head or not names >= {edge.tail, edge.head}:
                raise ValueError(f"the edge from {edge.tail} to {edge.head} must join two nodes")


Figure = GraphFigure
