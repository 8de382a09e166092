"""Marking a file of responses against a manifest."""

import unicodedata
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec

from pgmquiz.classroom.tables import Row, csv_text, read_table
from pgmquiz.generator.files import write_files
from pgmquiz.grader.errors import GraderError
from pgmquiz.grader.manifest import Manifest
from pgmquiz.grader.results import ExerciseResult
from pgmquiz.grader.stored import Stored, pretty_json

_REQUIRED = {
    "exercise": ("exercise", "exerciseid", "problem", "problemid"),
    "part": ("part", "partid"),
    "response": ("response", "answer"),
}
_OPTIONAL = {"student": ("student", "studentid", "sid", "email", "name", "studentname", "id")}

_Sheets = dict[tuple[str | None, str], dict[str, Row]]  # by student and exercise, then by part


class UnusedRow(Stored, frozen=True):
    """A row that was not marked, kept whole so that nothing is lost."""

    line: int
    reason: str
    cells: dict[str, str]


class Report(Stored, frozen=True, kw_only=True):
    format_version: Literal[1]
    encoding: str
    results: tuple[ExerciseResult, ...]
    unused: tuple[UnusedRow, ...]

    def to_json(self) -> str:
        return pretty_json(self)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write results.json, with every response, and grades.csv, with the points."""
        target = Path(folder)
        target.mkdir(parents=True, exist_ok=True)
        grades = [(r.student, r.exercise, f"{r.earned:g}", f"{r.possible:g}") for r in self.results]
        table = csv_text([("student", "exercise", "earned", "possible"), *grades])
        write_files({target / "grades.csv": table, target / "results.json": self.to_json()})


def grade(
    manifest: Manifest, responses: str | PathLike[str], *, encoding: str | None = None
) -> Report:
    """Mark a table with the columns exercise, part, response and perhaps student.

    A row that cannot be marked is listed in `unused`, and does not stop the others.
    """
    rows, used_encoding = read_table(Path(responses), _REQUIRED, _OPTIONAL, encoding)
    if not rows:
        raise GraderError(f"{responses} has a header but no responses")
    sheets: _Sheets = {}
    spellings = _spellings(rows)
    unused = []
    for row in rows:
        try:
            if replaced := _file_row(manifest, row, spellings, sheets):
                reason = f"the same part is answered again on line {row.line}, which counts"
                unused.append(UnusedRow(replaced.line, reason, replaced.cells))
        except GraderError as fault:
            unused.append(UnusedRow(row.line, str(fault), row.cells))
    results = []
    for (student, exercise), answered in sheets.items():
        result = manifest.grade(exercise, {p: row.cells["response"] for p, row in answered.items()})
        results.append(msgspec.structs.replace(result, student=student))
    unused.sort(key=lambda row: row.line)
    return Report(
        format_version=1, encoding=used_encoding, results=tuple(results), unused=tuple(unused)
    )


def _person(name: str) -> str:
    """What stays the same however one student's name or id is typed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def _spellings(rows: list[Row]) -> dict[str, str]:
    """Each student, as the file first spells them."""
    names = (" ".join(row.cells.get("student", "").split()) for row in reversed(rows))
    return {_person(name): name for name in names if name}


def _file_row(
    manifest: Manifest, row: Row, spellings: dict[str, str], sheets: _Sheets
) -> Row | None:
    """Put the row on its student's sheet. Returns a different answer that it replaces."""
    if row.overflows:
        raise GraderError("the row has more cells than the header; put the response in quotes")
    exercise = manifest.exercise(row.cells["exercise"].strip().strip("`"))
    part = exercise.part_id(row.cells["part"].strip())
    named = spellings.get(_person(row.cells.get("student", "")))
    student = exercise.student or named
    if student is None and spellings:
        raise GraderError("the row names no student, though others do; fill it in")
    if student and named and _person(student) != _person(named):
        raise GraderError(f"{exercise.id} was issued to {student}, not to {named}")
    sheet = sheets.setdefault((student, exercise.id), {})
    earlier = sheet.get(part)
    if earlier and not row.cells["response"].strip():
        return None
    sheet[part] = row
    was = earlier.cells["response"].strip() if earlier else ""
    return earlier if was not in ("", row.cells["response"].strip()) else None
