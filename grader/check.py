"""Checking one answer against a key that is given on the spot."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, get_args

from .errors import GraderError, Unreadable, unknown
from .kinds import AnyPart
from .kinds.choices import Option
from .kinds.part import Part
from .marking import as_typed, mark
from .reading.options import matched_pairs
from .results import PartResult

KINDS: Mapping[str, type[Part]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyPart)}


def check(
    response: object,
    *,
    kind: str,
    expected: object,
    tolerance: object = None,
    also: Sequence[object] = (),
    nodes: Sequence[str] = (),
    options: Sequence[str] = (),
    probability: bool = False,
) -> PartResult:
    """Mark `response` against `expected`, or any of `also`. Other values are read as they print.

    `tolerance` is absolute ("0.0005"), relative ("1%") or "exact". `nodes` are those of the graph.
    `options` are the texts of the options A, B, ...; without them, answers are letters or numbers.
    """
    rule = None if tolerance is None else str(tolerance)
    keys = (as_typed(expected), *map(as_typed, also))
    return mark(
        _part(kind, keys, rule, tuple(nodes), tuple(options), probability), as_typed(response)
    )


@lru_cache(maxsize=256)
def _part(
    kind: str,
    keys: tuple[str, ...],
    tolerance: str | None,
    nodes: tuple[str, ...],
    options: tuple[str, ...],
    probability: bool,
) -> Part:
    if kind not in KINDS:
        raise GraderError(unknown("kind", kind, KINDS))
    fields: dict[str, Any] = {"nodes": nodes, "options": options, "probability": probability}
    fields = {name: value for name, value in fields.items() if value}
    known = KINDS[kind].__struct_fields__
    if unused := [name for name in fields if name not in known]:
        raise GraderError(f"'{unused[0]}' does not apply to an answer of kind {kind}")
    try:
        fields |= _implied(kind, keys[0], options, probability)
    except Unreadable as cause:
        raise GraderError(f"the key '{keys[0]}' is not a valid {kind}. {cause}") from None
    return KINDS[kind](id="answer", answer=keys[0], also=keys[1:], tolerance=tolerance, **fields)


def _implied(kind: str, key: str, options: tuple[str, ...], probability: bool) -> dict[str, Any]:
    """What a stored part would state, as far as it can be told from the key."""
    match kind:
        case "number":
            return {"probability": probability or None}
        case "boolean":
            return {"about": "independence"}
        case "arrows":
            return {"directed": "-" not in key or bool(re.search("[<>]", key))}
        case "choice" | "multiple_choice":
            return {"options": _options(options, re.findall(r"\w+", key))}
        case "matching":
            items, labels = zip(*matched_pairs(key), strict=True)
            if not options and not all(len(label) == 1 for label in labels):
                return {
                    "items": items,
                    "options": tuple(Option(own, own) for own in sorted({*labels})),
                }
            return {"items": items, "options": _options(options, labels)}
    return {}


def _options(texts: tuple[str, ...], used: Sequence[str]) -> tuple[Option, ...]:
    if len(texts) > len(ascii_uppercase) or not all(text.strip() for text in texts):
        raise GraderError("a choice takes up to 26 options, none of them blank")
    if texts:
        own_labels = all(len(text) == 1 for text in texts) and {*used} <= {*texts}
        labels = texts if own_labels else ascii_uppercase
        return tuple(map(Option, labels, texts))
    if used and all(word.isdecimal() for word in used):
        return tuple(Option(str(number), str(number)) for number in range(27))
    if any(len(word) > 1 and word.casefold() not in ("and", "none") for word in used):
        raise GraderError(
            f"the key '{' '.join(used)}' is not a letter or a number, so list the options"
        )
    return tuple(Option(letter, letter) for letter in ascii_uppercase)
