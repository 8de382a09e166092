"""The plain file in which a student types answers, and the check that it can be read."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from .blanks import preview, without_key
from .exercise import Exercise, part_letter
from .kinds import AnyPart
from .stored import Stored

FORM_FILE = "form.json"
MISPLACED = "Put this after a part's letter."

_HEADING = re.compile(r"\[\s*problem\s*\d*\s*:?\s*([^\s\]]*)\s*\]", re.IGNORECASE)
_AFTER_ADVICE = re.compile(r"# \(.*?\.\)\s*(\S.*)")
_STUDENT = re.compile(r"student\s*[:：=]\s*(.*)", re.IGNORECASE)
_PART = re.compile(r"(?:[(（]([A-Za-z])[)）]|([a-z])[):.](?=\s|$))\s*[:=]?\s*(.*)")


class Answer(NamedTuple):
    """`exercise` is the variant's fingerprint. Text under no part has the part ""."""

    line: int
    exercise: str
    part: str
    text: str


class AnswerFile(NamedTuple):
    student: str
    exercises: list[str]
    answers: list[Answer]


class Form(Stored, frozen=True):
    """What a student needs to check an answer file: each variant's parts, without keys."""

    format_version: Literal[1]
    student: str  # blank for a version
    exercises: dict[str, tuple[AnyPart, ...]]


class Finding(NamedTuple):
    place: str
    state: Literal["readable", "blank", "invalid"]
    text: str = ""


def form_of(student: str, exercises: Sequence[Exercise]) -> Form:
    return Form(1, student, {e.id: tuple(map(without_key, e.parts)) for e in exercises})


def is_answer_file(text: str) -> bool:
    return any(map(_heading, text.splitlines()))


def _heading(line: str) -> re.Match[str] | None:
    # A long run of spaces could be shared among the pattern's gaps in very many ways.
    return _HEADING.fullmatch(" ".join(line.split()))


def read_answers(text: str) -> AnswerFile:
    """An answer runs on until the next part. A line that starts with # is passed over."""
    student = ""
    exercises: list[str] = []
    answers: list[Answer] = []
    further: dict[int, list[str]] = {}  # the later lines of an answer, by its first
    is_open = False
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        current = exercises[-1] if exercises else ""
        if misplaced := _AFTER_ADVICE.fullmatch(line):
            answers.append(Answer(number, current, "", misplaced[1]))
        if not line or line.startswith("#"):
            continue
        if heading := _heading(line):
            exercises.append(heading[1])
            is_open = False
        elif not exercises and (named := _STUDENT.fullmatch(line)):
            student = named[1]
        elif part := _PART.fullmatch(line):
            answers.append(Answer(number, current, (part[1] or part[2]).lower(), part[3]))
            is_open = True
        elif is_open:
            further.setdefault(answers[-1].line, []).append(line)
        else:
            answers.append(Answer(number, current, "", line))
    whole = [
        a._replace(text="\n".join([a.text, *further.get(a.line, ())]).strip()) for a in answers
    ]
    return AnswerFile(student, exercises, whole)


def check_answers(file: AnswerFile, form: Form) -> Iterator[Finding]:
    """How each answer would be read. Nothing here can tell whether it is right."""
    if not file.student or form.student.casefold() not in ("", file.student.casefold()):
        wanted = form.student or "your student id"
        yield Finding("student", "invalid", f"The line 'student:' should hold {wanted}.")
    pending = {(a.exercise.casefold(), a.part): a for a in file.answers if a.text and a.part}
    for answer in file.answers:
        if not answer.part:
            yield Finding(f"line {answer.line}", "invalid", MISPLACED)
        elif answer.text and pending[answer.exercise.casefold(), answer.part] is not answer:
            yield Finding(f"line {answer.line}", "invalid", "This part is answered again below.")
    for number, (exercise, parts) in enumerate(form.exercises.items(), start=1):
        for index, part in enumerate(parts if any(part.points for part in parts) else ()):
            given = pending.pop((exercise.casefold(), part_letter(index)), None)
            yield check_part(f"{number}({part_letter(index)})", part, given.text if given else None)
    known = {exercise.casefold() for exercise in form.exercises}
    for (exercise, _), answer in pending.items():
        is_known = exercise in known or not exercise
        cause = "The problem has no such part." if is_known else not_on_the_sheet(answer.exercise)
        yield Finding(f"line {answer.line}", "invalid", cause)


def check_part(place: str, keyless: AnyPart, typed: str | None) -> Finding:
    if not typed:
        return Finding(place, "blank")
    is_readable, text = preview(keyless, typed)
    return Finding(place, "readable" if is_readable else "invalid", text)


def not_on_the_sheet(fingerprint: str) -> str:
    cause = (
        f"The fingerprint {fingerprint} is not on your sheet."
        if fingerprint
        else "This is under no fingerprint."
    )
    return f"{cause} Use the file that came with the sheet, and leave its headings as they are."
