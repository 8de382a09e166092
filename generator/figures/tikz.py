"""A graph as TikZ, in the styles that the LaTeX layout defines, so that it is easy to edit."""

from pgmquiz.generator.escaping import split_subscript, symbol
from pgmquiz.generator.figures.layout import Point, lay_out
from pgmquiz.grader.figures import GraphFigure


def tikz(figure: GraphFigure) -> str:
    centres, bends = lay_out(figure)
    names = {
        node.name: node.name if split_subscript(node.name) else f"node{number}"
        for number, node in enumerate(figure.nodes, start=1)
    }
    lines = []
    for node, centre in zip(figure.nodes, centres, strict=True):
        style = "vertex" + ", observed" * node.observed + ", marked" * node.marked
        place = f"({names[node.name]}) at {_coordinates(centre)}"
        lines.append(rf"\node[{style}] {place} {{${symbol(node.name)}$}};")
    for edge, own in zip(figure.edges, bends, strict=True):
        style = ("arrow" if figure.directed else "link") + ", marked" * edge.marked
        lines.append(rf"\draw[{style}] ({names[edge.tail]}) {_way(own)} ({names[edge.head]});")
    body = "".join(f"  {line}\n" for line in lines)
    return f"\\begin{{tikzpicture}}[graph]\n{body}\\end{{tikzpicture}}"


def _way(bends: tuple[Point, ...]) -> str:
    if not bends:
        return "--"
    points = list(map(_coordinates, bends))
    return " ".join(
        " ".join([f".. controls {points[i]} and {points[i + 1]} ..", *points[i + 2 : i + 3]])
        for i in range(0, len(points), 3)
    )


def _coordinates(point: Point) -> str:
    return f"({round(point[0], 2):g}, {0 - round(point[1], 2):g})"
