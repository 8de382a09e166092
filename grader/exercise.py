"""An issued exercise, and the part of it that a student may see."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from .credit import total_points
from .errors import GraderError, unknown
from .figures import Figure
from .kinds import AnyPart
from .kinds.choices import OptionsPart
from .marking import as_typed, mark_parts
from .results import ExerciseResult, PartResult
from .stored import Id, Stored

Level = Literal["easy", "medium", "hard"]
Mode = Literal["worked", "explain", "find-error", "bare"]

HINTS_WITHOUT_RESULTS = 2

_FIGURE_REFERENCE = re.compile(r"\]\(figure:([^)]*)\)")


class Prompt(Stored, frozen=True):
    id: str
    kind: str
    text: str
    points: int | float
    options: tuple[tuple[str, str], ...]  # label and text


class StudentView(Stored, frozen=True):
    """The problem alone. It has no field that could hold a key, a tolerance or a solution."""

    id: str
    title: str
    statement: str
    notice: str
    figures: dict[str, Figure]
    prompts: tuple[Prompt, ...]


class Exercise(Stored, frozen=True, kw_only=True):
    """One variant. Text is Markdown with $...$ maths; ![text](figure:id) places a figure."""

    id: Id
    family: Id
    revision: int = 1
    level: Level
    mode: Mode = "bare"
    student: str | None = None
    problem: Id | None = None  # in an assignment
    model: str = ""  # a hash that two variants have in common if only their wording differs
    retired: bool = False
    title: str = ""
    statement: str
    notice: str = ""
    parts: tuple[AnyPart, ...]
    hints: tuple[str, ...] = ()
    solution: str = ""
    figures: dict[Id, Figure] = {}  # noqa: RUF012 (msgspec copies the default)

    def __post_init__(self) -> None:
        keys: dict[str, object] = {}
        for part in self.parts:
            if part.id in keys:
                raise GraderError(f"two parts have the id '{part.id}'")
            _check_formula(part, keys)
            keys[part.id] = part.key
        self.figures_in([*self._problem_texts(), self.solution, *self.hints])

    def _problem_texts(self) -> list[str]:
        options = [text for part in self.parts for _, text in _options(part)]
        return [self.statement, self.notice, *(part.prompt for part in self.parts), *options]

    @property
    def points(self) -> float:
        return total_points(part.points for part in self.parts)

    def figures_in(self, texts: Iterable[str]) -> dict[str, Figure]:
        """The figures that these texts show."""
        names = [name for text in texts for name in _FIGURE_REFERENCE.findall(text)]
        for name in names:
            if name not in self.figures:
                raise GraderError(f"the figure '{name}' is shown but not stored")
        return {name: self.figures[name] for name in names}

    def student_view(self) -> StudentView:
        prompts = tuple(
            Prompt(part.id, part.kind, part.prompt, part.points, _options(part))
            for part in self.parts
        )
        figures = self.figures_in(self._problem_texts())
        return StudentView(self.id, self.title, self.statement, self.notice, figures, prompts)

    def part_id(self, name: str) -> str:
        """The id of the part with this id, or with this letter on the page, such as "(b)"."""
        return find_part([part.id for part in self.parts], name, self.id)

    def grade(self, responses: Mapping[str, object]) -> ExerciseResult:
        """Mark the responses, given by part. A value that is not text is read as it prints."""
        typed: dict[str, str] = {}
        for name, response in responses.items():
            if (part_id := self.part_id(name)) in typed:
                raise GraderError(f"in {self.id}, the part '{part_id}' is answered twice")
            typed[part_id] = as_typed(response)
        return self.result(mark_parts(self.parts, typed), self.student)

    def result(self, results: dict[str, PartResult], student: str | None) -> ExerciseResult:
        return ExerciseResult(
            exercise=self.id,
            student=student,
            earned=round(sum(part.points * results[part.id].score for part in self.parts), 9),
            possible=float(self.points),
            parts=results,
        )


def part_letter(index: int) -> str:
    return chr(ord("a") + index % 26) * (index // 26 + 1)


def find_part(ids: Sequence[str], name: str, exercise_id: str) -> str:
    if name in ids:
        return name
    known = {part_letter(index): own for index, own in enumerate(ids)}
    known |= {own.casefold(): own for own in ids}
    if found := known.get(name.strip("(). ").casefold()):
        return found
    raise GraderError(f"in {exercise_id}, {unknown('part', name, ids)}")


def _options(part: AnyPart) -> tuple[tuple[str, str], ...]:
    options = part.options if isinstance(part, OptionsPart) else ()
    return tuple((option.label, option.text) for option in options)


def _check_formula(part: AnyPart, earlier_keys: Mapping[str, object]) -> None:
    try:
        if part.follows is not None:
            part.matches(part.key, part.follows.evaluate(earlier_keys))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise GraderError(
            f"the formula of '{part.id}' cannot be worked out from the parts before it"
        ) from None
