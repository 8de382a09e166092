"""A part's key as it is printed in the last hint and in the solution."""

from typing import Any, NamedTuple

from pgmquiz.bank import parts
from pgmquiz.bank.parts.assignments import Assignment
from pgmquiz.bank.parts.numbers import Numeric
from pgmquiz.bank.reals import as_fraction, is_rational
from pgmquiz.generator import notation
from pgmquiz.generator.escaping import symbol
from pgmquiz.generator.values import braces, links, symbols
from pgmquiz.grader.tolerance import figures_to_print
from pgmquiz.solver.closed_forms import Real

# A number, or an entry of a vector, whose fraction has more digits than this is printed rounded.
_LONGEST_KEY, _LONGEST_ENTRY = 10, 7


class Key(NamedTuple):
    """`text` is LaTeX if `is_maths`, and otherwise Markdown. `rest` follows it, never in bold."""

    text: str
    rest: str = ""
    is_maths: bool = True
    is_rounded: bool = False

    @property
    def in_prose(self) -> str:
        if not self.is_maths:
            return self.text
        return f"{'about ' * self.is_rounded}${self.text}{self.rest}$"

    @property
    def bold(self) -> str:
        if not self.is_maths:
            return f"**{self.text}**"
        # \mathbf would set the letters of a formula upright.
        font = r"\boldsymbol" if any(map(str.isalpha, self.text)) else r"\mathbf"
        return f"{font}{{{self.text}}}{self.rest}"

    @property
    def bold_in_prose(self) -> str:
        return f"{'about ' * self.is_rounded}${self.bold}$" if self.is_maths else self.bold


def printed_key(ask: parts.Ask[Any]) -> Key:
    match ask:
        case Numeric():
            return _numbers(ask)
        case parts.Expression():
            return Key(ask.value if isinstance(ask.value, str) else notation.closed(ask.value))
        case parts.NodeSet():
            return Key(braces([node for node in ask.nodes if node in ask.value]))
        case parts.NodeSets() if ask.value:
            return Key(", ".join(map(braces, ask.ordered(ask.value))))
        case parts.Arrows() if ask.value:
            return Key(links(ask.ordered(ask.value), ask.directed))
        case parts.Ordering():
            return Key(symbols(ask.value))
        case parts.Product():
            return Key(notation.product(ask.value))
        case Assignment():
            return Key(f"({', '.join(map(notation.state, ask.value.values()))})")
        case parts.Matching() if not all(item.isdecimal() for item in ask.value):
            pairs = (f"${symbol(item)}$: {ask.label(own)}" for item, own in ask.value.items())
            return Key(", ".join(pairs), is_maths=False)
    return Key(ask.typed(ask.value), is_maths=False)


def _numbers(ask: Numeric[Any]) -> Key:
    is_rounded = not all(ask.exact or _is_short(ask, value) for value in ask.flat(ask.value))

    def figures(value: Real) -> int:
        return figures_to_print(as_fraction(value), ask.tolerance)

    def entry(value: Real) -> str:
        return notation.approx(value, figures(value) + 1) if is_rounded else ask.entry_text(value)

    if isinstance(ask, parts.Number):
        text = entry(ask.value)
        rest = notation.decimal(as_fraction(ask.value), figures(ask.value)) if "/" in text else ""
        return Key(text, rest, is_rounded=is_rounded)
    rows = ask.value if isinstance(ask, parts.Table) else [ask.value]
    text = "; ".join(", ".join(map(entry, row)) for row in rows)
    return Key(f"({text})", is_rounded=is_rounded)


def _is_short(ask: Numeric[Any], value: Real) -> bool:
    if not is_rational(value):
        return False
    text, limit = (
        ask.entry_text(value),
        _LONGEST_KEY if isinstance(ask, parts.Number) else _LONGEST_ENTRY,
    )
    return "/" not in text or sum(map(str.isdigit, text)) <= limit
