"""The keys of a model file's question. A reader lists all that a written value may come to."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from pgmquiz.bank.own.material import Material
from pgmquiz.solver.errors import QueryError, check_nodes, suggest
from pgmquiz.solver.files.entries import read_entry
from pgmquiz.solver.files.rows import Place
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.models import Event
from pgmquiz.solver.questions import plain, split_given

Sides = tuple[Nodes, Nodes, Nodes]

_MAX_OPEN_SETTINGS = 10_000


class Key[T](NamedTuple):
    """`read` raises a SolverError that says how to write the value."""

    name: str
    read: Callable[[object, Material], Sequence[T]]


def items(value: object, separator: str = ",") -> list[str]:
    """The members of a list, or of a text with separators."""
    listed = value if isinstance(value, list) else [value]
    if any(isinstance(own, dict | list | bool) for own in listed):
        raise QueryError("write it as text in quotes")
    pieces = (piece for own in listed for piece in str(own).split(separator))
    return [own for own in map(str.strip, pieces) if own not in ("", "∅")]


def symbol_of(name: str, material: Material) -> str:
    """A node may be called by its name in the file, or by its symbol."""
    known = {**{own: own for own in material.outline.states}, **material.symbols}
    check_nodes([name], known)
    return known[name]


def nodes(value: object, material: Material) -> list[Nodes]:
    """Like "A, B"."""
    names = list(filter(None, (own.strip("{ }") for own in items(value))))
    for name in filter(lambda own: "=" in own, names):
        raise QueryError(f"name only nodes here, so leave the state out of '{name}'")
    return [_each_once([symbol_of(name, material) for name in names])]


def node(value: object, material: Material) -> list[str]:
    [found] = nodes(value, material)
    if len(found) != 1:
        raise QueryError('name one node; to draw it, write { one_of = ["A", "B"] }')
    return list(found)


def pair(value: object, material: Material) -> list[tuple[str, str]]:
    """Like "A, B", "A->B" or "A--B"."""
    [found] = nodes([re.sub(r"->|→|--|–", ",", own) for own in items(value)], material)
    if len(found) != 2:
        raise QueryError('name two nodes, like "A, B"')
    return [(found[0], found[1])]


def event(value: object, material: Material) -> list[Event]:
    """Like "A=1, B", where the state of B is to be drawn."""
    settings = [_setting(item, material) for item in written_settings(value)]
    named = _each_once([own for own, _ in settings])
    events: list[Event] = []
    for states in product(*(own for _, own in settings)):
        events.append(dict(zip(named, states, strict=True)))
        if len(events) > _MAX_OPEN_SETTINGS:
            raise QueryError("too many states are left open; give some, as in A=1")
    return events


def written_settings(value: object) -> list[str]:
    """Like A=1, from a text, a list or a table."""
    return [f"{n}={s}" for n, s in value.items()] if isinstance(value, dict) else items(value)


def _setting(item: str, material: Material) -> tuple[str, Sequence[str]]:
    name, sign, state = map(str.strip, item.partition("="))
    symbol = symbol_of(name, material)
    states = material.outline.states[symbol]
    if sign and state not in states:
        raise QueryError(f"{name} has no state '{state}'; {suggest(state, states)}")
    return symbol, [state] if sign else states


def statements(value: object, material: Material) -> list[tuple[Sides, ...]]:
    """Like ["A _|_ B", "A _|_ B, C | D"]."""
    if not (written := items(value, ";")):
        raise QueryError('list at least one, like ["A _|_ B | C"]')
    return [tuple(_sides(own, material) for own in written)]


def _sides(text: str, material: Material) -> Sides:
    left, sign, rest = plain(text).partition("_|_")
    sides = [nodes(own, material)[0] for own in (left, *split_given(rest))] if sign else [(), ()]
    if not (sides[0] and sides[1]):
        raise QueryError(f"write '{text}' like A _|_ B | C")
    _each_once([own for side in sides for own in side])
    return sides[0], sides[1], sides[2]


def number(value: object, _: Material) -> list[Fraction]:
    """One number, or a range."""
    return read_entry(value, Place(""), whole_steps=True)


def numbers(value: object, material: Material) -> list[tuple[Fraction, ...]]:
    """A list of fixed numbers."""
    found = [number(own, material) for own in items(value)]
    if any(len(own) > 1 for own in found):
        raise QueryError("give fixed numbers here, or leave the key out to have them drawn")
    return [tuple(own[0] for own in found)]


def _each_once(named: Sequence[str]) -> Nodes:
    if len(set(named)) < len(named):
        raise QueryError(f"{max(named, key=named.count)} is named twice; keep one")
    return tuple(named)


QUERY, GIVEN = Key("query", event), Key("given", event)
NODE, CLAIMS, ORDER = Key("node", node), Key("claims", statements), Key("order", nodes)
BETWEEN, OBSERVED = Key("between", pair), Key("observed", nodes)
