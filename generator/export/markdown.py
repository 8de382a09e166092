"""Markdown that reads well both on GitHub and in a terminal."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from pgmquiz.generator.escaping import markdown_text
from pgmquiz.generator.export.sheet import Document, Item, Request
from pgmquiz.generator.figures.mermaid import mermaid
from pgmquiz.generator.figures.svg import svg
from pgmquiz.generator.jinja import template
from pgmquiz.generator.markup import Element, parse, plain
from pgmquiz.grader.figures import Figure, GraphFigure

# GitHub takes a backslash before punctuation as a Markdown escape, even inside maths.
_SPELLED_OUT = {r"\{": r"\lbrace ", r"\}": r" \rbrace ", r"\,": " "}
_ESCAPED_PUNCTUATION = re.compile(r"\\[{},]")
_SHORT_SUBSCRIPT = re.compile(r"_\{([0-9])\}")


def write(request: Request) -> Document:
    images: dict[str, str] = {}

    def draw(item: Item, element: Element) -> str:
        figure, description = item.figures[element.text], plain(element)
        if request.stem is None:
            return f"```{_inline(figure)}\n```\n\n*{markdown_text(description)}*"
        name = f"{request.stem}-{item.view.id}-{element.text}.svg"
        images[name] = svg(figure, description)
        return f"![{markdown_text(description)}]({quote(name, errors='surrogateescape')})"

    text = template("layouts/sheet.md").render(
        course=request.manifest.page.course,
        sheets=request.sheets(),
        write=lambda markdown, item: rewrite(markdown, partial(draw, item)),
        text=markdown_text,
    )
    return Document(text.rstrip() + "\n", images)


def _inline(figure: Figure) -> str:
    """The language and the content of a fenced block."""
    if isinstance(figure, GraphFigure):
        return f"mermaid\n{mermaid(figure)}"
    lines = [" " + "".join(f"{column:3}" for column in range(1, len(figure.rows[0]) + 1))]
    for row, shades in enumerate(figure.rows, start=1):
        cells = enumerate(shades, start=1)
        pixels = (f"({s})" if (row, column) in figure.marked else f" {s} " for column, s in cells)
        lines.append(f"{row} {''.join(pixels)}".rstrip())
    return "\n".join(["text", *lines])


def rewrite(markdown: str, draw: Callable[[Element], str] = plain) -> str:
    """Stored Markdown for reading: columns lined up, and each figure as `draw` gives it."""
    return "\n\n".join(_write(block, draw) for block in parse(markdown))


def _write(element: Element, draw: Callable[[Element], str]) -> str:
    match element.kind:
        case "text":
            return markdown_text(element.text)
        case "math":
            return f"${_formula(element.text)}$"
        case "display":
            return f"$${_formula(element.text)}$$"
        case "figure":
            return draw(element)
        case "table":
            return _table([[_write(cell, draw) for cell in r.children] for r in element.children])
    inner = [_write(child, draw) for child in element.children]
    if element.kind == "list":
        return "\n".join(f"- {line}" for line in inner)
    mark = {"strong": "**", "emphasis": "*"}.get(element.kind, "")
    return mark + "".join(inner) + mark


def _formula(latex: str) -> str:
    spelled = _ESCAPED_PUNCTUATION.sub(lambda found: _SPELLED_OUT[found[0]], latex)
    return _SHORT_SUBSCRIPT.sub(r"_\1", " ".join(spelled.split()))


def _table(rows: list[list[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    lines = [" | ".join(map(str.ljust, row, widths, strict=True)) for row in rows]
    lines.insert(1, " | ".join("-" * width for width in widths))
    return "\n".join(f"| {line} |" for line in lines)
