"""Which results count towards a student's total, for gradebooks, feedback and statistics alike."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pgmquiz.classroom.archive import Archive, Issued
from pgmquiz.grader.credit import total_points
from pgmquiz.grader.problems import variant_that_counts
from pgmquiz.grader.results import ExerciseResult


class Counted(NamedTuple):
    """`problem` is its id in the assignment, or the family where there is none."""

    problem: str
    issued: Issued
    result: ExerciseResult
    possible: float

    @property
    def earned(self) -> float:
        return self.result.score * self.possible


def is_answered(result: ExerciseResult) -> bool:
    return any(part.response.strip() for part in result.parts.values())


def counted(archive: Archive, results: Sequence[ExerciseResult]) -> list[Counted]:
    """A retired variant counts, at the present points, until its successor is answered."""
    pairs = [(archive.exercise(result.exercise), result) for result in results]
    if archive.assignment is None:
        return [Counted(own.family, own, result, result.possible) for own, result in pairs]
    chosen, by_id = [], {own.id: result for own, result in pairs}
    for problem in archive.problems:
        if rivals := [own for own, _ in pairs if own.problem == problem]:
            issued = variant_that_counts(rivals, lambda own: is_answered(by_id[own.id]))
            result = by_id[issued.id]
            standing = archive.current.get((issued.student, problem), issued)
            chosen.append(Counted(problem, issued, result, standing.points))
    return chosen


def total(marks: Iterable[Counted]) -> float:
    return total_points(own.earned for own in marks)


def points_text(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")
