"""One student's folder of files, filed under the variants that they may answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .answer_files import MISPLACED, Answer, not_on_the_sheet
from .course import Assignment
from .errors import GraderError
from .exercise import Exercise
from .handed_in import MAX_KILOBYTES, files_in, is_too_large, read_answer_file
from .marking import mark_parts
from .problems import problem_named, unquoted, variant_that_counts
from .results import ExerciseResult
from .spreadsheets import unless_a_date

_NOT_PLAIN_TEXT = (
    "This is not an answer file. An empty file, PDF, Word and rich text cannot be read: fill in "
    "the .txt file that came with your sheet, keep its lines in square brackets, and save it as "
    "plain text."
)


class Attempt(NamedTuple):
    """The variant that counts for one problem. `possible` is what the problem is now worth."""

    number: int
    exercise: Exercise
    typed: Mapping[str, str]
    possible: float

    def marked(self) -> ExerciseResult:
        parts = self.exercise.parts
        results = mark_parts(parts, self.typed)
        return self.exercise.result({p.id: unless_a_date(p, results[p.id]) for p in parts}, None)


@dataclass
class Submission:
    """`faults` tell of answers that are not marked. They depend on no key."""

    files: list[str] = field(default_factory=list)
    answers: list[tuple[str, Answer]] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def note(self, source: str, answer: Answer, fault: str) -> None:
        self.faults.append(f"{source}, line {answer.line}: {fault}")


def read_submission(folder: Path) -> Submission:
    found = Submission()
    for name, file in files_in(folder):
        if not file.resolve().is_relative_to(folder.resolve()):
            found.passed_over.append(f"{name}: This is a link. Hand in the file itself.")
        elif is_too_large(file):
            found.passed_over.append(
                f"{name}: This is too large. An answer file is plain text, "
                f"of at most {MAX_KILOBYTES} kB."
            )
        elif read := read_answer_file(file):
            found.files.append(name)
            found.answers += [(name, own) for own in read[0].answers if own.text]
        else:
            found.passed_over.append(f"{name}: {_NOT_PLAIN_TEXT}")
    return found


class Filing:
    """`variants` are all that may be answered. Without an `owner`, only fingerprints name them."""

    def __init__(
        self, assignment: Assignment, variants: Sequence[Exercise], owner: str | None
    ) -> None:
        self.assignment, self.owner = assignment, owner
        self.variants = {own.id.casefold(): own for own in variants}
        self.current = {(own.student, own.problem): own for own in variants if not own.retired}
        self.filed: dict[str, dict[str, tuple[str, Answer]]] = {}

    def add(self, submission: Submission) -> None:
        for source, answer in submission.answers:
            try:
                exercise, part = self._place(answer)
            except GraderError as fault:
                submission.note(source, answer, str(fault))
                continue
            filed = self.filed.setdefault(exercise.id, {})
            if part in filed and filed[part][1].text != answer.text:
                later = f"{source}, line {answer.line}"
                submission.note(*filed[part], f"This part is answered again; {later} counts.")
            filed[part] = source, answer

    def attempts(self) -> list[Attempt]:
        """Every problem that carries points, answered or not."""
        answered = [self.variants[own.casefold()] for own in self.filed]
        holder = self.owner or next((own.student for own in answered), None)
        candidates = [
            e for e in self.variants.values() if e.id in self.filed or e.student == holder
        ]
        attempts = []
        for number, slot in enumerate(self.assignment.problems, start=1):
            if rivals := [own for own in candidates if own.problem == slot.id]:
                chosen = variant_that_counts(rivals, lambda own: own.id in self.filed)
                typed = {part: own.text for part, (_, own) in self.filed.get(chosen.id, {}).items()}
                standing = self.current.get((chosen.student, slot.id), chosen)
                attempts.append(Attempt(number, chosen, typed, standing.points))
        return [own for own in attempts if own.possible]

    def _place(self, answer: Answer) -> tuple[Exercise, str]:
        if not answer.part:
            raise GraderError(MISPLACED)
        exercise = self._variant(unquoted(answer.exercise))
        try:
            return exercise, exercise.part_id(answer.part)
        except GraderError:
            raise GraderError(f"The problem has no part ({answer.part}).") from None

    def _variant(self, name: str) -> Exercise:
        if name.casefold() in self.variants:
            return self.variants[name.casefold()]
        try:
            return self.current[self.owner, problem_named(self.assignment, name)]
        except (GraderError, KeyError):
            raise GraderError(not_on_the_sheet(name)) from None
