"""What a writer is asked for, and what it may put on the page."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pgmquiz.grader.exercise import StudentView, part_letter
from pgmquiz.grader.figures import Figure
from pgmquiz.grader.manifest import Manifest


@dataclass(frozen=True)
class Item:
    """One problem on a sheet. Hints and solution are here only if asked for, or in an example."""

    number: int
    view: StudentView
    hints: tuple[str, ...]
    solution: str
    figures: Mapping[str, Figure]
    is_example: bool = False

    @property
    def noun(self) -> str:
        return "example" if self.is_example else "problem"

    @property
    def heading(self) -> str:
        label = f"{self.noun.capitalize()} {self.number}"
        return f"{label}. {self.view.title}" if self.view.title else label

    @property
    def points(self) -> int | float:
        return sum(prompt.points for prompt in self.view.prompts)

    @property
    def letters(self) -> list[str]:
        return [part_letter(index) for index in range(len(self.view.prompts))]


@dataclass(frozen=True)
class Request:
    manifest: Manifest
    hints: bool = False
    solutions: bool = False
    stem: str | None = None  # of the file being written, if files can be put beside it

    def items(self) -> Iterator[Item]:
        for number, exercise in enumerate(self.manifest.exercises, start=1):
            view = exercise.student_view()
            hints = exercise.hints if self.hints else ()
            is_example = exercise.mode == "worked"
            solution = exercise.solution if self.solutions or is_example else ""
            figures = view.figures | exercise.figures_in([*hints, solution])
            yield Item(number, view, hints, solution, figures, is_example)


@dataclass(frozen=True)
class Document:
    text: str
    beside: Mapping[str, str] = field(default_factory=dict)  # other files, by name
