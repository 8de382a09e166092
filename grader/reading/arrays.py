"""Vectors, tables and pixel grids. Every entry is read as any other number is."""

import re
from collections.abc import Sequence
from fractions import Fraction
from os.path import commonprefix

from ..errors import Unreadable
from .characters import check_length
from .numbers import read_number
from .pieces import (
    check_definite,
    is_label,
    one_line,
    split_outside,
    unwrapped,
    without_brackets,
    without_label,
)

Vector = tuple[Fraction, ...]
Grid = tuple[str, ...]  # rows of B and W

# The clearest first. A comma with no space after it may be a decimal comma, so it comes last.
_SEPARATORS = ("[;&|]", ", | and ", " ", ",", "[, ;]")
# Keys are written so, and a manifest has thousands of them to read.
_AS_STORED = re.compile(r"\((?:-?\d+(?:[./]\d+)?, )+-?\d+(?:[./]\d+)?\)", re.ASCII)
_TRANSPOSE = re.compile(r"(?<=[])}]) ?(?:\^ ?[({]?T[)}]?|'|\.T)$")
_ENTRY_LABEL = re.compile(r"(?!\\|e\^|exp|ln|log|sqrt)[^\W\d][^=]*=|\w+ ?:")
_FACTOR_AFTER = re.compile(r"(?P<entries>.*[])}]) ?/ ?(?P<factor>[\d.]+)")
_FACTOR_BEFORE = re.compile(
    r"(?P<factor>\(\d+/[\d.]+\)|\d+/[\d.]+(?= ?\*)|\\frac\{\d+\}\{[\d.]+\})"
    r" ?\*? ?(?P<entries>[([].*)"
)
_SHADES = {
    **dict.fromkeys(("black", "b", "-1", "-", "■", "⬛", "●", "█"), "B"),
    **dict.fromkeys(("white", "w", "+1", "1", "+", "□", "⬜", "○"), "W"),
}
_SHADE = re.compile("|".join(map(re.escape, sorted(_SHADES, key=len, reverse=True))))


def read_vector(
    typed: str, length: int | None = None, labels: Sequence[str] = (), whole: bool = False
) -> Vector:
    """The entries, which must be `length` in number if that is known.

    With `labels`, the entries may also be named, in any order. If they are `whole`, bits may
    be run together, as in 101.
    """
    check_length(typed)
    if _AS_STORED.fullmatch(typed) and length in (None, typed.count(",") + 1):
        return tuple(map(read_number, typed[1:-1].split(", ")))
    if named := _by_label(typed, labels, r";|,(?!\d)| and "):
        return tuple(map(read_number, named))
    text, scale, _ = _body(typed)
    if whole and length and length > 2 and re.fullmatch(rf"[01]{{{length}}}", text):
        text = " ".join(text)
    return tuple(scale * entry for entry in _entries(text, length))


def _by_label(typed: str, labels: Sequence[str], separator: str) -> list[str]:
    """The values in "P(A=1) = 0.6, P(A=0) = 0.4", if their names differ as `labels` do."""
    if not labels:
        return []
    text = without_brackets(one_line(typed))
    check_definite(text)
    pieces = [_named(piece) for piece in split_outside(text, separator)]
    if len(pieces) != len(labels) or min(map(len, pieces)) < 2:
        return []
    values = dict(zip(_differences([own[0] for own in pieces]), pieces, strict=True))
    wanted = _differences(labels)
    if sorted(values) != sorted(wanted):
        return []
    return [" = ".join(values[label][1:]) for label in wanted]


def _named(piece: str) -> list[str]:
    """A name and what follows it. A colon comes first, for the sake of "A=0: 0.4"."""
    if spaced := re.fullmatch(r"([^\W\d_]{3,}) ([-\d.][^=:]*)", piece):
        return list(spaced.groups())
    at_colon = split_outside(piece, ":")
    return at_colon if len(at_colon) == 2 else split_outside(piece, "[=≈]")


def _differences(names: Sequence[str]) -> list[str]:
    """What is left of each name without the start and the end that all of them share."""
    bare = [re.sub(r"[^a-z0-9-]", "", name.casefold()) for name in names]
    for _ in ("start", "end"):
        shared = len(commonprefix(bare))  # noqa: RUF071 (names, not paths)
        bare = [name[shared:][::-1] for name in bare]
    return bare


def read_table(
    typed: str, shape: tuple[int, int] | None = None, labels: Sequence[str] = ()
) -> tuple[Vector, ...]:
    """With `labels`, the rows may also be named, in any order."""
    if shape and (named := _by_label(typed, labels, ";")):
        return tuple(read_vector(row, shape[1]) for row in named)
    text, scale, transposed = _body(typed)
    rows = _rows(text, (shape[1], shape[0]) if shape and transposed else shape)
    scaled = [tuple(scale * entry for entry in row) for row in rows]
    return tuple(zip(*scaled, strict=True) if transposed else scaled)


def _rows(text: str, shape: tuple[int, int] | None) -> tuple[Vector, ...]:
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
    text = without_label(one_line(re.sub("(?m)^- ", "-", typed), listed=True)).casefold()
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


def _body(typed: str) -> tuple[str, Fraction, bool]:
    """The entries as text, the factor outside their brackets, and whether they are transposed."""
    text = re.sub(r"<([^<>]*)>", r"(\1)", one_line(typed))
    check_definite(text.replace("...", ""))
    *before, last = split_outside(text, "[=≈:]") or [""]
    introduced = before and (is_label(before[0]) or re.search(r"[(\[]", before[0]))
    if introduced and last[0] in "([{" and len(split_outside(last, "[,; ]")) == 1:
        text = last  # after a label, or after working
    elif before and is_label(before[0]):
        text = text[len(before[0]) :]
    text, transposed = _TRANSPOSE.subn("", text.lstrip("=≈: "))
    text, scale = _unscaled(text)
    # Entries go by position here, so labels of their own could only mislead.
    if any(_ENTRY_LABEL.match(piece) for piece in split_outside(text, "[,;]")):
        raise Unreadable("The entries should have no labels.")
    one_piece = len(split_outside(text, "[,; &]")) == 1
    return without_brackets(text) if one_piece else text, scale, bool(transposed)


def _unscaled(text: str) -> tuple[str, Fraction]:
    """The inside of (1/11)(5, 6) or [5, 6]/11, and the factor."""
    if (inside := unwrapped(text)) is not None:
        return inside, Fraction(1)
    for pattern, factor in ((_FACTOR_AFTER, "1/({})"), (_FACTOR_BEFORE, "{}")):
        match = pattern.fullmatch(text)
        inside = unwrapped(match["entries"]) if match else None
        if match and inside and len(split_outside(inside, "[,;&]")) > 1:
            return inside, read_number(factor.format(match["factor"]))
    return text, Fraction(1)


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
