"""HTML for the places in Moodle that show text: a field of a question, a gap, and a pop-up.

Variants have most of their paragraphs in common, so those without a figure are written once.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache
from html import escape

from pgmquiz.generator.export.lms.linear_formulas import linear
from pgmquiz.generator.export.lms.markup import LmsHypertext
from pgmquiz.generator.figures.svg import svg
from pgmquiz.generator.formulas.breaks import pieces
from pgmquiz.generator.markup import Element
from pgmquiz.grader.figures import Figure

_FIGURE = "](figure:"
_SPACED = ' style="display: inline-block; margin-bottom: 0.5em"'
_DIGIT_OR_NODE = re.compile(r"([0-9]|(?<![\\A-Za-z])[A-Z](?![A-Za-z]))")
_MANY_COLUMNS = 8
_TIGHT_CELL = ' style="border: 1px solid #999; padding: 0.2em 0.3em; text-align: center"'
# A formula with the signs that touch it. One that is followed by > stands in an alt text.
_FORMULA = r"\\\((?:[^<\\]++|\\[^)<])*+\\\)"
_SIGNED_FORMULA = re.compile(rf"(?:\({_FORMULA}|{_FORMULA}[),.:;?])[),.:;?]*+(?![^<>]*+>)")
_TOUCHING = re.compile(r"\$(?:[),.:;?]|(?<=\(\$))")
# MathJax sets a formula as a box, and a line may break between that and its full stop.
_UNBROKEN = r'<span style="white-space: nowrap">\g<0></span>'


class _Text(LmsHypertext):
    """MathJax never breaks a line, and Moodle cuts off what is too wide for a question."""

    def __init__(self, figures: Mapping[str, Figure]) -> None:
        super().__init__(figures, self._image)

    def source(self, encoded: str) -> str:
        return f"data:image/svg+xml;base64,{encoded}"

    def _image(self, _: str, figure: Figure, description: str) -> str:
        source = self.source(_drawn(figure, description))
        return f'<img src="{source}" alt="{escape(description)}" style="max-width: 100%"/>'

    def blocks(self, markdown: str) -> str:
        return _with_signs_held(super().blocks(markdown), markdown)

    def line(self, markdown: str) -> str:
        return _with_signs_held(super().line(markdown), markdown)

    def formula(self, latex: str) -> str:
        return _wrapping(latex, is_display=False)

    def display(self, latex: str) -> str:
        formula = _wrapping(latex, is_display=True)
        return scrolling(f'<p style="text-align: center">{formula}</p>')

    def table(self, table: Element, *settings: str, **named: str) -> str:
        if len(table.children[0].children) > _MANY_COLUMNS:
            return scrolling(super().table(table, cell_settings=_TIGHT_CELL))
        return scrolling(super().table(table, *settings, **named))


class FieldText(_Text):
    """The text of one field. `files` gathers its figures, which no other field can refer to."""

    def __init__(self, figures: Mapping[str, Figure]) -> None:
        super().__init__(figures)
        self.files: dict[str, str] = {}

    def source(self, encoded: str) -> str:
        # A student can read the file's name, and a figure's id might say what it shows.
        name = f"figure-{len(self.files) + 1}.svg"
        self.files[name] = encoded
        return f"@@PLUGINFILE@@/{name}"

    def blocks(self, markdown: str) -> str:
        write, chunks = super().blocks, filter(None, markdown.split("\n\n"))
        return "\n".join([write(own) if _FIGURE in own else _blocks(own) for own in chunks])


class _PopUpText(_Text):
    """MathJax does not reach a pop-up, and MathML is taken out of it."""

    def formula(self, latex: str) -> str:
        return linear(latex)


def _with_signs_held(html: str, markdown: str) -> str:
    """Most tables and displays have none, which is quicker to see in their Markdown."""
    return _SIGNED_FORMULA.sub(_UNBROKEN, html) if _TOUCHING.search(markdown) else html


def in_gap(markdown: str, figures: Mapping[str, Figure]) -> str:
    """An option or its feedback. Moodle finds no attached file there, so a figure is embedded."""
    html = _Text(figures).line(markdown) if _FIGURE in markdown else _line(markdown)
    return html if html.isalnum() else unfiltered(html)


def beside_button(markdown: str, figures: Mapping[str, Figure]) -> str:
    """Moodle leaves no room between radio buttons, so formulas that wrap would run together."""
    html = in_gap(markdown, figures)
    return html if html.isalnum() else f"<span{_SPACED}>{html}</span>"


@lru_cache(maxsize=4096)
def in_pop_up(markdown: str) -> str:
    """The feedback on a number box."""
    return unfiltered(_PopUpText({}).line(markdown))


def unfiltered(html: str) -> str:
    """Otherwise the emoticon filter puts a picture for the part (h), even in an alt text."""
    return f'<span class="nolink">{html}</span>'


def scrolling(html: str) -> str:
    return f'<div style="overflow: auto hidden; padding-top: 0.2em">{html}</div>'


@lru_cache(maxsize=4096)
def _wrapping(latex: str, is_display: bool) -> str:
    """Where a formula is cut does not depend on its digits and nodes, in which variants differ."""
    parts = _DIGIT_OR_NODE.split(latex)
    return _cut("0".join(parts[::2]), is_display) % tuple(parts[1::2])


@lru_cache(maxsize=4096)
def _cut(latex: str, is_display: bool) -> str:
    """The pieces, with %s in place of each 0."""
    style = r"\displaystyle " if is_display else ""
    cut = (rf"\({style}{escape(own, quote=False)}\)" for own in pieces(latex, is_display))
    return "<wbr/>".join(cut).replace("%", "%%").replace("0", "%s")


@lru_cache(maxsize=4096)
def _blocks(markdown: str) -> str:
    return _Text({}).blocks(markdown)


@lru_cache(maxsize=4096)
def _line(markdown: str) -> str:
    return _Text({}).line(markdown)


@lru_cache(maxsize=1024)
def _drawn(figure: Figure, description: str) -> str:
    return b64encode(svg(figure, description).encode()).decode()
