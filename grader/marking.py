"""The order in which an answer is judged, and the credit that carries from part to part."""

from collections.abc import Mapping, Sequence, Set
from fractions import Fraction
from typing import Any, NamedTuple

from .errors import Unreadable
from .kinds.part import Diagnosis, Part
from .numerals import each_number, fraction_text, to_figures
from .results import PartResult, Verdict

_HALF_CREDIT = 0.5
# Like a named mistake, each of these shows that a wrong answer was worked out and not invented.
KNOWN_CAUSES = ("follow-through", "rounded-early", "too-few-figures", "complement")


class _Answered(NamedTuple):
    """An earlier part, as later parts see it."""

    key: Any
    value: Any  # None if it could not be used
    accepted: bool
    explained: bool  # accepted, or wrong for a known reason, so not invented


class _Judgement(NamedTuple):
    verdict: Verdict
    score: float = 0.0
    why: Diagnosis | None = None


_UNANSWERED = _Answered(None, None, accepted=False, explained=False)
_ROUNDED_EARLY = Diagnosis(
    "rounded-early",
    "Right method, but rounded too early. Keep fractions or more figures to the end.",
)
_FOLLOWS_WRONG = Diagnosis(
    "follow-through", "This follows from an earlier answer that is wrong, so it earns half.", True
)
_FOLLOWS_RIGHT = Diagnosis("follow-through", "This follows from your earlier answers.", True)


def as_typed(value: object) -> str:
    """A value of the caller's as text. Containers print their members as plain text too."""
    if isinstance(value, str):
        # Half of a surrogate pair could not be saved as JSON later.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, Set | list | tuple):
        members = list(map(as_typed, value))
        return (
            f"{{{', '.join(sorted(members))}}}"
            if isinstance(value, Set)
            else f"({', '.join(members)})"
        )
    if isinstance(value, Fraction | int) and not isinstance(value, bool):
        return fraction_text(value)
    return "" if value is None else str(value)


def mark(part: Part, response: str) -> PartResult:
    """Mark one answer by itself."""
    return mark_parts([part], {part.id: response})[part.id]


def mark_parts(parts: Sequence[Part], responses: Mapping[str, str]) -> dict[str, PartResult]:
    """Mark the parts of an exercise in order. A part without a response is invalid."""
    results = {}
    earlier: dict[str, _Answered] = {}
    for part in parts:
        response = responses.get(part.id, "")
        try:
            value = part.read_response(response)
        except Unreadable as cause:
            why = Diagnosis("unreadable", f"{cause} {part.example}", safe=True)
            value, judged = None, _Judgement("invalid", why=why)
        else:
            judged = _judge(part, value, earlier)
        results[part.id] = PartResult(
            verdict=judged.verdict,
            score=judged.score,
            response=response,
            read_as=None if value is None else part.show(value),
            diagnosis=judged.why and judged.why.id,
            feedback=judged.why.feedback if judged.why else "",
            safe=judged.why is None or judged.why.safe,
        )
        usable = None if judged.verdict == "invalid" else value
        accepted = judged.verdict == "correct"
        known = {*KNOWN_CAUSES, *(mistake.id for mistake in part.mistakes)}
        explained = accepted or results[part.id].diagnosis in known
        earlier[part.id] = _Answered(part.key, usable, accepted, explained)
    return results


def _judge(part: Part, value: Any, earlier: Mapping[str, _Answered]) -> _Judgement:
    if part.accepts(value):
        return _Judgement("correct", 1.0)
    names = part.follows.inputs() if part.follows else ()
    inputs = {name: earlier.get(name, _UNANSWERED) for name in names}
    keys = {name: own.key for name, own in inputs.items() if own is not _UNANSWERED}
    has_inputs = bool(keys) and len(keys) == len(inputs)
    worked = from_working_figures(part, keys) if has_inputs else None
    if worked is not None and part.matches(value, worked):
        return _Judgement("correct", 1.0)
    named = _named_mistake(part, value)
    followed = _follow_through(part, value, inputs)
    if followed and followed.verdict == "correct":
        return followed
    if followed:
        # Carrying a named mistake through earns its half, and is still worth naming.
        both = named and named._replace(feedback=f"{_FOLLOWS_WRONG.feedback} {named.feedback}")
        return _Judgement(
            "incorrect", max(followed.score, part.credit(value)), both or followed.why
        )
    if named:
        return _Judgement("incorrect", part.credit(value), named)
    if cause := part.out_of_range(value):
        return _Judgement("invalid", why=cause)
    why = part.diagnose(value)
    if not why and has_inputs and part.is_rounded_early(value, keys):
        return _Judgement("incorrect", _HALF_CREDIT, _ROUNDED_EARLY)
    return _Judgement("incorrect", part.credit(value), why)


def from_working_figures(part: Part, keys: Mapping[str, Any]) -> Any:
    """What a part comes to from the earlier keys at one figure more than it is marked to.

    Students are told that so many will do, so that must hold even where terms cancel.
    """
    if part.follows is None or not (figures := part.figures):
        return None

    def rounded(value: Fraction) -> Fraction:
        return Fraction(to_figures(value, figures + 1))

    kept = {name: each_number(rounded, keys[name]) for name in part.follows.inputs()}
    try:
        return part.follows.evaluate(kept)
    except ArithmeticError:
        return None


def _named_mistake(part: Part, value: Any) -> Diagnosis | None:
    for mistake, mistaken in zip(part.mistakes, part.mistaken_values, strict=True):
        if part.matches(value, mistaken):
            return Diagnosis(mistake.id, mistake.feedback, mistake.safe)
    return None


def _follow_through(part: Part, value: Any, inputs: Mapping[str, _Answered]) -> _Judgement | None:
    if part.follows is None or any(answered.value is None for answered in inputs.values()):
        return None
    try:
        followed = part.follows.evaluate({name: a.value for name, a in inputs.items()})
    except ArithmeticError:
        return None
    if not part.matches(value, followed):
        return None
    if all(answered.accepted for answered in inputs.values()):
        return _Judgement("correct", 1.0, _FOLLOWS_RIGHT)
    if part.is_two_way or not any(answered.explained for answered in inputs.values()):
        return None
    return _Judgement("incorrect", _HALF_CREDIT, _FOLLOWS_WRONG)
