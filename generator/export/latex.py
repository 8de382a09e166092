"""One editable LaTeX file that plain pdflatex compiles."""

import re
import textwrap
from itertools import groupby

from pgmquiz.generator.escaping import latex_text
from pgmquiz.generator.export.sheet import Document, Item, Request
from pgmquiz.generator.figures.tikz import tikz
from pgmquiz.generator.jinja import template
from pgmquiz.generator.markup import Element, parse, plain

# A longer table is set in two halves, side by side, if they fit.
_LONG_TABLE = 12
_HALF_PAGE = 48  # characters
_LONG_FORMULA = 24  # characters


def write(request: Request) -> Document:
    return Document(
        template("layouts/sheet.tex").render(
            title=request.manifest.title, items=request.items(), write=_text, text=latex_text
        )
    )


def _text(markdown: str, item: Item) -> str:
    """Blocks of LaTeX. Figures and tables that follow one another share a line if they fit."""
    text = ""
    for floats, group in groupby(parse(markdown), key=lambda b: b.kind in ("figure", "table")):
        if floats:
            row = "\n\\beside\n".join(_write(block, item) for block in group)
            text += f"\n\\begin{{exhibits}}\n{row}\n\\end{{exhibits}}"
            continue
        for block in group:
            # A blank line before or after a display would start a new paragraph there.
            attached = block.kind in ("display", "list") or text.endswith(r"\]")
            starts_step = block.children[:1] and block.children[0].kind == "strong"
            text += ("\n" if attached and not starts_step else "\n\n") + _write(block, item)
    return text.strip()


def _write(element: Element, item: Item) -> str:
    match element.kind:
        case "text":
            return latex_text(element.text)
        case "math":
            return f"${_breakable(element.text)}$"
        case "display":
            return rf"\[ {element.text} \]"
        case "figure":
            comment = textwrap.indent(textwrap.fill(plain(element), 96), "% ")
            return f"{comment}\n{tikz(item.figures[element.text])}"
        case "table":
            return _table([[_write(cell, item) for cell in r.children] for r in element.children])
    inner = [_write(child, item) for child in element.children]
    if element.kind == "list":
        items = "".join(f"  \\item {line}\n" for line in inner)
        return f"\\begin{{bullets}}\n{items}\\end{{bullets}}"
    command = {"strong": "textbf", "emphasis": "emph"}.get(element.kind)
    return rf"\{command}{{{''.join(inner)}}}" if command else "".join(inner)


def _breakable(formula: str) -> str:
    """TeX breaks a formula only at a sign, which a long list or product may not have."""
    if len(formula) < _LONG_FORMULA:
        return formula
    return re.sub(r"[,;] |\)\\,", lambda gap: gap[0] + r"\allowbreak ", formula)


def _table(rows: list[list[str]]) -> str:
    head, *body = rows
    width = sum(
        max(len(re.sub(r"\\[a-z]+|[$_{}]", "", cell)) for cell in own) + 3
        for own in zip(*rows, strict=True)
    )
    if len(body) <= _LONG_TABLE or width > _HALF_PAGE:
        return _tabular(head, body)
    half = (len(body) + 1) // 2
    return f"{_tabular(head, body[:half])}\n\\beside\n{_tabular(head, body[half:])}"


def _tabular(head: list[str], body: list[list[str]]) -> str:
    first, *rest = (" & ".join(row) + r" \\" for row in (head, *body))
    lines = "".join(
        f"  {line}\n" for line in (r"\toprule", first, r"\midrule", *rest, r"\bottomrule")
    )
    return f"\\begin{{tabular}}{{{'c' * len(head)}}}\n{lines}\\end{{tabular}}"
