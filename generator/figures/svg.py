"""A graph as a standalone SVG image."""

from html import escape
from math import dist

from pgmquiz.generator.escaping import split_subscript
from pgmquiz.generator.figures.layout import RADIUS, Point, lay_out
from pgmquiz.grader.figures import GraphFigure, Node

_PIXELS_PER_CM = 50
_MARGIN = RADIUS + 0.12
_ARROW_LENGTH = 0.19
_ARROWHEAD = (
    '<marker id="tip" viewBox="0 0 10 10" refX="1" refY="5" markerUnits="userSpaceOnUse" '
    'markerWidth="10.5" markerHeight="10.5" orient="auto"><path d="M0 .8L10 5L0 9.2z"/></marker>'
)


def svg(figure: GraphFigure, description: str) -> str:
    centres, bends = lay_out(figure)
    at = {node.name: centre for node, centre in zip(figure.nodes, centres, strict=True)}
    xs, ys = zip(*centres, *(point for own in bends for point in own), strict=True)
    corner = _pixels((min(xs) - _MARGIN, min(ys) - _MARGIN))
    size = _pixels((max(xs) - min(xs) + 2 * _MARGIN, max(ys) - min(ys) + 2 * _MARGIN))
    box = 'width="{}" height="{}"'.format(*size.split())
    tip = ' marker-end="url(#tip)"' if figure.directed else ""
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {box} viewBox="{corner} {size}" role="img">',
        f"<title>{escape(description)}</title>",
        _ARROWHEAD,
        # Without its own white ground the figure would vanish on a dark page.
        '<rect x="{}" y="{}" {} fill="white"/>'.format(*corner.split(), box),
    ]
    for edge, own in zip(figure.edges, bends, strict=True):
        outline = _outline(at[edge.tail], own, at[edge.head], figure.directed)
        lines.append(f'<path d="{outline}" fill="none" {_stroke(edge.marked)}{tip}/>')
    lines += [_node(node, at[node.name]) for node in figure.nodes]
    return "\n".join([*lines, "</svg>", ""])


def _outline(tail: Point, bends: tuple[Point, ...], head: Point, directed: bool) -> str:
    start = _towards(tail, bends[0] if bends else head, RADIUS)
    end = _towards(head, bends[-1] if bends else tail, RADIUS + directed * _ARROW_LENGTH)
    return f"M{_pixels(start)}{'C' if bends else 'L'}{' '.join(map(_pixels, (*bends, end)))}"


def _towards(centre: Point, target: Point, distance: float) -> Point:
    share = distance / (dist(centre, target) or 1)
    return centre[0] + share * (target[0] - centre[0]), centre[1] + share * (target[1] - centre[1])


def _node(node: Node, centre: Point) -> str:
    x, y = _pixels(centre).split()
    letter, subscript = split_subscript(node.name) or (escape(node.name), "")
    lowered = f'<tspan dy="4" font-size="13" font-style="normal">{subscript}</tspan>'
    return (
        f'<circle cx="{x}" cy="{y}" r="{RADIUS * _PIXELS_PER_CM:g}" '
        f'fill="{"#ccc" if node.observed else "white"}" {_stroke(node.marked)}/>'
        f'<text x="{x}" y="{y}" dy="{4 if subscript else 6}" text-anchor="middle" font-size="18" '
        f'font-family="Times New Roman, Times, serif" font-style="italic">'
        f"{letter}{lowered if subscript else ''}</text>"
    )


def _stroke(marked: bool) -> str:
    return f'stroke="black" stroke-width="{3 if marked else 1.2}"'


def _pixels(point: Point) -> str:
    return " ".join(f"{round(value * _PIXELS_PER_CM, 1) + 0:g}" for value in point)
