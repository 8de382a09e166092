"""What an instructor decides about a published assignment: attempts, dates, links and release."""

import time
from datetime import UTC, datetime
from typing import Annotated, Any
from zoneinfo import available_timezones

import msgspec
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field
from sqlalchemy import Connection, Row, func, select, update

from pgmquiz.classroom.report import Adjustment
from pgmquiz.grader.errors import unknown
from pgmquiz.service.database import Database
from pgmquiz.service.errors import Refused
from pgmquiz.service.tables import assignments, exercises, students, submissions
from pgmquiz.service.tokens import new_secret

MAX_ATTEMPTS = 100
ATTEMPTS = {"homework": 3, "exam": 1, "practice": MAX_ATTEMPTS}

Moment = Annotated[
    AwareDatetime, Field(ge=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(2200, 1, 1, tzinfo=UTC))
]


class Settings(BaseModel):
    id: str
    title: str
    purpose: str
    attempts: int
    due: datetime | None
    zone: str
    released: bool


class Changes(BaseModel):
    """Only the fields that are given change. Release ends the assignment for everyone."""

    model_config = ConfigDict(extra="forbid")

    attempts: Annotated[int, Field(ge=1, le=MAX_ATTEMPTS, description="For each part")] = 1
    due: Moment | None = None
    zone: Annotated[str, Field(description="In which pages show times, like Europe/Oslo")] = "UTC"
    released: bool = False
    close_early: Annotated[bool, Field(description="Release although time remains")] = False


class Enrolled(BaseModel):
    """`link` is the path of the student's private page."""

    id: str
    name: str
    email: str
    dropped: bool
    link: str
    extension: datetime | None
    submissions: int


def moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def deadline(due: float | None, extension: float | None) -> float | None:
    """An extension never shortens a student's time."""
    return None if due is None else max(due, extension or due)


def settings_row(connection: Connection, name: str, lock: bool = False) -> Row[Any]:
    found = select(assignments).where(assignments.c.id == name)
    if (row := connection.execute(found.with_for_update() if lock else found).first()) is None:
        raise Refused(404, f"no assignment is named {name}")
    return row


def adjustments_in(row: Row[Any]) -> tuple[Adjustment, ...]:
    return msgspec.json.decode(row.adjustments, type=tuple[Adjustment, ...])


def student_row(connection: Connection, name: str, student: str) -> Row[Any]:
    found = select(students).where(students.c.assignment == name, students.c.id == student)
    if "\0" in student or (row := connection.execute(found).first()) is None:
        raise Refused(404, f"{name} has no student with that id")
    return row


def _described(row: Row[Any]) -> Settings:
    return Settings(**{**row._asdict(), "due": moment(row.due)})


def all_settings(database: Database) -> list[Settings]:
    with database.reading() as connection:
        return list(map(_described, connection.execute(select(assignments).order_by("id"))))


def settings_of(database: Database, name: str) -> Settings:
    with database.reading() as connection:
        return _described(settings_row(connection, name))


def check_zone(zone: str) -> None:
    if zone != "UTC" and zone not in (zones := available_timezones()):
        raise Refused(422, unknown("time zone", zone, sorted(zones)))


def change(database: Database, name: str, changes: Changes) -> Settings:
    values = changes.model_dump(exclude_unset=True, exclude={"close_early"})
    check_zone(changes.zone)
    if changes.due:
        values["due"] = changes.due.timestamp()
    with database.writing() as connection:
        before = settings_row(connection, name, lock=True)
        if values:
            connection.execute(update(assignments).where(assignments.c.id == name), values)
        after = settings_row(connection, name)
        is_reopening = before.released and after.due != before.due
        if after.released and (not before.released or is_reopening) and not changes.close_early:
            _check_time_is_up(connection, after, is_reopening)
        return _described(after)


def _check_time_is_up(connection: Connection, row: Row[Any], is_reopening: bool) -> None:
    enrolled = students.c.assignment == row.id, ~students.c.dropped
    latest = connection.scalar(select(func.max(students.c.extension)).where(*enrolled))
    if (last := deadline(row.due, latest)) and last > time.time():
        mend = "withdraw the release first" if is_reopening else "wait, or choose to close early"
        until = f"{moment(last):%F %H:%M} UTC"
        raise Refused(409, f"solutions cannot be out while time remains, until {until}; {mend}")


def extend(database: Database, name: str, student: str, until: datetime | None) -> None:
    with database.writing() as connection:
        settings = settings_row(connection, name, lock=True)
        row = student_row(connection, name, student)
        if until and settings.released:
            raise Refused(409, "the solutions are out; withdraw the release first")
        if until and (settings.due is None or until.timestamp() <= settings.due):
            raise Refused(409, "an extension must come after the due date; set that first")
        extension = until and until.timestamp()
        connection.execute(
            update(students).where(students.c.key == row.key), {"extension": extension}
        )


def replace_link(database: Database, name: str, student: str) -> None:
    with database.writing() as connection:
        key = student_row(connection, name, student).key
        connection.execute(update(students).where(students.c.key == key), {"link": new_secret()})


def enrolled(database: Database, name: str) -> list[Enrolled]:
    count = select(func.count()).select_from(submissions.join(exercises))
    count = count.where(exercises.c.student == students.c.key)
    listed = select(students, count.scalar_subquery().label("submissions"))
    with database.reading() as connection:
        settings_row(connection, name)
        rows = connection.execute(listed.where(students.c.assignment == name).order_by("key")).all()
    return list(map(_enrolled, rows))


def _enrolled(row: Row[Any]) -> Enrolled:
    shown = {"link": f"/work/{row.link}", "extension": moment(row.extension)}
    return Enrolled.model_validate(row._asdict() | shown)
