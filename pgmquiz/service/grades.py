"""A class's marks. As on the command line, they are worked out afresh from what was typed."""

from typing import Any, NamedTuple

import msgspec
from pydantic import BaseModel, ConfigDict
from sqlalchemy import Connection, Row, select, update

from pgmquiz.classroom.archive import Archive
from pgmquiz.classroom.filing import Sheets
from pgmquiz.classroom.grading import marked
from pgmquiz.classroom.regrading import Regraded, regraded
from pgmquiz.classroom.report import Adjustment, Report, in_force
from pgmquiz.classroom.totals import counted, total
from pgmquiz.classroom.workers import Workers
from pgmquiz.grader.credit import total_points
from pgmquiz.service.database import Database
from pgmquiz.service.errors import Refused
from pgmquiz.service.publishing import stored_archive
from pgmquiz.service.settings import adjustments_in, settings_row
from pgmquiz.service.tables import assignments, exercises, students, submissions
from pgmquiz.service.views import Receipt
from pgmquiz.service.work import counting_answers


class Class(NamedTuple):
    archive: Archive
    sheets: Sheets
    adjustments: tuple[Adjustment, ...]

    def report(self) -> Report:
        blank = Report(
            format_version=1, encoding="utf_8", adjustments=self.adjustments, results=(), unused=()
        )
        return marked(self.archive, blank, self.sheets, Workers())


class Grade(BaseModel):
    """`earned` is null for a student who has handed in nothing."""

    student: str
    dropped: bool
    earned: float | None
    possible: float
    problems: dict[str, float]


class Regrade(BaseModel):
    """One of `tolerance`, `accept`, `void`, `override` and `undo`. A preview until `apply`."""

    model_config = ConfigDict(extra="forbid")

    problem: str | None = None
    part: str | None = None
    student: str | None = None
    tolerance: str | None = None
    accept: str | None = None
    void: bool = False
    override: str | None = None
    undo: int | None = None
    allow_lower: bool = False
    reason: str = ""
    apply: bool = False


def read_class(connection: Connection, name: str, student: Row[Any] | None = None) -> Class:
    """Or just one student of it."""
    adjustments = adjustments_in(settings_row(connection, name))
    listed = select(students.c.id, exercises.c.id, submissions.c.receipt)
    listed = listed.select_from(submissions.join(exercises).join(students))
    whose = students.c.key == student.key if student else students.c.assignment == name
    sheets: Sheets = {
        own.student: {}
        for _, own in in_force(adjustments)
        if own.kind == "override" and (student is None or own.student == student.id)
    }
    for who, exercise, json in connection.execute(
        listed.where(whose).order_by(submissions.c.number)
    ):
        if answers := counting_answers([Receipt.model_validate_json(json)]):
            sheets.setdefault(who, {}).setdefault(exercise, {}).update(answers)
    return Class(stored_archive(connection, name, student), sheets, adjustments)


def marked_class(database: Database, name: str) -> tuple[Archive, Report]:
    with database.reading() as connection:
        found = read_class(connection, name)
    return found.archive, found.report()


def grades(archive: Archive, report: Report) -> list[Grade]:
    results, listed = report.by_student(), []
    for student in archive.head.students:
        marks = counted(archive, results.get(student.id, []))
        grade = Grade(
            student=student.id,
            dropped=student.dropped,
            earned=total(marks) if marks else None,
            possible=total_points(own.points for own in archive.sheet(student.id)),
            problems={own.problem: total([own]) for own in marks},
        )
        listed.append(grade)
    return listed


def regrade(database: Database, name: str, asked: Regrade) -> Regraded:
    archive, before = marked_class(database, name)
    outcome = regraded(archive, before, Workers(), **asked.model_dump(exclude={"apply"}))
    if asked.apply:
        stored = {"adjustments": msgspec.json.encode(outcome.report.adjustments)}
        with database.writing() as connection:
            if adjustments_in(settings_row(connection, name, lock=True)) != before.adjustments:
                raise Refused(409, "another regrade was applied meanwhile; preview this one again")
            connection.execute(update(assignments).where(assignments.c.id == name), stored)
    return outcome
