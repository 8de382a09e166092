"""A student's whole assignment, as their private link shows it."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, Row, select

from pgmquiz.classroom.totals import counted, total
from pgmquiz.grader.credit import total_points
from pgmquiz.service.database import Database
from pgmquiz.service.errors import Refused
from pgmquiz.service.grades import read_class
from pgmquiz.service.settings import deadline, moment, settings_row
from pgmquiz.service.tables import students
from pgmquiz.service.views import Problem
from pgmquiz.service.work import all_work


class Cover(BaseModel):
    """`due` includes any extension."""

    title: str
    student: str
    name: str
    due: datetime | None
    zone: str
    released: bool


class Sheet(Cover):
    """`earned` is what the gradebook has, and is null until release."""

    open: bool
    earned: float | None
    possible: float
    problems: list[Problem]


def _holder(connection: Connection, link: str) -> Row[Any]:
    found = select(students).where(students.c.link == link, ~students.c.dropped)
    if (row := connection.execute(found).first()) is None:
        raise Refused(404, "this link leads to no assignment; check that it was copied whole")
    return row


def _cover(connection: Connection, student: Row[Any]) -> Cover:
    own = settings_row(connection, student.assignment)
    return Cover(
        title=own.title,
        student=student.id,
        name=student.name,
        due=moment(deadline(own.due, student.extension)),
        zone=own.zone,
        released=own.released,
    )


def cover_of(database: Database, link: str) -> Cover:
    with database.reading() as connection:
        return _cover(connection, _holder(connection, link))


def sheet_of(database: Database, link: str) -> Sheet:
    with database.reading() as connection:
        student = _holder(connection, link)
        cover = _cover(connection, student)
        works = [own for own in all_work(connection, link) if not own.row.retired]
        marked = read_class(connection, student.assignment, student) if cover.released else None
    return Sheet(
        **cover.model_dump(),
        open=any(own.is_open for own in works),
        earned=total(counted(marked.archive, marked.report().results)) if marked else None,
        possible=total_points(own.exercise.points for own in works),
        problems=[own.view() for own in works],
    )
