"""Cutting an answer at its brackets and separators, whatever its kind."""

import re

from ..errors import Unreadable
from .characters import check_length, plain_text
from .remarks import IsName, without_introduction, without_reason

MAX_NESTING = 20

_BRACKET = re.compile(r"[][(){}]")
_HEDGE = re.compile(r"\b(?:or|not|etc)\b|\.\.\.", re.IGNORECASE)
_LABEL = re.compile(r"[^\W\d][\w^' -]*(?:[([{].*[)\]}])?")
_LIST_MARKER = re.compile(r"(?:[-*•–] |\(?\d+[.)] |[^\W\d]+ ?\d+ ?:) *")
_LINE_BREAK = re.compile(r"[\r\n]|\\\\")
_ENVIRONMENT = re.compile(r"\\(?:begin|end)\{(?:[a-zA-Z]*matrix\}|array\}(?:\{[lcr|]*\})?)")


def one_line(typed: str, listed: bool = False, is_name: IsName | None = None) -> str:
    """Plain text with balanced brackets, in which ";" stands for each line break.

    If the answer may be `listed` down the page, the bullets or numbers of its lines are dropped.
    """
    check_length(typed)
    broken = _LINE_BREAK.split(_ENVIRONMENT.sub(" ", typed))
    lines = [line for line in (own.strip().rstrip(",;") for own in broken) if line]
    if listed and len(lines) > 1 and all(map(_LIST_MARKER.match, lines)):
        lines = [_LIST_MARKER.sub("", line, count=1) for line in lines]
    text = without_reason(plain_text(";".join(lines)), is_name)
    text = re.sub(r"_\{(\w+)\}", r"_\1", text).rstrip(". ") if "..." not in text else text
    check_brackets(text)
    return text


def check_brackets(text: str) -> None:
    opened = []
    for bracket in _BRACKET.findall(text):
        if bracket in "([{":
            opened.append(bracket)
        elif not opened or opened.pop() + bracket not in ("()", "[]", "{}"):
            raise Unreadable(f"The bracket '{bracket}' closes nothing.")
        if len(opened) > MAX_NESTING:
            raise Unreadable(f"Brackets are nested more than {MAX_NESTING} deep.")
    if opened:
        raise Unreadable(f"The bracket '{opened[-1]}' is never closed.")


def check_definite(text: str) -> None:
    if hedge := _HEDGE.search(text):
        raise Unreadable(f"Give one definite answer, without '{hedge[0]}'.")


def split_outside(text: str, separator: str) -> list[str]:
    """Split where the pattern matches outside all brackets. Blank pieces are dropped."""
    pieces, start, depth = [], 0, 0
    for mark in re.finditer(rf"([][(){{}}])|{separator}", text):
        if mark[1]:
            depth += 1 if mark[1] in "([{" else -1
        elif depth == 0:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [piece for piece in map(str.strip, [*pieces, text[start:]]) if piece]


def unwrapped(text: str) -> str | None:
    """What is inside the brackets, if one pair of them holds the whole text."""
    depth = 0
    for bracket in _BRACKET.finditer(text):
        depth += 1 if bracket[0] in "([{" else -1
        if depth == 0:
            whole = text[0] in "([{" and bracket.end() == len(text)
            return text[1:-1].strip() if whole else None
    return None


def without_brackets(text: str) -> str:
    inside = unwrapped(text)
    return text if inside is None else inside


def without_doubled_brackets(text: str) -> str:
    """One pair where Python prints two, as in frozenset({...})."""
    inside = unwrapped(text)
    return inside if inside and text[0] == "(" and unwrapped(inside) is not None else text


def is_label(piece: str) -> bool:
    return bool(_LABEL.fullmatch(piece))


def without_label(text: str) -> str:
    """The answer in "MB(C) = ...", "blanket: ..." or "The blanket is ..."."""
    *labels, answer = split_outside(without_introduction(text), "[=≈]") or [""]
    if not answer:
        raise Unreadable("No answer was given.")
    if not all(label[0].isalpha() and len(split_outside(label, "[,;]")) == 1 for label in labels):
        raise Unreadable("Give one answer, with nothing but a label before it.")
    return answer
