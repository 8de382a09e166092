"""Tables of text as people save them, and as spreadsheets will open them."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pgmquiz.grader.errors import GraderError
from pgmquiz.solver.text import read_text

Columns = Mapping[str, Sequence[str]]  # each column, and the headings that may stand for it


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    overflows: bool  # whether it has more cells than there are headings


def read_table(
    path: Path, required: Columns, optional: Columns, encoding: str | None = None
) -> tuple[list[Row], str]:
    """The rows under the first line that has the required headings, and the file's encoding."""
    text, used_encoding = read_text(path, encoding)
    lines = io.StringIO(text, newline="").readlines()
    for start, line in enumerate(lines):
        headings = set(map(_heading, re.split("[,;\t|]", line)))
        if all(headings.intersection(names) for names in required.values()):
            return _rows(path, lines, start, {**required, **optional}), used_encoding
    raise GraderError(f"{path} has no header line with the columns {', '.join(required)}; add one")


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).casefold()


def _rows(path: Path, lines: list[str], start: int, columns: Columns) -> list[Row]:
    delimiter = max(",;\t|", key=lines[start].count)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    line = start + 1
    try:
        headings = list(map(_heading, next(reader)))
        places = _places(path, headings, columns)
        width = max(index for index, heading in enumerate(headings) if heading) + 1
        line += 1
        for cells in reader:
            if any(map(str.strip, cells)) and list(map(_heading, cells)) != headings:
                padded = cells + [""] * width
                named = {column: padded[index] for column, index in places.items()}
                rows.append(Row(line, named, any(map(str.strip, cells[width:]))))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise GraderError(
            f"{path}, line {line}: {error}; check the quotation marks and the length of its cells"
        ) from None
    return rows


def _places(path: Path, headings: list[str], columns: Columns) -> dict[str, int]:
    """The position of each column. Its own name outranks the other names for it."""
    places = {}
    for column, names in columns.items():
        if name := next((name for name in names if name in headings), None):
            if headings.count(name) > 1:
                raise GraderError(f"{path} has two columns named '{name}'; rename one")
            places[column] = headings.index(name)
    return places


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV that Excel reads as UTF-8, and in which no cell is taken for a formula."""
    output = io.StringIO()
    csv.writer(output).writerows([_inert(cell) for cell in row] for row in rows)
    return "\ufeff" + output.getvalue()


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
