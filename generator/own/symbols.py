"""A short symbol for each node, since formulas and figures have no room for names."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from string import ascii_uppercase

from pgmquiz.generator.escaping import split_subscript
from pgmquiz.solver.files.rows import Place

_SHORT_WORD = re.compile(r"[A-Z][A-Za-z]{1,5}")


def chosen_symbols(names: Sequence[str], wanted: Mapping[str, str]) -> dict[str, str]:
    """A name like A or x1 is its own symbol. Another gets its initial, or a later letter."""
    taken: dict[str, str] = {}
    for name, symbol in wanted.items():
        place = Place(f"nodes.{name}.symbol")
        if not _is_symbol(symbol) and not _SHORT_WORD.fullmatch(symbol):
            raise place.error("use a letter other than p, as in A or x1, or a short word like Rain")
        if _typed(symbol) in taken or (symbol in names and symbol not in wanted):
            raise place.error(f"another node is written {symbol}; choose a different symbol")
        taken[_typed(symbol)] = name
    symbols = dict(wanted)
    for name in names:
        if name not in symbols and _is_symbol(name) and _typed(name) not in taken:
            symbols[name] = taken[_typed(name)] = name
    # First choices come first, so that Slept does not take the L of Late.
    for choices in (1, None):
        for name in (own for own in names if own not in symbols):
            free = (own for own in islice(_candidates(name), choices) if _typed(own) not in taken)
            if chosen := next(free, None):
                symbols[name], taken[_typed(chosen)] = chosen, name
    return {name: symbols[name] for name in names}


def _is_symbol(name: str) -> bool:
    return name != "p" and split_subscript(name) is not None


def _typed(symbol: str) -> str:
    """Two symbols must differ in more than a student's typing may."""
    return symbol.replace("_", "").casefold()


def _candidates(name: str) -> Iterator[str]:
    plain = unicodedata.normalize("NFKD", name)
    if numbered := re.fullmatch(r"([A-Za-z])\D*(\d{1,2})", plain):
        yield numbered[1].upper() + numbered[2]
    capitals, letters = re.findall("[A-Z]", plain[:1].upper() + plain.title()[1:]), plain.upper()
    # P reads as a probability, and Z as a partition function.
    yield from (own for own in (*capitals, *letters) if own in ascii_uppercase and own not in "PZ")
    yield from (f"X{number}" for number in count(1))
