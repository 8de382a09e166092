"""Checking one answer against a key that is given on the spot."""

from collections.abc import Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import get_args

from .errors import GraderError, unknown
from .kinds import AnyPart
from .kinds.choices import BooleanPart, ChoicePart, Option
from .kinds.numeric import IntegerPart, NumberPart
from .kinds.part import Part
from .marking import mark
from .results import PartResult

KINDS = tuple(str(kind.__struct_config__.tag) for kind in get_args(AnyPart))


def check(
    response: object,
    *,
    kind: str,
    expected: object,
    tolerance: object = None,
    options: Sequence[str] = (),
) -> PartResult:
    """Mark `response` against `expected`. Values that are not text are read as they print.

    `tolerance` is absolute ("0.0005"), relative ("1%") or "exact". For a choice, `options` are
    the texts of options A, B, ...; without them the key must be a letter or a number.
    """
    rule = None if tolerance is None else str(tolerance)
    part = _part(kind, str(expected), rule, tuple(options))
    return mark(part, "" if response is None else str(response))


@lru_cache(maxsize=256)
def _part(kind: str, key: str, tolerance: str | None, options: tuple[str, ...]) -> Part:
    if kind not in KINDS:
        raise GraderError(unknown("kind", kind, KINDS))
    if kind == "choice":
        return ChoicePart(id="answer", answer=key, tolerance=tolerance, options=_list(key, options))
    if options:
        raise GraderError(f"an answer of kind {kind} has no options")
    if kind == "boolean":
        return BooleanPart(id="answer", answer=key, tolerance=tolerance, about="independence")
    numeric = IntegerPart if kind == "integer" else NumberPart
    return numeric(id="answer", answer=key, tolerance=tolerance)


def _list(key: str, texts: tuple[str, ...]) -> tuple[Option, ...]:
    if len(texts) > len(ascii_uppercase) or not all(text.strip() for text in texts):
        raise GraderError("a choice takes up to 26 options, none of them blank")
    if texts and all(len(text) == 1 for text in texts):
        return tuple(Option(text, text) for text in texts)
    if texts:
        return tuple(map(Option, ascii_uppercase, texts))
    bare = key.strip("(). ")
    if not (bare.isdecimal() or len(bare) == 1):
        raise GraderError(f"the key '{key}' is not a letter or a number, so list the options")
    labels = [str(number) for number in range(27)] if bare.isdecimal() else ascii_uppercase
    return tuple(Option(label, label) for label in labels)
