"""One row of a table in a TOML model, and every row that its ranges allow."""

from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod

from pgmquiz.solver.exact import exact_sum
from pgmquiz.solver.files.entries import is_drawn, read_entry
from pgmquiz.solver.files.rows import Place, ordered_rows
from pgmquiz.solver.models import BINARY, States
from pgmquiz.solver.outlines import Row

MAX_ROW_CHOICES = 200_000

_REST = "rest"


class RowReader:
    """It serves one file, so that the limit on choices holds for all the rows together."""

    def __init__(self, states: States) -> None:
        self.states, self._choices = states, 0

    def read(self, value: object, node: str, place: Place) -> list[Row]:
        """Every row that it may be."""
        cells = _cells(value, node, self.states, place)
        entries = [read_weight(cell, place) for cell in cells if cell != _REST]
        choices = prod(map(len, entries))
        if _REST not in cells and choices == 1:
            return [[own[0] for own in entries]]
        if cells.count(_REST) != 1:
            raise place.error(f'write "{_REST}" for just one entry, which makes the row sum to 1')
        if (highest := max(map(max, entries), default=Fraction(0))) > 1:
            raise place.error(f"{_shown(highest)} is more than 1; write a probability such as 0.25")
        self._choices += choices if choices > 1 else 0
        if self._choices > MAX_ROW_CHOICES:
            raise place.error(
                f"the ranges so far allow over {MAX_ROW_CHOICES:,} rows; use larger steps"
            )
        return _completed(entries, cells.index(_REST), choices == 1, place)


def _completed(entries: list[list[Fraction]], at: int, is_fixed: bool, place: Place) -> list[Row]:
    """With the rest of the probability put in at `at`."""
    rows: list[Row] = [[*own[:at], 1 - exact_sum(own), *own[at:]] for own in product(*entries)]
    # A state must not become impossible by the luck of the draw.
    is_intended = is_fixed or len(entries) == 1
    if not (possible := [row for row in rows if row[at] > 0 or (row[at] == 0 and is_intended)]):
        raise place.error(f'the other entries leave nothing for the "{_REST}"; lower them')
    for index, choices in enumerate(entries if len(possible) < len(rows) else ()):
        if unused := set(choices) - {row[index + (index >= at)] for row in possible}:
            raise place.error(f'{_shown(min(unused))} leaves nothing for the "{_REST}"; lower it')
    return possible


def _cells(value: object, node: str, states: States, place: Place) -> list[object]:
    """What is written for each state."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and not is_drawn(value):
        for key in (key for key, entry in value.items() if isinstance(entry, list)):
            raise place.error(f"'{key}' has a list; to draw from it, write {{ one_of = [...] }}")
        entries = [(place, [label], entry) for label, entry in value.items()]
        other = _REST if len(states[node]) == 2 and value else None
        return ordered_rows([node], states, entries, place, other)
    if sorted(states[node]) != list(BINARY):
        raise place.error(f"give a list of probabilities, one each for {', '.join(states[node])}")
    return [value if state == "1" else _REST for state in states[node]]


def read_weight(value: object, place: Place, whole_steps: bool = False) -> list[Fraction]:
    numbers = read_entry(value, place, whole_steps)
    if min(numbers) < 0:
        raise place.error(f"{_shown(min(numbers))} is negative")
    return numbers


def _shown(number: Fraction) -> str:
    return f"{Decimal(number.numerator) / number.denominator:.6g}"
