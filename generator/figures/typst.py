"""A figure as Typst, for a PDF or a PNG. templates/layouts/figures.typ.j2 has its functions."""

from collections.abc import Sequence
from itertools import batched

from pgmquiz.generator.escaping import split_caption, symbol, typst_data, typst_string
from pgmquiz.generator.figures.layout import Point
from pgmquiz.generator.figures.shapes import Box, Disc, Label, Paint, Path, Shape, draw
from pgmquiz.generator.formulas.typst import typst_formula
from pgmquiz.generator.jinja import template
from pgmquiz.generator.typesetter import Typeset, typeset
from pgmquiz.grader.figures import Figure

PNG_PIXELS_PER_CM = 75
_AT_ONCE = 25  # fewer take longer, and more take more memory


def typst_figure(figure: Figure, description: str) -> str:
    shapes, corner, (width, height) = draw(figure)
    painted = "\n".join(_shape(shape, corner) for shape in shapes)
    words, letter = split_caption(figure.caption)
    caption = f"{typst_string(words)}, {f'${letter}$' if letter else 'none'}"
    size = f"{width:.2f}cm, {height:.2f}cm"
    return f"drawing({size}, {caption}, {typst_data(description)}, {{\n{painted}\n}})"


def pngs(figures: Sequence[Figure]) -> Typeset:
    """One image for each figure, with its caption."""
    layout, ppi = template("layouts/images.typ"), PNG_PIXELS_PER_CM * 2.54
    drawings = batched((typst_figure(figure, "") for figure in figures), _AT_ONCE, strict=False)
    batches = [typeset(layout.render(drawings=own), ppi) for own in drawings]
    missing = dict.fromkeys(character for own in batches for character in own.missing)
    return Typeset([file for own in batches for file in own.files], "".join(missing))


def _shape(shape: Shape, origin: Point) -> str:
    def at(point: Point) -> str:
        return f"({point[0] - origin[0]:.3f}cm, {point[1] - origin[1]:.3f}cm)"

    match shape:
        case Disc(centre, radius, paint):
            return f"disc({at(centre)}, {radius:.3f}cm, {_paint(paint)})"
        case Box(corner, far, paint, rounding):
            return f"oblong({at(corner)}, {at(far)}, radius: {rounding}cm, {_paint(paint)})"
        case Path("curve", (start, *rest), paint):
            points = list(map(at, rest))
            cubics = (
                f"curve.cubic({', '.join(points[i : i + 3])})" for i in range(0, len(rest), 3)
            )
            return f"place(curve({_paint(paint)}, curve.move({at(start)}), {', '.join(cubics)}))"
        case Path("line", (start, end), paint):
            return f"place(line(start: {at(start)}, end: {at(end)}, stroke: {_stroke(paint)}))"
        case Path(_, corners, paint):
            return f"place(polygon({_paint(paint)}, {', '.join(map(at, corners))}))"
    assert isinstance(shape, Label)
    return f"name({at(shape.centre)}, {shape.size}cm, ${typst_formula(symbol(shape.name))}$)"


def _paint(paint: Paint) -> str:
    fill = f'rgb("{paint.fill}")' if paint.fill else "none"
    return f"fill: {fill}, stroke: {_stroke(paint)}"


def _stroke(paint: Paint) -> str:
    return f'{paint.width}cm + rgb("{paint.line}")' if paint.line else "none"
