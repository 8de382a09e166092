"""A figure as a standalone SVG image."""

from html import escape
from math import dist

from pgmquiz.generator.escaping import split_subscript, unicode_letter
from pgmquiz.generator.figures.layout import (
    HALF_SQUARE,
    PIXEL,
    RADIUS,
    Point,
    between,
    is_wide,
    lay_out,
)
from pgmquiz.grader.figures import Figure, GraphFigure, GridFigure, Node

_PIXELS_PER_CM = 50
_MARGIN = 0.12
_CAPTION_HEIGHT, _CAPTION_LETTER = 0.5, 0.14
_ARROW_LENGTH = 0.19
_ARROWHEAD = (
    '<marker id="tip" viewBox="0 0 10 10" refX="1" refY="5" markerUnits="userSpaceOnUse" '
    'markerWidth="10.5" markerHeight="10.5" orient="auto"><path d="M0 .8L10 5L0 9.2z"/></marker>'
)

# The elements, and points whose bounding box holds them all.
_Drawing = tuple[list[str], list[Point]]


def svg(figure: Figure, description: str) -> str:
    elements, extent = _graph(figure) if isinstance(figure, GraphFigure) else _grid(figure)
    if figure.caption:
        (left, _), (right, bottom) = _bounds(extent)
        middle, reach = (left + right) / 2, len(figure.caption) * _CAPTION_LETTER / 2
        elements.append(_text((middle, bottom + _CAPTION_HEIGHT / 2), escape(figure.caption), 15))
        extent += (middle - reach, bottom), (middle + reach, bottom + _CAPTION_HEIGHT - _MARGIN)
    corner, far = _bounds(extent)
    size = _pixels((far[0] - corner[0], far[1] - corner[1]))
    box = 'width="{}" height="{}"'.format(*size.split())
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {box} viewBox="{_pixels(corner)} {size}" '
        'role="img" font-family="Times New Roman, Times, serif" text-anchor="middle">',
        f"<title>{escape(description)}</title>",
        # Without its own white ground the figure would vanish on a dark page.
        _rectangle(corner, far, 'fill="white"'),
    ]
    return "\n".join([*lines, *elements, "</svg>", ""])


def _bounds(points: list[Point]) -> tuple[Point, Point]:
    xs, ys = zip(*points, strict=True)
    return (min(xs) - _MARGIN, min(ys) - _MARGIN), (max(xs) + _MARGIN, max(ys) + _MARGIN)


def _graph(figure: GraphFigure) -> _Drawing:
    centres, bends, boxes = lay_out(figure)
    at = {node.name: centre for node, centre in zip(figure.nodes, centres, strict=True)}
    elements = [_ARROWHEAD] if figure.directed else []
    for plate, (corner, (right, bottom)) in zip(figure.plates, boxes, strict=True):
        elements.append(_rectangle(corner, (right, bottom), f'rx="6" fill="none" {_stroke(False)}'))
        elements.append(_label((right - 0.24, bottom - 0.24), plate.label, 15))
    tip = ' marker-end="url(#tip)"' if figure.directed else ""
    for edge, own in zip(figure.edges, bends, strict=True):
        outline = _outline(at[edge.tail], own, at[edge.head], figure.directed)
        elements.append(f'<path d="{outline}" fill="none" {_stroke(edge.marked)}{tip}/>')
    elements += [_node(node, at[node.name]) for node in figure.nodes]
    extent = [corner for centre in centres for corner in _square(centre, RADIUS)]
    return elements, extent + [point for own in (*bends, *boxes) for point in own]


def _outline(tail: Point, bends: tuple[Point, ...], head: Point, directed: bool) -> str:
    # Nodes are drawn over the ends of an undirected edge, so it suits any shape.
    start = _towards(tail, bends[0] if bends else head, directed * RADIUS)
    end = _towards(head, bends[-1] if bends else tail, directed * (RADIUS + _ARROW_LENGTH))
    return f"M{_pixels(start)}{'C' if bends else 'L'}{' '.join(map(_pixels, (*bends, end)))}"


def _towards(centre: Point, target: Point, distance: float) -> Point:
    return between(centre, target, distance / (dist(centre, target) or 1))


def _node(node: Node, centre: Point) -> str:
    outline = _stroke(node.marked) if node.shape in ("circle", "square") else ""
    paint = f'fill="{"#ccc" if node.observed else "white"}" {outline}'
    if node.shape == "square":
        shape = _rectangle(*_square(centre, HALF_SQUARE), paint)
    else:
        shape = _circle(centre, RADIUS, paint)
    size = 15 if is_wide(node.name) else 18
    return shape + _label(centre, "⋯" if node.shape == "dots" else node.name, size)


def _grid(figure: GridFigure) -> _Drawing:
    elements = []
    for row, shades in enumerate(figure.rows, start=1):
        elements.append(_text((0.05, row * PIXEL), str(row), 12))
        for column, shade in enumerate(shades, start=1):
            centre = (column * PIXEL, row * PIXEL)
            fill, ink = ("black", "white") if shade == "B" else ("white", "black")
            paint = f'fill="{fill}" stroke="#888"'
            elements.append(_rectangle(*_square(centre, PIXEL / 2), paint))
            if (row, column) in figure.marked:
                ring = f'fill="none" stroke="{ink}" stroke-width="2"'
                elements.append(_circle(centre, PIXEL / 4, ring))
    width, height = len(figure.rows[0]), len(figure.rows)
    elements += [_text((column * PIXEL, 0.05), str(column), 12) for column in range(1, width + 1)]
    return elements, [(0, 0), ((width + 0.5) * PIXEL, (height + 0.5) * PIXEL)]


def _label(centre: Point, name: str, size: int) -> str:
    """A name as mathematics: letters slant, and digits do not."""
    if (parts := split_subscript(name)) is None:
        return _text(centre, escape(name), size)
    letter, subscript = parts
    text = f'<tspan font-style="italic">{unicode_letter(letter)}</tspan>'
    if not subscript:
        return _text(centre, text, size)
    slant = "" if subscript.isdecimal() else ' font-style="italic"'
    text += f'<tspan dy="4" font-size="{size - 5}"{slant}>{subscript.replace("-", "−")}</tspan>'
    return _text((centre[0], centre[1] - 0.04), text, size)


def _text(centre: Point, markup: str, size: int) -> str:
    x, y = _pixels(centre).split()
    return f'<text x="{x}" y="{y}" dy="{size // 3}" font-size="{size}">{markup}</text>'


def _square(centre: Point, half: float) -> tuple[Point, Point]:
    return (centre[0] - half, centre[1] - half), (centre[0] + half, centre[1] + half)


def _rectangle(corner: Point, far: Point, paint: str) -> str:
    numbers = f"{_pixels(corner)} {_pixels((far[0] - corner[0], far[1] - corner[1]))}".split()
    return '<rect x="{}" y="{}" width="{}" height="{}" {}/>'.format(*numbers, paint)


def _circle(centre: Point, radius: float, paint: str) -> str:
    x, y = _pixels(centre).split()
    return f'<circle cx="{x}" cy="{y}" r="{radius * _PIXELS_PER_CM:g}" {paint}/>'


def _stroke(marked: bool) -> str:
    return f'stroke="black" stroke-width="{3 if marked else 1.2}"'


def _pixels(point: Point) -> str:
    return " ".join(f"{round(value * _PIXELS_PER_CM, 1) + 0:g}" for value in point)
