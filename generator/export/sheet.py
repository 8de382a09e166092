"""What a writer is asked for, what it may put on the page, and what it gives back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pgmquiz.generator.escaping import stand_in
from pgmquiz.generator.phrases import counted, worth
from pgmquiz.grader.course import Student
from pgmquiz.grader.exercise import Exercise, StudentView, part_letter
from pgmquiz.grader.figures import Figure
from pgmquiz.grader.manifest import Manifest

_NOTICES = 10


class Question(NamedTuple):
    letter: str
    text: str
    points: int | float
    options: tuple[tuple[str, str], ...]
    space: float  # to work in, in centimetres


@dataclass(frozen=True)
class Item:
    """One problem on a sheet. Hints and solution are here only if asked for, or in an example."""

    number: int
    view: StudentView
    hints: tuple[str, ...]
    solution: str
    figures: Mapping[str, Figure]
    is_example: bool
    space: float

    @property
    def noun(self) -> str:
        return "example" if self.is_example else "problem"

    @property
    def heading(self) -> str:
        label = f"{self.noun.capitalize()} {self.number}"
        return f"{label}. {self.view.title}" if self.view.title else label

    @property
    def givens(self) -> str:
        return f"{self.view.statement}\n\n{self.view.notice}"

    @property
    def points(self) -> float:
        return sum(prompt.points for prompt in self.view.prompts)

    @property
    def total(self) -> str:
        return _total(self.points)

    @property
    def questions(self) -> list[Question]:
        return [
            Question(part_letter(index), own.text, own.points, own.options, self.space)
            for index, own in enumerate(self.view.prompts)
        ]


@dataclass(frozen=True)
class Sheet:
    """The problems of one student, of one version, or of a set that is nobody's."""

    title: str
    owner: Student | None
    is_version: bool
    items: Sequence[Item]
    total: str
    is_key: bool

    @property
    def heading(self) -> str:
        return sheet_title(self.title, self.owner, self.is_version) if self.owner else self.title

    @property
    def version(self) -> str:
        return f"Version {self.owner.id}" if self.owner and self.is_version else ""

    @property
    def student(self) -> str:
        return _named(self.owner) if self.owner and not self.is_version else ""

    @property
    def has_name_line(self) -> bool:
        return bool(self.total) and not self.student and not self.is_key


@dataclass(frozen=True)
class Request:
    manifest: Manifest
    hints: bool = False
    solutions: bool = False
    stem: str | None = None  # of the file being written, if files can be put beside it

    def sheets(self) -> Iterator[Sheet]:
        manifest = self.manifest
        students = {student.id: student for student in manifest.students}
        by_owner: dict[str | None, list[Exercise]] = defaultdict(list)
        for exercise in manifest.current():
            by_owner[exercise.student].append(exercise)
        is_version = bool(manifest.assignment and manifest.assignment.versions)
        for owner, exercises in (by_owner or {None: []}).items():
            student = students.get(owner, Student(owner)) if owner else None
            items = [self._item(number, own) for number, own in enumerate(exercises, start=1)]
            total = _total(sum(item.points for item in items))
            yield Sheet(manifest.title, student, is_version, items, total, is_key=self.solutions)

    def _item(self, number: int, exercise: Exercise) -> Item:
        view = exercise.student_view()
        hints = exercise.hints if self.hints else ()
        is_example = exercise.mode == "worked"
        is_solved = self.solutions or is_example
        solution = exercise.solution if is_solved else ""
        figures = view.figures | exercise.figures_in([*hints, solution])
        space = 0 if is_solved else self.manifest.page.space
        return Item(number, view, hints, solution, figures, is_example, space)


@dataclass(frozen=True)
class Document:
    """`content` is None for a format that is a folder. `notices` say what the format loses."""

    content: str | bytes | None
    files: Mapping[str, str | bytes] = field(default_factory=dict)  # beside it, or in the folder
    notices: tuple[str, ...] = ()


def sheet_title(title: str, student: Student, is_version: bool) -> str:
    return f"{title}, version {student.id}" if is_version else f"{title}: {_named(student)}"


def _named(student: Student) -> str:
    return f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id


def _total(points: float) -> str:
    return worth(points) if points else ""


def first_few(notices: Sequence[str]) -> tuple[str, ...]:
    """A title that cannot be printed would be reported for every student."""
    rest = len(notices) - _NOTICES
    return (*notices[:_NOTICES], *[f"the same goes for {counted(rest, 'more sheet')}"] * (rest > 0))


def lacking_glyphs(missing: str, place: str, lacker: str, mend: str) -> list[str]:
    if not missing:
        return []
    shown = f"so each is printed as its code, like {stand_in(missing[0])}"
    return [f"in '{place}', {lacker} the characters {' '.join(missing)}, {shown}; {mend}"]
