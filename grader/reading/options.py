"""Answers that name options: one, several, or one for each item."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from ..errors import Unreadable
from .characters import check_length, plain_text
from .collections import read_set
from .names import Names
from .pieces import check_definite, one_line, split_outside, without_brackets
from .remarks import check_no_retraction, is_plain_reason
from .verdicts import LEAD

OptionNames = Mapping[str, Sequence[str]]  # each label, and what else that option may be called

_BEFORE_REASON = re.compile(r"[,;:] | - | because | since | as ")
_AS_FLOAT = re.compile(r"(\d+)[.,]0+(?:[eE]\+?0+)?")  # as a spreadsheet may save option 1
_LISTED = re.compile(r"(?<![^,;\n(\[])[^,;\n()\[\]]+(?=[,;\n]|[)\]]?\s*$)")
_PAIR = re.compile(r"(?:(\w+?) ?(?:-+>?|[:=.,]| is | ) ?|(\d+))(\w.*)")


def read_choice(typed: str, names: OptionNames) -> str:
    """The label of the option that is meant."""
    spoken = spoken_form(typed)
    for label in names:
        if spoken == label.casefold():
            return label
    known = _spellings(names)
    meant = _options_named(spoken.split(), known)
    if not meant and (whole := _AS_FLOAT.fullmatch(typed.strip())):
        meant = _options_named([whole[1]], known)
    stated, *reason = _BEFORE_REASON.split(plain_text(typed).casefold(), maxsplit=1)
    if not meant and reason and _only_explains(reason[0]) and stated.strip():
        meant = _options_named(spoken_form(stated).split(), known)
    if not meant:
        raise Unreadable("This is not one of the options.")
    if len(meant) > 1:
        raise Unreadable("Choose one option only.")
    return meant.pop()


def _only_explains(text: str) -> bool:
    check_no_retraction(text)
    return " " in text.strip() and bool(re.search("[a-z]{3}", text)) and is_plain_reason(text)


def read_choices(typed: str, names: OptionNames) -> frozenset[str]:
    """The labels of all the options that are named, which may be none."""
    if span := re.search(r"(?:^|[, ])(\w ?- ?\w)(?:$|,)", plain_text(typed)):
        raise Unreadable(f"{span[1]} could be a range or a pair.")
    spoken = spoken_form(typed)
    if meant := _options_named(
        spoken.split(), _spellings(names), joined_by=("and", "both", "only")
    ):
        return frozenset(meant)
    if spoken in ("all", "all of them", "all of these", "all of the above"):
        return frozenset(names)
    return read_set(typed, Names(names, noun="option"))


def matched_pairs(typed: str) -> list[tuple[str, str]]:
    """The pairs of "1-B, 2: A", as they are typed."""
    text = one_line(typed)
    check_definite(text)
    pairs = []
    for piece in split_outside(without_brackets(text), r"[,;]| (?=\d+ ?(?:[-:=.]|[A-Za-z]\b))"):
        pair = _PAIR.fullmatch(without_brackets(piece).replace("'", "").replace('"', ""))
        if pair is None:
            raise Unreadable(f"'{piece}' does not pair an item with an option.")
        pairs.append((pair[1] or pair[2], pair[3]))
    if not pairs:
        raise Unreadable("No pairs were given.")
    return pairs


def read_matching(typed: str, items: Names, names: OptionNames) -> tuple[str, ...]:
    """The option for each item. Options that are listed by themselves go to the items in order."""
    check_length(typed)
    if typed.count("(") < 2:  # in (1, B), (2, A) an item could pass for an option
        typed = _LISTED.sub(lambda piece: _labelled(piece[0], names), typed)
    text = without_brackets(
        one_line(re.sub(r"(?<![\w(])(\w+)\) ?", r"\1: ", typed) if "(" not in typed else typed)
    )
    letters = list(text) if all(len(label) == 1 for label in names) else []
    for pieces in (split_outside(text, "[,;]"), text.split("->"), text.split(), letters):
        if len(pieces) == len(items.known):
            with suppress(Unreadable):
                return tuple(read_choice(piece, names) for piece in pieces)
    pairs = [(items.one(item), read_choice(own, names)) for item, own in matched_pairs(text)]
    if sorted(item for item, _ in pairs) != sorted(items.known):
        raise Unreadable(f"Give one option for each of {', '.join(items.known)}.")
    return tuple(dict(pairs)[item] for item in items.known)


def _labelled(piece: str, names: OptionNames) -> str:
    """With the label for a name that is typed exactly, as - or <=5 would be read as punctuation."""
    paired = re.fullmatch(r" *(\w+) *[:=](.+)", piece)
    for item, name in [("", piece), *([(f"{paired[1]}: ", paired[2])] if paired else [])]:
        typed = _as_typed(name)
        if typed and typed not in map(str.casefold, names):
            meant = [label for label, others in names.items() if typed in map(_as_typed, others)]
            if len(meant) == 1:
                return item + meant[0]
    return piece


def _as_typed(name: str) -> str:
    with suppress(Unreadable):
        return plain_text(name).casefold()
    return ""


def _spellings(names: OptionNames) -> dict[str, set[str]]:
    known: dict[str, set[str]] = {}
    for label, others in names.items():
        for name in (label, *others):
            with suppress(Unreadable):  # a text that is too long to type is known by its label
                known.setdefault(spoken_form(name), set()).add(label)
    return known


@lru_cache(maxsize=4096)
def spoken_form(text: str) -> str:
    """Lower-case words and numbers, without the punctuation around them."""
    plain = re.sub(r"_\|+_", "⊥", plain_text(text).casefold())
    tokens = re.findall(r"(?<!\w)-?\d+(?:[./]\d+)*|\w+|[?+*^|<>⊥]", plain)
    return LEAD.sub("", " ".join(tokens).replace("_", ""))


def _options_named(
    words: Sequence[str], known: Mapping[str, set[str]], joined_by: Sequence[str] = ("or", "and")
) -> set[str]:
    """The options that the words name one after another; none if any word is left over."""
    meant: set[str] = set()
    start, longest = 0, max(name.count(" ") for name in known) + 1
    while start < len(words):
        ends = range(min(len(words), start + longest), start, -1)
        end = next((end for end in ends if " ".join(words[start:end]) in known), None)
        if end is not None:
            meant |= known[" ".join(words[start:end])]
        elif words[start] not in joined_by:
            return set()
        start = end or start + 1
    return meant
