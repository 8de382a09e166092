"""The Bayesian Interchange Format, for discrete variables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod

from pgmquiz.solver.errors import ModelError, RowError
from pgmquiz.solver.files.rows import Place, check_declared, check_tables, ordered_rows
from pgmquiz.solver.files.tokens import Tokens
from pgmquiz.solver.models import BayesNet, States

# Commas are optional wherever they occur, so they are dropped along with the comments.
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|("[^"\n]*"|[][{}();|]|(?:[^][\s{}();|,/]|/(?![/*]))+)""",
    re.DOTALL,
)
_PUNCTUATION = frozenset("[]{}();|")


@dataclass
class _Block:
    """A `probability` block as it is written."""

    place: Place
    parents: list[str]
    rows: list[tuple[Place, Sequence[str], list[str]]] = field(default_factory=list)
    whole: dict[str, list[str]] = field(default_factory=dict)  # its `table` and its `default`


def read_bif(text: str) -> BayesNet:
    tokens = Tokens(text, _TOKEN)
    states: dict[str, list[str]] = {}
    blocks: dict[str, _Block] = {}
    while tokens.upcoming is not None:
        match tokens.expect("network", "variable", "probability"):
            case "network":
                _names(tokens, until="{")
                _skip_properties(tokens)
                tokens.expect("}")
            case "variable":
                _variable(tokens, states)
            case _:
                _probability(tokens, blocks)
    for node, block in blocks.items():
        check_declared([node, *block.parents], states, block.place)
    check_tables(([*block.parents, node] for node, block in blocks.items()), states)
    rows = {node: _rows(node, block, states) for node, block in blocks.items()}
    if missing := [node for node in states if node not in blocks]:
        raise ModelError(f"{missing[0]} has no probability block; add one")
    try:
        return BayesNet(states, {node: block.parents for node, block in blocks.items()}, rows)
    except RowError as error:
        block = blocks[error.node]
        places = [place for place, labels, _ in block.rows if labels == list(error.given.values())]
        raise [*places, block.place][0].error(str(error)) from None


def _names(tokens: Tokens, until: str) -> list[str]:
    names = []
    while (word := tokens.take(f"'{until}'")) != until:
        if word in _PUNCTUATION and (word, until) != ("|", ")"):
            raise tokens.place.error(f"expected '{until}', but found '{word}'")
        if word != "|":
            names.append(word.strip('"'))
    return names


def _numbers(tokens: Tokens) -> list[str]:
    numbers = []
    while tokens.upcoming is not None and tokens.upcoming not in _PUNCTUATION:
        numbers.append(tokens.number())
    tokens.expect(";")
    return numbers


def _skip_properties(tokens: Tokens) -> None:
    while tokens.upcoming == "property":
        while tokens.take("';'") != ";":
            pass


def _variable(tokens: Tokens, states: dict[str, list[str]]) -> None:
    node = " ".join(_names(tokens, until="{"))
    if node in states:
        raise tokens.place.error(f"{node} is declared twice; remove one")
    _skip_properties(tokens)
    for word in ("type", "discrete", "["):
        tokens.expect(word)
    size = tokens.count("the number of states")
    for word in ("]", "{"):
        tokens.expect(word)
    states[node] = _names(tokens, until="}")
    if len(set(states[node])) != size or len(states[node]) != size:
        raise tokens.place.error(
            f"{node} should list {size} different states; put quotes round any that has a space"
        )
    tokens.expect(";")
    _skip_properties(tokens)
    tokens.expect("}")


def _probability(tokens: Tokens, blocks: dict[str, _Block]) -> None:
    tokens.expect("(")
    node, *parents = _names(tokens, until=")") or [""]
    if node in blocks:
        raise tokens.place.error(f"{node} has a second probability block; remove one")
    blocks[node] = block = _Block(tokens.place, parents)
    tokens.expect("{")
    _skip_properties(tokens)
    while (word := tokens.expect("(", "table", "default", "}")) != "}":
        if word == "(":
            block.rows.append((tokens.place, _names(tokens, until=")"), _numbers(tokens)))
        elif word in block.whole:
            raise tokens.place.error(f"{node} has a second {word}; remove one")
        else:
            block.whole[word] = _numbers(tokens)
        _skip_properties(tokens)


def _rows(node: str, block: _Block, states: States) -> list[list[str]]:
    if (table := block.whole.get("table")) is None:
        where = Place(f"{block.place.name}, table of {node}")
        return ordered_rows(block.parents, states, block.rows, where, block.whole.get("default"))
    count = prod(len(states[parent]) for parent in block.parents)
    size = count * len(states[node])
    if block.rows or len(table) != size:
        raise block.place.error(
            f"the table of {node} needs {size} numbers, with decimal points, and no rows beside it"
        )
    # In a `table`, the node's own state varies slowest.
    return [table[row::count] for row in range(count)]
