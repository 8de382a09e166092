"""Putting a built assignment into the database, and reading it back as a manifest."""

from collections.abc import Mapping
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, bindparam, insert, select, update
from sqlalchemy.exc import IntegrityError

from pgmquiz.classroom.archive import Archive, Issued
from pgmquiz.grader.manifest import Manifest
from pgmquiz.service.database import Database
from pgmquiz.service.errors import Refused
from pgmquiz.service.settings import ATTEMPTS, settings_row
from pgmquiz.service.tables import assignments, exercises, heads, students
from pgmquiz.service.tokens import new_secret


def check_publishable(archive: Archive) -> None:
    """Reads every key, so that a damaged one is found now and not by a student."""
    if archive.assignment is None or not archive.has_roster:
        raise Refused(422, "only an assignment that was built with a roster can be published")
    people = [own.id for own in archive.head.students]
    texts = [archive.head.title, *(own.id + own.name + own.email for own in archive.head.students)]
    if len(set(people)) < len(people) or "\0" in "".join(texts):
        raise Refused(422, "the manifest's title or students are damaged; build it again")
    known = set(people)
    for issued in archive.issued:
        issued.exercise()
        is_placed = issued.retired or issued.problem in archive.problems
        if issued.student not in known or not is_placed or not issued.model.isalnum():
            raise Refused(422, f"{issued.id} is not a problem of this class; build it again")
    if len(archive.by_id) < len(archive.issued):
        raise Refused(422, "two exercises have one id; build the assignment again")


def publish(database: Database, name: str, archive: Archive) -> None:
    """A later build of the same assignment adds to it. Links, answers and settings stay."""
    plan = archive.assignment
    assert plan is not None
    described = {"title": archive.head.title, "purpose": plan.purpose}
    head = {"manifest": msgspec.json.encode(archive.head)}
    try:
        with database.writing() as connection:
            held = select(assignments.c.id).where(assignments.c.id == name).with_for_update()
            if connection.scalar(held) is None:
                fresh = {"attempts": ATTEMPTS[plan.purpose], "zone": "UTC", "released": False}
                row = {"id": name, "adjustments": b"[]", **described, **fresh}
                connection.execute(insert(assignments).values(row))
                connection.execute(insert(heads).values(assignment=name, **head))
            else:
                _check_succession(stored_archive(connection, name), archive, name)
                connection.execute(update(assignments).where(assignments.c.id == name), described)
                connection.execute(update(heads).where(heads.c.assignment == name), head)
            _save_exercises(connection, name, archive, _save_students(connection, name, archive))
    except IntegrityError:
        raise Refused(409, f"{name} was being published by another request; try again") from None


def _check_succession(old: Archive, new: Archive, name: str) -> None:
    """Otherwise a student's answers would be marked against a problem that they never saw."""

    def as_seen(issued: Issued) -> object:
        own = issued.exercise()
        return own.student, own.statement, [(part.id, part.answer) for part in own.parts]

    for issued in old.issued:
        later = new.by_id.get(issued.id.casefold())
        if later is None or (later.json != issued.json and as_seen(later) != as_seen(issued)):
            raise Refused(
                409,
                f"{name} is published already, and this is not a later build of it; build on its "
                "manifest, or publish under another name",
            )
    if old.assignment and new.assignment and old.assignment.purpose != new.assignment.purpose:
        raise Refused(409, f"{name} was published as {old.assignment.purpose}; use another name")


def _save_students(connection: Connection, name: str, archive: Archive) -> dict[str, int]:
    listed = select(students.c.id, students.c.key).where(students.c.assignment == name)
    keys = dict(connection.execute(listed).all())
    rows = {
        own.id: {"name": own.name, "email": own.email, "dropped": own.dropped}
        for own in archive.head.students
    }
    new = [
        {"assignment": name, "id": own, "link": new_secret(), **row}
        for own, row in rows.items()
        if own not in keys
    ]
    _save(connection, students, new, {keys[own]: rows[own] for own in keys if own in rows})
    return dict(connection.execute(listed).all())


def _save_exercises(
    connection: Connection, name: str, archive: Archive, owners: Mapping[str, int]
) -> None:
    listed = select(exercises.c.id, exercises.c.key).join(students)
    keys = dict(connection.execute(listed.where(students.c.assignment == name)).all())
    slots = archive.assignment.problems if archive.assignment else ()
    allowed = {slot.id: min(max(slot.hints, 0), 4) for slot in slots}
    new, changed = [], {}
    for position, own in enumerate(archive.issued):
        row = {"position": position, "retired": own.retired, "json": own.json}
        row["hints_allowed"] = allowed.get(own.problem or "", 0)
        if own.id in keys:
            changed[keys[own.id]] = row
        else:
            labels = {"id": own.id, "family": own.family, "model": own.model}
            new.append({"student": owners[own.student or ""], "helps": 0, **labels, **row})
    _save(connection, exercises, new, changed)


def _save(connection: Connection, table: Any, new: list[Any], changed: Mapping[int, Any]) -> None:
    if new:
        connection.execute(insert(table), new)
    if changed:
        rows = [{"which": key, **row} for key, row in changed.items()]
        connection.execute(update(table).where(table.c.key == bindparam("which")), rows)


def stored_archive(connection: Connection, name: str, student: Row[Any] | None = None) -> Archive:
    """Of the whole class, or with one student's exercises alone."""
    head = stored_head(connection, name)
    whose = students.c.key == student.key if student else students.c.assignment == name
    listed = select(exercises.c.json).join(students).where(whose).order_by(exercises.c.position)
    issued = map(Issued.read, connection.scalars(listed))
    return Archive(head, issued)


def stored_head(connection: Connection, name: str) -> Manifest:
    found = select(heads.c.manifest).where(heads.c.assignment == settings_row(connection, name).id)
    return msgspec.json.decode(connection.execute(found).scalar_one(), type=Manifest)
