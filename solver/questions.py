"""The pieces of a question that is written as text: lists of nodes, and events."""

import re
from unicodedata import normalize

from pgmquiz.solver.errors import QueryError, check_nodes
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.models import Variables

_LOOK_ALIKES = str.maketrans(
    {"∣": "|", "│": "|", "⊥": "_|_", "⫫": "_|_", "\u200b": "", "\xa0": " "}
)
_LATEX = re.compile(r"\\(mid|perp)\b")
_NOTHING = ("", "∅")


def plain(question: str) -> str:
    """The question in ASCII signs, however it was pasted."""
    if not question.isascii() or "\\" in question:
        question = _LATEX.sub(lambda m: "|" if m[1] == "mid" else "_|_", question)
        question = normalize("NFC", question).translate(_LOOK_ALIKES).replace("_|__|_", "_|_")
    return question.strip().strip("$")


def split_given(text: str) -> tuple[str, str]:
    """What stands before the bar, and what stands after it."""
    asked, _, given = text.partition("|")
    if "|" in given:
        raise QueryError("there is a second '|'; list all that is given after one, with commas")
    return asked, given


def read_nodes(text: str, model: Variables) -> Nodes:
    text, states = text.strip(" {}"), model.states
    if text in states:
        return (text,)
    nodes = []
    for item in text.split(",") if text not in _NOTHING else ():
        if (node := item.strip()) not in states:
            if "=" in node:
                raise QueryError(
                    f"this question is about nodes, so leave the state out of '{node}'"
                )
            check_nodes([node], states)
        nodes.append(node)
    return tuple(nodes)


def read_event(text: str) -> dict[str, str]:
    event = {}
    for item in text.split(",") if text.strip() not in _NOTHING else ():
        node, sign, state = item.partition("=")
        node = node.strip()
        if not sign:
            raise QueryError(f"'{node}' needs a state, as in {node or 'A'}=1")
        if node in event:
            raise QueryError(f"{node} is named twice; give it one state")
        event[node] = state.strip()
    return event


def read_sides(text: str, model: Variables, sign: str = ";") -> tuple[Nodes, Nodes, Nodes]:
    """The three groups of "A; B | C", where `sign` stands between the first two."""
    left, found, rest = text.partition(sign)
    if not found:
        raise QueryError(f"put '{sign}' between the two sides, as in A{sign} B")
    right, given = split_given(rest)
    return read_nodes(left, model), read_nodes(right, model), read_nodes(given, model)
