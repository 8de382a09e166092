"""What a student gets back. Until release it holds nothing from which a key follows."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pgmquiz.classroom.totals import points_text
from pgmquiz.generator.escaping import markdown_text
from pgmquiz.generator.export import render
from pgmquiz.generator.jinja import template
from pgmquiz.grader.exercise import Exercise, part_letter
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.manifest import FORMAT_VERSION, Manifest
from pgmquiz.grader.results import ExerciseResult, PartResult


class Returned(NamedTuple):
    number: int
    exercise: Exercise
    result: ExerciseResult
    possible: float

    @property
    def earned(self) -> float:
        return self.result.score * self.possible


def feedback(title: str, problems: Sequence[Returned], released: bool) -> str:
    text = template("class/feedback.md").render(
        title=title,
        problems=[own for own in problems if own.exercise.mode != "worked"],
        earned=sum(own.earned for own in problems),
        possible=sum(own.possible for own in problems),
        released=released,
        text=markdown_text,
        points=points_text,
        letter=part_letter,
        comment=_comment,
    )
    if not released:
        return text.rstrip() + "\n"
    exercises = tuple(replace(own.exercise, retired=False, student=None) for own in problems)
    solved = Manifest(format_version=FORMAT_VERSION, title="Solutions", exercises=exercises)
    return text + render(solved, solutions=True)


def _comment(part: AnyPart, result: PartResult) -> str:
    """A named mistake's feedback is our Markdown. Any other may quote what was typed."""
    is_ours = any(mistake.id == result.diagnosis for mistake in part.mistakes)
    return result.feedback if is_ours else markdown_text(result.feedback)
