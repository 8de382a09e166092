"""Parts that are answered entry by entry: a vector, a table, or a grid of pixels."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..credit import entry_credit, set_credit
from ..numerals import describe
from ..reading.arrays import Grid, Vector, read_grid, read_table, read_vector
from ..tolerance import figures_asked, read_tolerance, tolerance_around
from .numeric import outside_unit_range
from .part import Diagnosis, Part

Table = tuple[Vector, ...]


class _NumbersPart(Part, frozen=True, kw_only=True):
    """The tolerance applies to each entry by itself.

    With `labels`, such as the states of a node, a vector's entries or a table's rows may be named.
    """

    probability: bool = False
    labels: tuple[str, ...] = ()

    @property
    def figures(self) -> int | None:
        return figures_asked(self.tolerance)

    def flat(self, value: Sequence[Any]) -> Vector:
        raise NotImplementedError

    def place(self, index: int) -> str:
        raise NotImplementedError

    @cached_property
    def margins(self) -> list[tuple[Fraction, Fraction]]:
        return [(key, read_tolerance(self.tolerance, key)) for key in self.flat(self.key)]

    def right(self, given: Vector, target: Vector) -> list[bool]:
        entries = zip(given, target, self.margins, strict=True)
        # A whole entry of the key has no margin, but a mistaken or followed one may be rounded.
        return [
            abs(own - aim)
            <= (tolerance_around(aim, *margin) or read_tolerance(self.tolerance, aim))
            for own, aim, margin in entries
        ]

    def matches(self, value: Sequence[Any], target: Sequence[Any]) -> bool:
        return all(self.right(self.flat(value), self.flat(target)))

    def out_of_range(self, value: Sequence[Any]) -> Diagnosis | None:
        faults = map(outside_unit_range, self.flat(value)) if self.probability else ()
        return next(filter(None, faults), None)

    def credit(self, value: Sequence[Any]) -> float:
        given, keys = self.flat(value), (self.key, *self.other_keys)
        return max(entry_credit(given, self.right(given, self.flat(key))) for key in keys)

    def diagnose(self, value: Sequence[Any]) -> Diagnosis | None:
        given, key = self.flat(value), self.flat(self.key)
        if all(self.right(tuple(sorted(given)), tuple(sorted(key)))):
            return Diagnosis("wrong-order", "These are the right numbers in the wrong places.")
        if (total := sum(given)) and all(
            self.right(tuple(g * sum(key) / total for g in given), key)
        ):
            return Diagnosis("wrong-scale", "The proportions are right, but not the total.")
        wrong = [self.place(i) for i, right in enumerate(self.right(given, key)) if not right]
        if self.also or len(wrong) == len(key):
            return None
        return Diagnosis("wrong-entries", f"Look again at {'; '.join(wrong)}.")


class VectorPart(_NumbersPart, frozen=True, kw_only=True, tag="vector"):
    @property
    def example(self) -> str:
        return "Give the numbers alone, in the order asked, like (1/97, 0.0103)."

    def read_key(self, text: str) -> Vector:
        return read_vector(text) if text == self.with_bases(self.answer) else self.read(text)

    def read(self, typed: str) -> Vector:
        return read_vector(typed, len(self.key), self.labels, whole=self.tolerance == "0")

    def show(self, value: Vector) -> str:
        return f"({', '.join(map(describe, value))})"

    def flat(self, value: Sequence[Any]) -> Vector:
        return tuple(value)

    def place(self, index: int) -> str:
        return f"entry {index + 1}"


class TablePart(_NumbersPart, frozen=True, kw_only=True, tag="table"):
    @property
    def example(self) -> str:
        return "Give the numbers alone, row by row, like 11, 12; 21, 22."

    def read_key(self, text: str) -> Table:
        return read_table(text) if text == self.with_bases(self.answer) else self.read(text)

    def read(self, typed: str) -> Table:
        return read_table(typed, (len(self.key), len(self.key[0])), self.labels)

    def show(self, value: Table) -> str:
        return "; ".join(", ".join(map(describe, row)) for row in value)

    def flat(self, value: Sequence[Any]) -> Vector:
        return tuple(entry for row in value for entry in row)

    def place(self, index: int) -> str:
        return _cell(index, len(self.key[0]))


class GridPart(Part, frozen=True, kw_only=True, tag="grid"):
    """A black-and-white image. Credit counts only the changes from `start`, if there is one."""

    start: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self._origin

    @cached_property
    def _origin(self) -> str:
        return (
            "".join(self._stored_value(self.start)) if self.start else "B" * len("".join(self.key))
        )

    @property
    def example(self) -> str:
        return "Write B or -1 for black and W or +1 for white, with / or a new line after each row."

    def read_key(self, text: str) -> Grid:
        return read_grid(text) if text == self.answer else self.read(text)

    def read(self, typed: str) -> Grid:
        return read_grid(typed, (len(self.key), len(self.key[0])))

    def show(self, value: Grid) -> str:
        return "/".join(value)

    def credit(self, value: Grid) -> float:
        if self.also or len(set("".join(value))) == 1:
            return 0.0
        changed, due = (_differences(own, self._origin) for own in (value, self.key))
        return set_credit(changed, due, len(self._origin))

    def diagnose(self, value: Grid) -> Diagnosis | None:
        wrong = sorted(_differences(value, "".join(self.key)))
        places = "; ".join(_cell(index, len(self.key[0])) for index in wrong)
        return None if self.also else Diagnosis("wrong-entries", f"Look again at {places}.")


def _differences(grid: Grid, flat: str) -> frozenset[int]:
    pairs = enumerate(zip("".join(grid), flat, strict=True))
    return frozenset(index for index, (one, other) in pairs if one != other)


def _cell(index: int, width: int) -> str:
    return f"row {index // width + 1}, column {index % width + 1}"
