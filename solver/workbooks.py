"""The sheets of a workbook, as the text that their cells show."""

import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pgmquiz.solver.errors import SolverError
from pgmquiz.solver.text import read_bytes

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_CELLS, MAX_UNPACKED_MEGABYTES = 5_000_000, 100

Sheet = list[list[str]]

# In the XML of an xlsx sheet: the place of a cell that holds something, and of one with no result.
_CELL = rb'<(?:\w+:)?c (?=[^<>]*\br="([A-Z]{1,3})(\d{1,7})")'
_FILLED = re.compile(_CELL + rb"[^<>]*[^/<>]>(?!</)")
_UNCALCULATED = re.compile(_CELL + rb'(?![^<>]*t="str")[^<>]*><f>[^<]*</f>(?!<v>[^<])')


def read_sheets(path: Path) -> dict[str, Sheet]:
    """Hidden sheets are left out."""
    from python_calamine import CalamineError

    content = read_bytes(path)
    try:
        if content.startswith(b"PK"):
            _check_package(content, path)
        return dict(_sheets(content, path))
    except (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise SolverError(f"{path} is not a workbook ({error}); save it again") from None


def _check_package(content: bytes, path: Path) -> None:
    """The library sets memory aside for every cell up to the last, and takes no limit."""
    package = ZipFile(io.BytesIO(content))
    parts = [own for own in package.infolist() if own.filename.endswith(".xml")]
    if sum(own.file_size for own in parts) > MAX_UNPACKED_MEGABYTES * 10**6:
        raise SolverError(
            f"{path} unpacks to more than {MAX_UNPACKED_MEGABYTES} MB; copy the table to a new file"
        )
    for xml in (package.read(own) for own in parts if "worksheets/" in own.filename):
        if b"<f>" in xml and (cell := _UNCALCULATED.search(xml)):
            raise SolverError(
                f"{path}: the formula in {(cell[1] + cell[2]).decode()} has no stored result; "
                "open the file in a spreadsheet, and save it again"
            )
        height, columns = 0, {b""}
        for cell in _FILLED.finditer(xml):
            height = max(height, int(cell[2]))
            columns.add(cell[1])
        _check_extent(height, max(map(_column_number, columns)), path)


def _column_number(letters: bytes) -> int:
    return sum((own - ord("A") + 1) * 26**place for place, own in enumerate(reversed(letters)))


def _check_extent(height: int, width: int, path: Path) -> None:
    if height * width > MAX_CELLS:
        raise SolverError(
            f"{path} reaches row {height:,} and column {width:,}, which is more than "
            f"{MAX_CELLS:,} cells; delete the rows and columns beyond the table"
        )


def _sheets(content: bytes, path: Path) -> Iterator[tuple[str, Sheet]]:
    from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

    def shown(cell: object) -> str:
        """A date comes out as 2027-05-11, which marking recognises."""
        if isinstance(cell, float):
            return f"{cell:.15g}"
        return cell.value if isinstance(cell, CellError) else str(cell)

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    has_merges = path.suffix.casefold() != ".ods"
    for name in (m.name for m in book.sheets_metadata if m.visible == SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        last_row, last_column = sheet.end or (0, 0)
        _check_extent(last_row + 1, last_column + 1, path)
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        rows = [list(map(shown, row)) if row.count("") < len(row) else [] for row in cells]
        for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
            _fill_down(rows[top : bottom + 1], column)
        yield name, rows


def _fill_down(rows: Sheet, column: int) -> None:
    """A cell that is merged downwards speaks for each of its rows."""
    if rows and column < len(rows[0]):
        for row in filter(None, rows[1:]):
            row[column] = rows[0][column]
