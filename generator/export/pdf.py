"""PDF, typeset by Typst, so that no TeX is needed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import batched, pairwise

from pgmquiz.generator.escaping import curled, typst_data, typst_string
from pgmquiz.generator.export.arrangement import (
    arranged,
    display_pieces,
    has_side_figure,
    wordy_columns,
)
from pgmquiz.generator.export.sheet import Document, Item, Request, Sheet, first_few, lacking_glyphs
from pgmquiz.generator.figures.typst import typst_figure
from pgmquiz.generator.formulas.breaks import pieces
from pgmquiz.generator.formulas.typst import typst_formula
from pgmquiz.generator.jinja import template
from pgmquiz.generator.markup import Element, plain
from pgmquiz.generator.typesetter import typeset
from pgmquiz.grader.course import Page

# No line may end inside d-separation or I-map.
_LETTER_AND_HYPHEN, _UNBROKEN = re.compile(r"\b[A-Za-z]-(?=[a-z])"), r"\g<0>\\u{2060}"
# Typst needs up to 4 MB for each problem, so a longer sheet is set a few problems at a time.
_MOST_WHOLE, _STRETCH = 60, 10
_MEND = "install a font that has the script, or use html"


def write(request: Request) -> Document:
    """Each sheet is typeset by itself, since Typst holds a whole document in memory."""
    sheets, notices = list(request.sheets()), list[str]()

    def typeset_sheet(sheet: Sheet) -> bytes:
        files, missing = zip(*_stretches(sheet, request.manifest.page), strict=True)
        lacking = "".join(dict.fromkeys("".join(missing)))
        notices.extend(lacking_glyphs(lacking, sheet.heading, "no font here has", _MEND))
        return _joined(files) if len(files) > 1 else files[0]

    files = map(typeset_sheet, sheets)
    content = for_duplex(files) if len(sheets) > 1 else next(files)
    return Document(content, notices=first_few(notices))


def _stretches(sheet: Sheet, page: Page) -> Iterator[tuple[bytes, str]]:
    """A PDF of each run of problems, with the characters that it lacks."""
    is_whole, first_page = len(sheet.items) <= _MOST_WHOLE, 1
    for items in [sheet.items] if is_whole else batched(sheet.items, _STRETCH, strict=False):
        source = template("layouts/sheet.typ").render(
            sheet=replace(sheet, items=items),
            page=page,
            is_whole=is_whole,
            first_page=first_page,
            write=_text,
            blocks=_blocks,
            string=typst_string,
            data=typst_data,
        )
        [file], missing = typeset(source)
        yield file, missing
        first_page += 0 if is_whole else _pages_in(file)


def _pages_in(file: bytes) -> int:
    import pypdfium2

    with pypdfium2.PdfDocument(file) as document:
        return len(document)


def for_duplex(files: Iterable[bytes]) -> bytes:
    """The documents in one, each starting on the front of a new sheet of paper."""
    return _joined(files, is_duplex=True)


def _joined(files: Iterable[bytes], is_duplex: bool = False) -> bytes:
    import pypdfium2

    # With no clock and no random id, the same sheets give the same bytes.
    pypdfium2.raw.FPDF_SetSandBoxPolicy(pypdfium2.raw.FPDF_POLICY_MACHINETIME_ACCESS, False)
    output = BytesIO()
    with pypdfium2.PdfDocument.new() as joined:
        for file in files:
            with pypdfium2.PdfDocument(file) as own:
                joined.import_pages(own)
                if is_duplex and len(own) % 2:
                    joined.new_page(*own.get_page_size(0)).close()
        joined.save(output)
    body, word, trailer = output.getvalue().rpartition(b"trailer")
    return b"".join([body, word, re.sub(rb"/ID\[.*?\]", b"", trailer)])


def _text(markdown: str, item: Item) -> str:
    """A paragraph stays on the page of the formula, list or table that it leads up to."""
    blocks = list(arranged(markdown))
    written = [_write(block, item) for block in blocks]
    for index, (block, following) in enumerate(pairwise(blocks)):
        if block.kind == "paragraph" != following.kind:
            written[index] = f"#held[{written[index]}]"
    return "\n\n".join(written)


def _blocks(markdown: str, item: Item) -> list[str]:
    return [_write(block, item) for block in arranged(markdown)]


def _write(element: Element, item: Item) -> str:
    match element.kind:
        case "text":
            return "#" + _LETTER_AND_HYPHEN.sub(_UNBROKEN, typst_string(curled(element.text))) + ";"
        case "math":
            return "#sym.zws;".join(map(_piece, pieces(element.text)))
        case "display":
            own = (typst_formula(piece, True) for piece in display_pieces(element.text))
            return f"#centred[{'#sym.zws;'.join(f'#box(${piece}$);' for piece in own)}]"
        case "figure":
            return typst_figure(item.figures[element.text], plain(element))
        case "table":
            sides = "".join(
                "left + horizon," if own else "center + horizon," for own in wordy_columns(element)
            )
            head, *body = (_write(row, item) for row in element.children)
            return f"ruled(({sides}), ({head}), {''.join(body)})"
    inner = [_write(child, item) for child in element.children]
    match element.kind:
        case "exhibits" if has_side_figure(element, item.figures):
            return f"#beside({', '.join(inner)})"
        case "exhibits":
            # Captions line up below figures, and headings above tables.
            edge = "top" if any(own.kind == "table" for own in element.children) else "bottom"
            return f"#exhibits({edge}, {', '.join(inner)})"
        case "list" | "row":
            cells = "".join(f"[{own}]," for own in inner)
            return f"#list({cells})" if element.kind == "list" else cells
        case "strong" | "emphasis":
            return f"#{'strong' if element.kind == 'strong' else 'emph'}[{''.join(inner)}];"
    return "".join(inner)


def _piece(latex: str) -> str:
    """The box keeps Typst from breaking a line inside p(A=1)."""
    formula = f"${typst_formula(latex)}$"
    if any(own in latex for own in (r"\frac", r"\prod", r"\sum")):
        return f"#tall({formula});"
    return formula if " " not in formula else f"#box({formula});"
