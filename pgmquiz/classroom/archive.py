"""A manifest whose exercises stay as JSON until they are needed, so that a large class is light."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path

import msgspec
from msgspec.structs import replace

from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.generator.files import write_files
from pgmquiz.grader.credit import total_points
from pgmquiz.grader.errors import GraderError, unknown
from pgmquiz.grader.exercise import Exercise, find_part
from pgmquiz.grader.manifest import Manifest, as_json, decode, manifest_file, missing_exercise
from pgmquiz.grader.problems import by_id_or_number
from pgmquiz.grader.stored import pretty_json

type Source = Manifest | str | PathLike[str]


class MistakeLabel(msgspec.Struct, gc=False):
    id: str


class PartLabel(msgspec.Struct, gc=False):
    id: str
    kind: str
    points: float = 1
    mistakes: tuple[MistakeLabel, ...] = ()


class Issued(msgspec.Struct, gc=False):
    """What is needed to find an exercise and add up its marks. `json` is the whole of it."""

    id: str
    family: str
    parts: tuple[PartLabel, ...]
    student: str | None = None
    problem: str | None = None
    model: str = ""
    retired: bool = False
    json: bytes = b""

    @classmethod
    def read(cls, json: bytes) -> Issued:
        return replace(msgspec.json.decode(json, type=cls), json=json)

    @classmethod
    def of(cls, exercise: Exercise) -> Issued:
        return cls.read(msgspec.json.encode(exercise))

    @property
    def points(self) -> float:
        return total_points(part.points for part in self.parts)

    def part_id(self, name: str) -> str:
        return find_part([part.id for part in self.parts], name, self.id)

    def exercise(self) -> Exercise:
        try:
            return msgspec.json.decode(self.json, type=Exercise)
        except msgspec.DecodeError as fault:
            raise GraderError(
                f"the manifest is damaged at {self.id}: {fault}. Restore it from a copy"
            ) from None


class Archive:
    """`head` is the manifest without its exercises."""

    def __init__(self, head: Manifest, issued: Iterable[Issued]) -> None:
        self.head, self.issued = head, list(issued)
        self.assignment = head.assignment
        self.problems = [slot.id for slot in head.assignment.problems] if head.assignment else []
        self.has_roster = bool(head.assignment and not head.assignment.versions)

    @classmethod
    def open(cls, source: Source) -> Archive:
        if isinstance(source, Manifest):
            return cls(replace(source, exercises=()), map(Issued.of, source.exercises))
        file = manifest_file(source)
        return cls.read(file, file.read_bytes())

    @classmethod
    def read(cls, file: Path, content: bytes) -> Archive:
        """`file` is only named in messages."""
        fields = decode(file, as_json(file, content), dict[str, msgspec.Raw])
        if bytes(fields.get("assignment", b"null")) == b"null":
            return cls.open(decode(file, msgspec.json.encode(fields), Manifest))
        listed = decode(file, fields.pop("exercises", b""), list[msgspec.Raw])
        head = decode(file, msgspec.json.encode({**fields, "exercises": []}), Manifest)
        return cls(head, (replace(decode(file, own, Issued), json=bytes(own)) for own in listed))

    def save(self, file: Path) -> None:
        write_files({file: self.chunks()}, private=True)

    def chunks(self) -> Iterator[bytes]:
        """One exercise to a line. They are the manifest's last field."""
        yield pretty_json(self.head).rstrip().removesuffix("]\n}").encode()
        for index, issued in enumerate(self.issued):
            yield (b",\n    " if index else b"\n    ") + issued.json
        yield b"\n  ]\n}\n"

    @cached_property
    def by_id(self) -> dict[str, Issued]:
        return {issued.id.casefold(): issued for issued in self.issued}

    @cached_property
    def positions(self) -> dict[str, int]:
        return {issued.id: index for index, issued in enumerate(self.issued)}

    @cached_property
    def current(self) -> dict[tuple[str | None, str | None], Issued]:
        """By student and problem."""
        return {(own.student, own.problem): own for own in self.issued if not own.retired}

    def exercise(self, exercise_id: str) -> Issued:
        if exercise_id.casefold() not in self.by_id:
            raise missing_exercise(exercise_id)
        return self.by_id[exercise_id.casefold()]

    def sheet(self, student: str | None) -> list[Issued]:
        """A student who left before a problem was added does not have it."""
        return [
            self.current[student, own] for own in self.problems if (student, own) in self.current
        ]


def find_problem(problems: Sequence[str], name: str) -> str:
    """The id of the problem with this id, or with this number on the sheet."""
    if (found := by_id_or_number(problems, name)) is None:
        raise ClassroomError(unknown("problem", name, problems))
    return found
