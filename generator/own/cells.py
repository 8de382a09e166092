"""What the cells of an instructor's table mean, however a spreadsheet wrote them."""

import re
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from unicodedata import category, normalize

from pgmquiz.bank.own.material import MISSING
from pgmquiz.grader.reading.dates import DATE
from pgmquiz.solver.errors import suggest
from pgmquiz.solver.files.rows import Place
from pgmquiz.solver.spreadsheets import Table

_NUMBER = re.compile(
    r"[-+]?(\d+([.,]\d*)?|[.,]\d+|\d{1,3}( \d{3})+([.,]\d+)?"
    r"|\d([.,]\d+[eE][-+]?|[eE][-+])\d\d?)"  # a code such as 2E1 is no number
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")
# The last are a spreadsheet's errors, such as #DIV/0!, and #N/A in several languages.
_UNRECORDED = re.compile(r"\??|n/?a|n\.a\.|nan|null|#[\w/¡¿]+[!?]|#n/\w|#nv")
_PLACEHOLDERS = ("-", "--", "–", "—", ".", "```")
_TOTAL = re.compile(r"(grand )?totale?s?:?|sum(me|a)?:?|gesamt\w*:?|toplam:?", re.IGNORECASE)


def plain(cell: str) -> str:
    return " ".join(normalize("NFC", cell).split())


def as_number(cell: str) -> Decimal | None:
    text = normalize("NFKC", cell).replace("−", "-")
    if not _NUMBER.fullmatch(text) or any(category(own) == "No" for own in cell):  # such as 2²
        return None
    return Decimal(text.replace(",", ".").replace(" ", "")).normalize() + 0


def _value(cell: str) -> str:
    """A number has one spelling."""
    return cell if (number := as_number(cell)) is None else f"{number:f}"


class Cells:
    """Reads columns that have the same states. Cells that differ only in capitals are one state."""

    def __init__(self, table: Table, states: Sequence[str] | None, has_commas: bool) -> None:
        self._table, self._states, self._has_decimal_commas = table, states, has_commas
        self._spellings = {_value(state).casefold(): state for state in states or ()}

    def column(self, place: int, name: str) -> list[str]:
        cells = [row.cells[place] for row in self._table.rows]
        meanings: dict[str, str] = {}
        for index, cell in enumerate(cells):
            if cell not in meanings:
                meanings[cell] = self._read(plain(cell), name, self._line(index))
        values = [meanings[cell] for cell in cells]
        if not self._states:
            self._check_alike(values, name)
        return values

    def _line(self, index: int) -> Place:
        return Place(f"{self._table.source}, line {self._table.rows[index].line}")

    def _check_alike(self, values: list[str], name: str) -> None:
        seen = set(values) - {MISSING}
        if _TOTAL.fullmatch(values[-1]) and values.count(values[-1]) == 1:
            raise self._line(-1).error(
                f"this seems to be a row of totals; delete it, or list the `states` of {name}"
            )
        dates = sorted(own for own in seen if re.fullmatch(r"\d\S+", own) and DATE.fullmatch(own))
        if 0 < len(dates) < len(seen):
            raise self._line(values.index(dates[0])).error(
                f"a spreadsheet seems to have turned a value of {name} into the date {dates[0]}; "
                "format the column as text and type it again, or list the column's `states`"
            )
        for stray in _strays(seen):
            raise self._line(values.index(stray)).error(
                f"'{stray}' is unlike the rest of {name}; correct it, leave the cell empty if it "
                "was not recorded, or list the column's `states` if it is one"
            )

    def _read(self, cell: str, name: str, at: Place) -> str:
        if (found := _GROUPED.fullmatch(cell)) and (found[1] == "," or self._has_decimal_commas):
            mend = "use a point, or no comma" if found[1] == "," else "use no point in thousands"
            raise at.error(f"'{cell}' could be read in two ways; {mend}")
        if (folded := (value := _value(cell)).casefold()) in self._spellings:
            return self._spellings[folded]
        if _UNRECORDED.fullmatch(folded):
            return MISSING
        if self._states:
            raise at.error(f"{name} has no state '{cell}'; {suggest(cell, self._states)}")
        for sign in filter(lambda own: own in ",|;" or category(own) == "Cc", value):
            raise at.error(f"a value cannot hold {sign!r}, so take it out of {cell!r} in {name}")
        return self._spellings.setdefault(folded, value)


def has_decimal_commas(table: Table) -> bool:
    cells = (plain(cell) for row in table.rows for cell in row.cells if "," in cell)
    return any(_DECIMAL_COMMA.fullmatch(own) and not _GROUPED.fullmatch(own) for own in cells)


def _strays(values: Collection[str]) -> Iterable[str]:
    """Those that may stand for a gap, or for a number: a lone dash, or a word among numbers."""
    words = sorted(own for own in values if as_number(own) is None)
    if len(values) - len(words) > max(2, len(words)):
        return words
    return [own for own in words if own in _PLACEHOLDERS and "+" not in values]
