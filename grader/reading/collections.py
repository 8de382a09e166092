"""Sets, sets of sets, lists of edges, and orderings."""

import re
from itertools import pairwise

from ..errors import Unreadable
from .names import Names
from .pieces import (
    check_definite,
    one_line,
    split_outside,
    unwrapped,
    without_brackets,
    without_doubled_brackets,
    without_label,
)

Edge = tuple[str, str]

_NOTHING = re.compile(
    r"[∅Øø⌀]|\\?(?:emptyset|varnothing)|set\(\)|character\(0\)|nothing|nil"
    r"|(?:the )?(?:empty|null)(?: set)?"
    r"|none(?: of (?:them|these|the above))?|no (?:nodes?|arrows?|edges?)",
    re.IGNORECASE,
)
_LINK = re.compile(r" ?(<-+>|<-+|-+>|=>|-+|\bto\b) ?")


# Words that describe the members, or their place in a list, and are not members.
_DESCRIPTION = re.compile(
    r"\(?\b(?:co-?parents?|parents?|child(?:ren)?|spouses?|neighbou?rs?|v-structure|nodes?|edges?"
    r"|arrows?|add|just|only|digraph|eliminate|first|next|then|finally|lastly)\b[):]?",
    re.IGNORECASE,
)


def _answer(typed: str, names: Names) -> str:
    """The text proper, which is blank for an answer that says "none"."""
    text = one_line(typed, listed=True, is_name=names.knows)
    check_definite(text)
    if _NOTHING.fullmatch(text):
        return ""

    if mixed := re.search(r"\b[A-Z]\d* ([a-z]) [A-Z]", text):  # "and" in another language
        raise Unreadable(f"'{mixed[1]}' could be a word or a node.")
    text = re.sub(r"^\d+ [a-z]+:|\ba (?=(?:co-?)?(?:parent|child|spouse) \w)", "", text)

    def drop(word: re.Match[str]) -> str:
        whole = word[0].startswith("(") == word[0].endswith(")")
        return " " if whole and not names.knows(word[0].strip("():")) else word[0]

    # Each set of several may have its own label, as in C1 = {A, B}, C2 = {B, C}.
    text = re.sub(r"(?<=[,;]) ?\w+ ?[=:] ?(?=[({\[])", "", _DESCRIPTION.sub(drop, text))
    text = without_doubled_brackets(without_label(" ".join(text.split())))
    return "" if _NOTHING.fullmatch(without_brackets(text)) else text


def read_set(typed: str, names: Names) -> frozenset[str]:
    members = []
    text = _answer(typed, names)
    # A cycle is naturally written as a round trip.
    stops = [stop.strip() for stop in without_brackets(text).split("->")]
    if len(stops) > 2 and stops[0].casefold() == stops[-1].casefold():
        return frozenset(map(names.one, stops))
    for piece in split_outside(text, "[∪+]"):
        while (inside := unwrapped(piece)) is not None:
            piece = inside
        if re.search(r"[][(){}]", piece):
            raise Unreadable("Give one set, with at most one pair of brackets.")
        members += names.listed(piece)
    return frozenset(members)


def read_sets(typed: str, names: Names) -> frozenset[frozenset[str]]:
    text = without_brackets(_answer(typed, names))
    if not re.search(r"[][(){}]", text):
        return frozenset(map(frozenset, _bare_groups(text, names)))
    groups = []
    for piece in split_outside(re.sub(r"(?<=[])}])(?=[({\[])", " ", text), r"[,;& ]|\band\b"):
        inside = unwrapped(without_doubled_brackets(piece))
        if inside is None or re.search(r"[][(){}]", inside):
            raise Unreadable("Put each set in its own pair of brackets.")
        groups.append(frozenset(names.listed(inside.replace("-", " "))))
    return frozenset(groups)


def _bare_groups(text: str, names: Names) -> list[list[str]]:
    """Groups with no brackets of their own: "A, B; B, C", or "AB, BC", or the one set "A, B"."""
    for separator in ("[;|/]", r",|\band\b", " "):
        groups = [names.listed(piece.replace("-", " ")) for piece in split_outside(text, separator)]
        if len(groups) > 1 and (separator == "[;|/]" or any(len(group) > 1 for group in groups)):
            return groups
    members = names.listed(text.replace("-", " "))
    if len(set(members)) < len(members):
        raise Unreadable("It is unclear where one set ends and the next begins.")
    return [members] if members else []


def read_edges(typed: str, names: Names, directed: bool) -> frozenset[Edge]:
    """An undirected edge is returned with its ends in alphabetical order."""
    text = _LINK.sub(
        lambda link: "->" if link[1] == "to" else link[1], _answer(_spaced_out(typed), names)
    )
    pieces = split_outside(text, r"[,; ]|\band\b")
    if (
        len(pieces) == 1
        and (inside := unwrapped(text)) is not None
        and re.search(r"[-([{]|^$", inside)
    ):
        pieces = split_outside(inside, r"[,; ]|\band\b")
    edges = [edge for piece in pieces for edge in _edges(piece, names, directed)]
    if loops := [tail for tail, head in edges if tail == head]:
        raise Unreadable(f"{loops[0]} is joined to itself.")
    return frozenset(edges if directed else ((min(edge), max(edge)) for edge in edges))


def _spaced_out(typed: str) -> str:
    """Arrows typed as =>, as "- >", or as a bare >."""
    return re.sub(r"(?<=[\w )}]) ?(?:=|- )?>", "->", typed).replace("-->", "->")


def _edges(piece: str, names: Names, directed: bool) -> list[Edge]:
    parts = _LINK.split(without_brackets(piece))
    if len(parts) == 1:
        # A pair in brackets, or two names run together where the direction is no matter.
        ends = names.listed(parts[0]) if piece[0] in "([" or not directed else []
        if len(ends) != 2:
            raise Unreadable(f"'{piece}' is not {'an arrow' if directed else 'an edge'}.")
        return [(ends[0], ends[1])]
    edges = []
    for (one, other), link in zip(pairwise(parts[::2]), parts[1::2], strict=True):
        if sum(sign in link for sign in "<>") % 2 != directed:
            raise Unreadable(
                "Each arrow needs one direction." if directed else "Edges have no direction here."
            )
        tails, heads = (names.listed(without_brackets(end)) for end in (one, other))
        if not tails or not heads:
            raise Unreadable(f"'{piece}' needs a node at each end.")
        edges += [(b, a) if "<" in link else (a, b) for a in tails for b in heads]
    return edges


def read_sequence(typed: str, names: Names) -> tuple[str, ...]:
    text = without_brackets(_answer(typed, names))
    if "<-" in text or re.search(r"(?<!-)>", text):
        raise Unreadable("List the nodes from first to last.")
    return tuple(names.listed(re.sub(r"-+>?|[<≺]", ",", text)))
