"""The order in which an answer is judged, and the credit that carries from part to part."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .errors import Unreadable
from .kinds.part import Part
from .results import PartResult, Verdict

_HALF_CREDIT = 0.5


class _Answered(NamedTuple):
    """An earlier part, as later parts see it."""

    key: Any
    value: Any  # None if it could not be used
    accepted: bool
    explained: bool  # accepted, or wrong for a known reason, so not invented


class _Judgement(NamedTuple):
    verdict: Verdict
    score: float = 0.0
    diagnosis: str | None = None
    feedback: str = ""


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
            value = part.read(response)
        except Unreadable as cause:
            value, judged = None, _Judgement("invalid", feedback=f"{cause} {part.example}")
        else:
            judged = _judge(part, value, earlier)
        results[part.id] = PartResult(
            verdict=judged.verdict,
            score=judged.score,
            response=response,
            read_as=None if value is None else part.show(value),
            diagnosis=judged.diagnosis,
            feedback=judged.feedback,
        )
        usable = None if judged.verdict == "invalid" else value
        accepted = judged.verdict == "correct"
        earlier[part.id] = _Answered(part.key, usable, accepted, accepted or bool(judged.diagnosis))
    return results


def _judge(part: Part, value: Any, earlier: Mapping[str, _Answered]) -> _Judgement:
    if part.accepts(value):
        return _Judgement("correct", 1.0)
    inputs = {name: earlier[name] for name in part.follows.inputs()} if part.follows else {}
    named = _named_mistake(part, value)
    if followed := _follow_through(part, value, inputs):
        # Carrying a named mistake through earns its half, and is still worth naming.
        if named and followed.verdict == "incorrect":
            feedback = f"{followed.feedback} {named.feedback}"
            return followed._replace(diagnosis=named.diagnosis, feedback=feedback)
        return followed
    if named:
        return named
    if cause := part.out_of_range(value):
        return _Judgement("invalid", feedback=cause)
    keys = {name: answered.key for name, answered in inputs.items()}
    diagnosis = part.diagnose(value)
    if not diagnosis and part.is_rounded_early(value, keys):
        advice = "Right method, but rounded too early. Keep fractions or four figures to the end."
        return _Judgement("incorrect", _HALF_CREDIT, "rounded-early", advice)
    return _Judgement("incorrect", 0.0, *diagnosis) if diagnosis else _Judgement("incorrect")


def _named_mistake(part: Part, value: Any) -> _Judgement | None:
    for mistake, mistaken in zip(part.mistakes, part.mistaken_values, strict=True):
        if part.matches(value, mistaken):
            return _Judgement("incorrect", 0.0, mistake.id, mistake.feedback)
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
        return _Judgement("correct", 1.0, None, "This follows from your earlier, rounded answers.")
    if part.is_two_way or not any(answered.explained for answered in inputs.values()):
        return None
    feedback = "This follows from an earlier answer that is wrong, so it earns half."
    return _Judgement("incorrect", _HALF_CREDIT, "follow-through", feedback)
