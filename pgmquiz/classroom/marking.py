"""Marking one exercise as a class needs it: with the rule on record, and with any regrades."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from pgmquiz.classroom.report import Adjustment
from pgmquiz.grader.errors import GraderError, Unreadable
from pgmquiz.grader.exercise import Exercise
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.kinds.part import revised
from pgmquiz.grader.marking import mark_parts
from pgmquiz.grader.results import ExerciseResult, PartResult
from pgmquiz.grader.spreadsheets import unless_a_date

NUMERIC_KINDS = ("number", "integer", "vector", "table")


def mark(
    exercise: Exercise,
    student: str | None,
    responses: Mapping[str, str],
    adjustments: Sequence[tuple[int, Adjustment]] = (),
) -> ExerciseResult:
    """The adjustments are made in turn, so a mark is the same whenever its response arrives."""
    results = latest = _under(exercise, responses, ())
    for count, (_, adjustment) in enumerate(adjustments, start=1):
        before, latest = latest, _under(exercise, responses, adjustments[:count])
        results = results | {
            name: own
            for name, own in latest.items()
            if own != before[name] and (adjustment.lowers or own.score >= results[name].score)
        }
    return exercise.result(results, student)


def _under(
    exercise: Exercise, responses: Mapping[str, str], adjustments: Sequence[tuple[int, Adjustment]]
) -> dict[str, PartResult]:
    changes = {
        part.id: [(n, own) for n, own in adjustments if reaches(own, exercise, part)]
        for part in exercise.parts
    }
    parts = [_adjusted(part, [own for _, own in changes[part.id]]) for part in exercise.parts]
    marked = mark_parts(parts, responses)
    return {part.id: _finished(part, marked[part.id], changes[part.id]) for part in parts}


def reaches(adjustment: Adjustment, exercise: Exercise, part: AnyPart) -> bool:
    """With no part named, a tolerance is for those that may be rounded."""
    if adjustment.kind == "tolerance" and part.kind not in NUMERIC_KINDS:
        return False
    if adjustment.part is None:
        return adjustment.kind != "tolerance" or part.tolerance != "0"
    with suppress(GraderError):
        return exercise.part_id(adjustment.part) == part.id
    return False


def _adjusted(part: AnyPart, adjustments: Sequence[Adjustment]) -> AnyPart:
    for adjustment in adjustments:
        if adjustment.kind == "tolerance":
            part = revised(part, tolerance=adjustment.value)
        elif adjustment.kind == "accept":
            part = _accepting(part, adjustment.value)
    return part


def _accepting(part: AnyPart, answer: str) -> AnyPart:
    """The id of a named mistake stands for the answer that it gives in this variant."""
    text = next((own.answer for own in part.mistakes if own.id == answer), answer)
    try:
        value = part.read_response(text)
    except Unreadable:
        return part
    pairs = zip(part.mistakes, part.mistaken_values, strict=True)
    others = tuple(mistake for mistake, own in pairs if own != value)
    return revised(part, also=(*part.also, text), mistakes=others)


def _finished(
    part: AnyPart, result: PartResult, adjustments: Sequence[tuple[int, Adjustment]]
) -> PartResult:
    typed, result = result.response.strip(), unless_a_date(part, result)
    for _, adjustment in adjustments:
        if adjustment.kind == "void":
            result = _set(result, 1, "voided", "This part was withdrawn, so it earns full marks.")
        elif adjustment.kind == "override":
            score = float(adjustment.value) / adjustment.out_of if adjustment.out_of else 1
            result = _set(result, score, "overridden", "The instructor set this mark.")
        elif adjustment.kind == "accept" and typed == adjustment.value.strip():
            result = _set(result, 1, None, "")
    regrades = [f"regrade {number}" for number, _ in adjustments]
    return replace(result, rule=", ".join([_rule(part), *regrades]))


def _set(result: PartResult, score: float, diagnosis: str | None, feedback: str) -> PartResult:
    verdict = "correct" if score == 1 else "incorrect"
    return replace(
        result, verdict=verdict, score=score, diagnosis=diagnosis, feedback=feedback, safe=True
    )


def _rule(part: AnyPart) -> str:
    if part.kind not in NUMERIC_KINDS:
        return f"same {part.kind.replace('_', ' ')}"
    if part.tolerance is None:
        return "3 significant figures"
    return "exact" if part.tolerance in ("0", "exact") else f"within {part.tolerance}"
