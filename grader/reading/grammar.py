"""The one grammar of typed arithmetic, for numbers and for expressions in symbols."""

import os
import re
import sys
from binascii import crc32
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import Unreadable
from .literals import DIGITS
from .pieces import check_brackets

if TYPE_CHECKING:
    from lark import Lark

Tree = tuple[Any, ...]  # the name of a rule, then its operands

# A question's symbols are swapped for these private characters before parsing.
FIRST_SYMBOL = 0xE100
MAX_SYMBOLS = 64

_GRAMMAR = rf"""
?start: sum
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
?signed: adjacent | "-" signed -> negate | "+" signed
?adjacent: power | adjacent closed_power -> juxtapose
?power: atom | atom "^" exponent -> raise_to | call
?closed_power: closed | closed "^" exponent -> raise_to | call
?exponent: power | "-" power -> negate | "+" power
?call: FUNCTION bare -> call | FUNCTION group -> call | FUNCTION group "^" exponent -> call_raised
?bare: NUMBER -> number | CONSTANT -> constant | SYMBOL -> symbol
?atom: NUMBER -> number | MIXED -> mixed | closed | atom "%" -> percent
?closed: group | CONSTANT -> constant | SYMBOL -> symbol | "\\frac" braced braced -> fraction
?group: "(" sum ")" -> group | "[" sum "]" -> group | braced
?braced: "{{" sum "}}" -> group
FUNCTION.2: /exp|ln|log(_?\{{(2|10|e)\}}|_(2|10|e)|(2|10)(?= ?[([{{]))?/
    | /sqrt|√|sigmoid|cosh|sinh|tanh/
CONSTANT: /e|pi/
SYMBOL: /[{chr(FIRST_SYMBOL)}-{chr(FIRST_SYMBOL + MAX_SYMBOLS - 1)}]/
MIXED.2: /\d+ (?!0)\d+\/\d+(?![\d.,]| \d)/
NUMBER: /{DIGITS}/
%ignore " "
"""
_SIMPLE = re.compile(r"(\d*[.,]?\d+)(%)?|(\d+)/(\d+)|\\frac\{(\d+)\}\{(\d+)\}")
_SIGNS = {"add": " + ", "subtract": " - ", "multiply": "*", "juxtapose": "*", "divide": "/"}
_SIGNS |= {"fraction": "/", "raise_to": "^"}
_ATOMS = ("number", "constant", "symbol", "call")


def parse(text: str) -> Tree:
    # The commonest answers are recognised at a glance, which saves loading the parser too.
    if simple := _SIMPLE.fullmatch(text):
        decimal, percent, *sides = simple.groups()
        if decimal:
            return ("percent", ("number", decimal)) if percent else ("number", decimal)
        return ("fraction", *(("number", side) for side in sides if side))
    check_brackets(text)
    parser = _parser()
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        tree: Any = parser.parse(text)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unreadable("The answer stops short.") from None
        raise _unexpected(text, error.token.start_pos or 0) from None
    except UnexpectedCharacters as error:
        raise _unexpected(text, error.pos_in_stream or 0) from None
    return tuple(tree)


def written(tree: Tree) -> str:
    """The tree as text, with every product spelled out, to show how it was read."""
    rule, *operands = tree
    if rule in _SIGNS:
        tight = rule in ("fraction", "raise_to")
        left, right = (
            _operand(own) if tight or own[0] == "fraction" else written(own) for own in operands
        )
        return left + _SIGNS[rule] + right
    if rule in ("call", "call_raised"):
        raised = "".join(f"^{_operand(exponent)}" for exponent in operands[2:])
        return f"{operands[0]}({written(ungrouped(operands[1]))}){raised}"
    if rule in ("group", "negate", "percent"):
        return {"group": "({})", "negate": "-{}", "percent": "{}%"}[rule].format(written(*operands))
    return f"({operands[0]})" if rule == "mixed" else str(operands[0])


def _operand(tree: Tree) -> str:
    inner = ungrouped(tree)
    return written(inner) if inner[0] in _ATOMS else f"({written(inner)})"


def ungrouped(tree: Tree) -> Tree:
    return ungrouped(tree[1]) if tree[0] == "group" else tree


@cache
def _parser() -> "Lark":
    # Loaded on first use, since most answers are a plain number or fraction.
    from lark import Lark, __version__

    class Builder:
        def __default__(self, rule: str, operands: list[Any], _: object) -> Tree:
            return (rule, *operands)

    # Building its tables takes a third of a short command, so lark keeps them with our bytecode.
    # It writes in place, hence the spare name: processes that start together must not share one.
    edition = f"{crc32(_GRAMMAR.encode()):x}-{__version__}-{sys.implementation.cache_tag}"
    kept = Path(__file__).with_name("__pycache__") / f"grammar-{edition}.lark"
    spare = kept.with_suffix(f".{os.urandom(6).hex()}")
    tables = str(kept if os.access(kept, os.R_OK) else spare)
    parser = Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=Builder(), cache=tables)
    with suppress(OSError):
        spare.replace(kept)
    return parser


def _unexpected(text: str, position: int) -> Unreadable:
    pieces = re.finditer(r"\\?[^\W\d]+|[\d.]+|.", text)
    piece = next(found[0] for found in pieces if found.end() > position)
    if not piece.isprintable():
        return Unreadable("A symbol is out of place.")
    return Unreadable(f"'{piece}' cannot be read here.")
