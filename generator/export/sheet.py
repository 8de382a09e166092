"""What a writer is asked for, and what it may put on the page."""

from collections import Counter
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
    owner: str = ""  # where a document holds the sheets of several students

    @property
    def noun(self) -> str:
        return "example" if self.is_example else "problem"

    @property
    def heading(self) -> str:
        label = f"{self.noun.capitalize()} {self.number}" + f" for {self.owner}" * bool(self.owner)
        return f"{label}. {self.view.title}" if self.view.title else label

    @property
    def points(self) -> int | float:
        total = round(sum(prompt.points for prompt in self.view.prompts), 6)
        return int(total) if total == int(total) else total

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
        current = [exercise for exercise in self.manifest.exercises if not exercise.retired]
        has_owners = len({exercise.student for exercise in current}) > 1
        numbers: Counter[str | None] = Counter()
        for exercise in current:
            numbers[exercise.student] += 1
            view = exercise.student_view()
            hints = exercise.hints if self.hints else ()
            is_example = exercise.mode == "worked"
            solution = exercise.solution if self.solutions or is_example else ""
            figures = view.figures | exercise.figures_in([*hints, solution])
            owner = exercise.student or "" if has_owners else ""
            yield Item(numbers[exercise.student], view, hints, solution, figures, is_example, owner)


@dataclass(frozen=True)
class Document:
    text: str
    beside: Mapping[str, str] = field(default_factory=dict)  # other files, by name
