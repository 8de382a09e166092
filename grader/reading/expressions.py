"""Expressions in symbols. Two are the same if they agree at a fixed set of points."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple

from ..errors import NoValue, Unreadable
from .arithmetic import evaluate_tree
from .characters import GREEK
from .grammar import FIRST_SYMBOL, Tree, parse, written
from .numbers import UNITS, in_grammar_terms
from .pieces import check_definite, is_label, one_line, split_outside
from .remarks import without_introduction

Domain = Literal["count", "positive", "probability", "real"]

POINTS = 12
_WORDS = (
    "exp",
    "sqrt",
    "frac",
    "over",
    "binom",
    "sigmoid",
    "cosh",
    "sinh",
    "tanh",
    "log",
    "ln",
    "pi",
    "e",
)
_ROUNDED = Fraction(1, 500)  # the relative error allowed where decimals were typed
_EXACT = Fraction(1, 10**35)


class Expression(NamedTuple):
    values: tuple[Fraction | None, ...]  # at each point; None where it is undefined
    rounded: bool
    tree: Tree  # with the symbols' names

    @property
    def text(self) -> str:
        return written(self.tree)

    def agrees_with(self, key: "Expression") -> bool:
        known = [
            (own, other)
            for own, other in zip(self.values, key.values, strict=True)
            if other is not None
        ]
        # A factor such as (n - 2)/(n - 2) may fail at a point or two and still be right.
        pairs = [(own, other) for own, other in known if own is not None]
        floor = min(1, sorted(abs(other) for _, other in known)[len(known) // 2] or 1)
        share = _ROUNDED if self.rounded or key.rounded else _EXACT
        close = all(abs(own - other) <= share * max(abs(other), floor) for own, other in pairs)
        return close and len(pairs) >= max(len(known) - 2, 1)


def symbols_in(key: str) -> list[str]:
    """The symbols of a key: Latin or Greek letters, each perhaps with a subscript."""
    words = "|".join(sorted({*_WORDS, *GREEK} - {"e"}, key=len, reverse=True))
    text = split_outside(one_line(key), "=")[-1:]
    found = re.findall(
        rf"(?<![\d.])(?:log_?\d+)|(\d[eE][-+]?\d+)|((?:{words}|[A-Za-z])(?:_\w|_?\d+)?)",
        "".join(text),
    )
    return [name for name in dict.fromkeys(own for _, own in found) if name and not _is_word(name)]


def _is_word(name: str) -> bool:
    return name.rstrip("_0123456789") in _WORDS[:-2] or name in _WORDS


def read_expression(typed: str, symbols: Mapping[str, Domain]) -> Expression:
    return _read_steps(typed, tuple(symbols.items()))


@lru_cache(maxsize=1024)  # a key is read several times, and a class gives the same few answers
def _read_steps(typed: str, domains: tuple[tuple[str, Domain], ...]) -> Expression:
    symbols = dict(domains)
    text = UNITS.sub("", without_introduction(one_line(typed)))
    check_definite(text)
    if not any(name.casefold() == "x" for name in symbols):
        text = text.replace(" x ", "*")
    members = split_outside(text, "[=≈]")
    if len(members) > 1 and is_label(members[0]) and not re.search("[-^]", members[0]):
        del members[0]
    if not 0 < len(members) <= 4:
        raise Unreadable("Give one expression, with at most three steps before it.")
    *steps, last = (_read(member, symbols) for member in members)
    if not all(step.agrees_with(last) for step in steps):
        raise Unreadable("The answer contradicts itself: its sides are not equal.")
    return last


def _read(text: str, symbols: Mapping[str, Domain]) -> Expression:
    marks = {name: chr(FIRST_SYMBOL + index) for index, name in enumerate(symbols)}
    tree = parse(in_grammar_terms(_marked(text, marks)))
    values: list[Fraction | None] = []
    rounded = False
    for point in _points(tuple(symbols.items())):
        try:
            value = evaluate_tree(tree, symbols=dict(zip(marks.values(), point, strict=True)))
        except NoValue as cause:
            values.append(None)
            undefined = cause
        else:
            values.append(value.number)
            rounded = value.approximate
    if all(value is None for value in values):
        raise undefined
    return Expression(tuple(values), rounded, _named(tree, {m: n for n, m in marks.items()}))


def _named(tree: Tree, names: Mapping[str, str]) -> Tree:
    return tuple(
        _named(own, names) if isinstance(own, tuple) else names.get(own, own) for own in tree
    )


def _marked(text: str, marks: Mapping[str, str]) -> str:
    """Swap each symbol for its mark. Case is ignored unless two symbols differ only in that."""
    exact = {name.replace("_", ""): mark for name, mark in marks.items()}
    folded = [name.casefold() for name in exact]
    loose = {
        name.casefold(): mark for name, mark in exact.items() if folded.count(name.casefold()) == 1
    }
    spellings = sorted({*exact, *_WORDS}, key=len, reverse=True)
    pattern = "|".join(
        "_?".join(map(re.escape, own)) + r"(?!\d)" * own[-1].isdigit() for own in spellings
    )

    def swap(match: re.Match[str]) -> str:
        name = match[0].replace("_", "")
        if mark := exact.get(name) or loose.get(name.casefold()):
            return mark
        if name.casefold() in _WORDS:
            return match[0].lower()
        word = next(own[0] for own in re.finditer(r"[^\W\d_]+", text) if own.end() > match.start())
        raise Unreadable(f"'{word}' is not made of the question's symbols.")

    return re.sub(rf"{pattern}|[^\W\d_]", swap, text, flags=re.IGNORECASE)


@lru_cache(maxsize=64)
def _points(domains: tuple[tuple[str, Domain], ...]) -> list[list[Fraction]]:
    symbols, uniform = dict(domains), Random(0).random
    # Each count runs through its small values in an order of its own.
    orders = {name: sorted(range(2, 2 + POINTS), key=lambda _: uniform()) for name in symbols}

    def draw(name: str, index: int) -> Fraction:
        share = Fraction(50 + int(uniform() * 909), 1009)
        by_domain: dict[Domain, Fraction] = {
            "count": Fraction(orders[name][index]),
            "probability": share,
            "positive": 6 * share,
            "real": 6 * share * (-1) ** orders[name][index],
        }
        return by_domain[symbols[name]]

    return [[draw(name, index) for name in symbols] for index in range(POINTS)]
