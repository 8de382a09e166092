"""Vectors, tables and pixel grids. Every entry is read as any other number is."""

import re
from fractions import Fraction

from ..errors import Unreadable
from .numbers import read_number
from .pieces import one_line, split_outside, unwrapped, without_brackets, without_label

Vector = tuple[Fraction, ...]
Grid = tuple[str, ...]  # rows of B and W

# The clearest first. A comma with no space after it may be a decimal comma, so it comes last.
_SEPARATORS = ("[;&|]", ", | and ", " ", ",", "[, ;]")
_SHADES = {
    **dict.fromkeys(("black", "b", "-1", "-", "■", "⬛", "●", "█"), "B"),
    **dict.fromkeys(("white", "w", "+1", "1", "+", "□", "⬜", "○"), "W"),
}
_SHADE = re.compile("|".join(map(re.escape, sorted(_SHADES, key=len, reverse=True))))


def read_vector(typed: str, length: int | None = None) -> Vector:
    """The entries, which must be `length` in number if that is known."""
    return _entries(_body(typed), length)


def read_table(typed: str, shape: tuple[int, int] | None = None) -> tuple[Vector, ...]:
    text = _body(typed)
    bracketed = [unwrapped(piece) for piece in split_outside(text, "[,; ]")]
    rows = [row for row in bracketed if row] if all(bracketed) else split_outside(text, ";")
    if shape is None:
        table = tuple(_entries(row, None) for row in rows)
        if len(set(map(len, table))) != 1:
            raise Unreadable("The rows are not all of one length.")
        return table
    height, width = shape
    if len(rows) == height:
        return tuple(_entries(row, width, "Each row") for row in rows)
    if len(rows) not in (1, height * width):
        raise Unreadable(f"The table needs {height} rows of {width} entries.")
    flat = _entries(text, height * width, "The table")
    return tuple(flat[start : start + width] for start in range(0, len(flat), width))


def read_grid(typed: str, shape: tuple[int, int] | None = None) -> Grid:
    text = without_label(one_line(typed)).casefold()
    if stray := re.search(r"[^][(){}\s,;/|&'\"]+", _SHADE.sub(" ", text)):
        raise Unreadable(f"'{stray[0]}' is not a pixel.")
    lines = re.split(r"[;/]|[])}]" if re.search(r"[];/)}]", text) else r"(?<=\w\w)[ ,]+", text)
    rows = ["".join(_SHADES[shade] for shade in _SHADE.findall(line)) for line in lines]
    rows = [row for row in rows if row]
    height, width = shape or (len(rows), len(rows[0]) if rows else 0)
    flat = "".join(rows)
    by_rows = re.search(r"[];/)}]", text) and len(rows) > 1
    if not flat or len(flat) != height * width or (by_rows and {*map(len, rows)} != {width}):
        raise Unreadable(f"The image needs {height} rows of {width} pixels.")
    return tuple(flat[start : start + width] for start in range(0, len(flat), width))


def _body(typed: str) -> str:
    text = re.sub(r"(?<=[])}]) ?\^ ?\(?(?:T|\\top)\)?$|^(?:np\.)?array(?=\()", "", one_line(typed))
    text = without_brackets(without_label(text))
    return text if len(split_outside(text, "[,; &]")) > 1 else without_brackets(text)


def _entries(text: str, length: int | None, what: str = "The answer") -> Vector:
    cause = None
    for separator in _SEPARATORS:
        pieces = split_outside(text, separator)
        if len(pieces) == length or (length is None and len(pieces) > 1):
            try:
                return tuple(map(read_number, pieces))
            except Unreadable as unreadable:
                cause = cause or unreadable
    if cause:
        raise cause
    if length is None:
        return (read_number(text),)
    advice = " With decimal commas, put semicolons between them." * bool(re.search(r"\d,\d", text))
    raise Unreadable(f"{what} needs {length} entries.{advice}")
