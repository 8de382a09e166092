"""Tables as people save them: text with any common separator, or a workbook."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pgmquiz.solver.errors import SolverError
from pgmquiz.solver.text import read_text
from pgmquiz.solver.workbooks import MAX_CELLS, WORKBOOKS, read_sheets

Fit = Callable[[Sequence[str]], int]  # how well a row would serve as the header; 0 if not at all

MAX_LINES = 2**20  # as many as a spreadsheet has
MAX_ROW_LINES = HEADER_REACH = 200

# Of two that serve equally, the first is taken: a comma is likelier to be part of a heading.
_SEPARATORS = "\t;,|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


class Row(NamedTuple):
    """`fault` says why the cells cannot be trusted, if they cannot."""

    line: int
    cells: list[str]
    fault: str = ""


class Table(NamedTuple):
    """`repeats` are the lines that were set aside because they look like the header again."""

    source: str
    headings: list[str]
    rows: list[Row]
    repeats: list[Row]


def read_tables(path: Path, fit: Fit, encoding: str | None = None) -> tuple[list[Table], str]:
    """The file's table, or one for each sheet that has a header, and the name of its encoding."""
    if path.suffix.casefold() in WORKBOOKS:
        return list(_sheets(path, fit)), path.suffix[1:].casefold()
    text, used_encoding = read_text(path, encoding)
    return tables_in(text, path.name, fit), used_encoding


def tables_in(text: str, source: str, fit: Fit) -> list[Table]:
    if max(map(text.count, "\r\n")) > MAX_LINES:
        raise SolverError(f"{source} has more than {MAX_LINES:,} lines; split it")
    lines = io.StringIO(text, newline="").readlines()
    declared = _DECLARED_SEPARATOR.fullmatch(lines[0]) if lines else None
    reach = range(bool(declared), min(len(lines), HEADER_REACH))
    starts = [(n, own) for n in reach for own in (declared[1] if declared else _SEPARATORS)]
    header = _best_fit([_first_record(lines[n : n + MAX_ROW_LINES], own) for n, own in starts], fit)
    return [] if header is None else [_table(source, _records(lines, *starts[header]))]


def _best_fit(rows: Sequence[Sequence[str]], fit: Fit) -> int | None:
    fits = [fit(list(filter(None, cells))) for cells in rows]
    return fits.index(max(fits)) if any(fits) else None


def _reader(lines: Iterator[str] | list[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _first_record(lines: list[str], separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(_reader(lines, separator))
    return []


def _records(lines: list[str], start: int, separator: str) -> Iterator[Row]:
    """A line that breaks the quoting is set aside, and reading goes on from the next."""
    end = start

    def remaining() -> Iterator[str]:
        nonlocal end
        while end < len(lines):
            end += 1
            yield lines[end - 1]

    while (start := end) < len(lines):
        try:
            yield Row(start + 1, next(_reader(islice(remaining(), MAX_ROW_LINES), separator)))
        except csv.Error as error:
            end = start + 1
            yield Row(end, [lines[start].rstrip()], f"{error}; check its quotation marks")


def _sheets(path: Path, fit: Fit) -> Iterator[Table]:
    sheets = read_sheets(path)
    for name, rows in sheets.items():
        if (header := _best_fit(rows[:HEADER_REACH], fit)) is not None:
            source = f"{path.name}, sheet {name}" if len(sheets) > 1 else path.name
            yield _table(source, (Row(*own) for own in enumerate(rows[header:], start=header + 1)))


def _table(source: str, rows: Iterator[Row]) -> Table:
    top, headings, _ = next(rows)
    width = max(index for index, own in enumerate(headings) if own.strip()) + 1
    folded = list(map(plain_heading, headings[:width]))
    kept: list[Row] = []
    repeats: list[Row] = []
    filled = (row for row in rows if "".join(row.cells).strip())
    for count, row in enumerate(filled, start=1):
        if count * width > MAX_CELLS:
            raise SolverError(
                f"{source} has more than {MAX_CELLS:,} cells; delete any needless columns"
            )
        if "".join(row.cells[width:]).strip():
            fault = f"the row has more cells than the header on line {top}; put each cell in quotes"
            kept.append(row._replace(fault=fault))
            continue
        cells = row.cells[:width] + [""] * (width - len(row.cells))
        is_repeat = all(map(_is_same_heading, cells, folded, strict=True))
        (repeats if is_repeat else kept).append(Row(row.line, cells, row.fault))
    return Table(source, headings[:width], kept, repeats)


def _is_same_heading(cell: str, folded: str) -> bool:
    return plain_heading(cell) == folded


def plain_heading(cell: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", cell.replace("ı", "i")).casefold())
