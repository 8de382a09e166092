"""Putting labelled rows in order. A row is never matched by its position."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from pgmquiz.solver.errors import ModelError, show_event, suggest
from pgmquiz.solver.models import States

MAX_ENTRIES, MAX_SCOPE = 2_000_000, 32


class Place(NamedTuple):
    """Where in a file something stands, such as "line 12" or "nodes.A.p"."""

    name: str

    def error(self, message: str) -> ModelError:
        return ModelError(f"{self.name}: {message}" if self.name else message)


def check_declared(nodes: Iterable[str], states: States, place: Place) -> None:
    for node in nodes:
        if node not in states:
            raise place.error(f"there is no node '{node}'; {suggest(node, states)}")


def check_tables(scopes: Iterable[Sequence[str]], states: States) -> None:
    """Before any is built, since a default or a range fills a table of any size."""
    entries = 0
    for scope in scopes:
        if len(scope) > MAX_SCOPE:
            raise ModelError(f"the table on {scope[-1]} and others has over {MAX_SCOPE} nodes")
        entries += prod(len(states[node]) for node in scope)
        if entries > MAX_ENTRIES:
            raise ModelError(
                f"with the one on {', '.join(scope)}, the tables have more than {MAX_ENTRIES:,} "
                "entries; remove some edges or states"
            )


def ordered_rows[T](
    nodes: Sequence[str],
    states: States,
    labelled: Iterable[tuple[Place, Sequence[str], T]],
    table: Place,
    default: T | None = None,
) -> list[T]:
    """One row for each setting of `nodes`, the last varying fastest."""
    rows: dict[tuple[str, ...], T] = {}
    known = {node: set(states[node]) for node in nodes}
    for place, labels, row in labelled:
        if len(labels) != len(nodes):
            raise place.error(f"a row needs one state for each of ({', '.join(nodes)})")
        for node, label in zip(nodes, labels, strict=True):
            if label not in known[node]:
                raise place.error(f"{node} has no state '{label}'; {suggest(label, states[node])}")
        if tuple(labels) in rows:
            raise place.error(f"{_row_name(nodes, labels)} is given twice; remove one")
        rows[tuple(labels)] = row
    ordered = []
    for setting in product(*[states[node] for node in nodes]):
        if (found := rows.get(setting, default)) is None:
            raise table.error(f"{_row_name(nodes, setting)} is missing; add it")
        ordered.append(found)
    return ordered


def _row_name(nodes: Sequence[str], labels: Sequence[str]) -> str:
    return (
        f"the row for {show_event(dict(zip(nodes, labels, strict=True)))}" if nodes else "the row"
    )
