"""One student's work on one problem: what they have handed in, and what they may see."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, bindparam, select, update

from pgmquiz.classroom.archive import Issued
from pgmquiz.classroom.grading import applies
from pgmquiz.classroom.marking import mark
from pgmquiz.classroom.report import in_force
from pgmquiz.generator.phrases import counted
from pgmquiz.grader.exercise import HINTS_WITHOUT_RESULTS, Exercise
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.kinds.choices import ChoicePart
from pgmquiz.grader.results import PartResult
from pgmquiz.service.database import Database
from pgmquiz.service.errors import Refused
from pgmquiz.service.settings import adjustments_in, deadline
from pgmquiz.service.tables import assignments, exercises, students, submissions
from pgmquiz.service.views import Mark, Problem, Receipt, marks_of, problem_view

_WORK = (
    select(
        *exercises.c["key", "json", "retired", "hints_allowed", "helps"],
        students.c.extension,
        *assignments.c["purpose", "attempts", "due", "released", "adjustments"],
        *submissions.c["request", "receipt"],
    )
    .select_from(students.join(assignments).join(exercises).outerjoin(submissions))
    .where(students.c.link == bindparam("link"))
    .order_by(exercises.c.position, submissions.c.number)
)
_ONE = _WORK.where(exercises.c.id == bindparam("id"), ~students.c.dropped)


def counting_answers(receipts: Iterable[Receipt]) -> dict[str, str]:
    """The latest attempt at each part."""
    return {part: own.typed[part] for own in receipts for part in own.counted}


@dataclass(frozen=True)
class Work:
    """`receipts` go by the key of their request, in order."""

    row: Row[Any]
    receipts: dict[str, Receipt]

    @cached_property
    def exercise(self) -> Exercise:
        return msgspec.json.decode(self.row.json, type=Exercise)

    @cached_property
    def answers(self) -> dict[str, str]:
        return counting_answers(self.receipts.values())

    @property
    def is_practice(self) -> bool:
        return bool(self.row.purpose == "practice")

    @property
    def is_open(self) -> bool:
        last = deadline(self.row.due, self.row.extension)
        return not self.row.released and (last is None or time.time() <= last)

    @property
    def most_helps(self) -> int:
        """Practice with all its hints goes on to the solution."""
        allowed: int = self.row.hints_allowed
        if not self.is_practice:
            return min(allowed, HINTS_WITHOUT_RESULTS)
        return allowed + (allowed >= len(self.exercise.hints))

    def results(self, answers: dict[str, str]) -> dict[str, PartResult]:
        changes = in_force(adjustments_in(self.row))
        student = self.exercise.student
        if changes:
            issued = Issued.read(self.row.json)
            changes = [(n, own) for n, own in changes if applies(own, issued, student)]
        return mark(self.exercise, student, answers, changes).parts

    def marks(self, answers: dict[str, str]) -> dict[str, Mark]:
        return marks_of(self.exercise, self.results(answers), self.is_practice or self.row.released)

    def attempts_left(self, also_counted: Sequence[str] = ()) -> dict[str, int]:
        used = Counter([*also_counted, *(p for own in self.receipts.values() for p in own.counted)])
        return {own.id: max(0, self._attempts(own) - used[own.id]) for own in self.exercise.parts}

    def _attempts(self, part: AnyPart) -> int:
        """On marked work, never so many that every option could be tried."""
        attempts: int = self.row.attempts
        if self.exercise.mode == "worked":
            return 0
        if self.is_practice:
            return attempts
        if isinstance(part, ChoicePart):
            return min(attempts, len(part.options) - 1)
        return 1 if part.is_two_way else attempts

    def view(self) -> Problem:
        marks = self.marks(self.answers)
        helps, is_solved = self.row.helps, self.row.released
        return problem_view(
            self.exercise, marks, helps, self.most_helps, is_solved, self.attempts_left()
        )


def _gathered(rows: Iterable[Row[Any]]) -> list[Work]:
    found: dict[int, Work] = {}
    for row in rows:
        work = found.setdefault(row.key, Work(row, {}))
        if row.receipt:
            work.receipts[row.request] = Receipt.model_validate_json(row.receipt)
    return list(found.values())


def all_work(connection: Connection, link: str) -> list[Work]:
    """With the retired variants."""
    return _gathered(connection.execute(_WORK, {"link": link}))


def work_on(database: Database, link: str, problem: str) -> Work:
    with database.reading() as connection:
        found = _gathered(connection.execute(_ONE, {"link": link, "id": problem}))
    if not found:
        raise Refused(404, "this link leads to no such problem; check that it was copied whole")
    if found[0].row.retired:
        raise Refused(409, "this problem has been replaced; open your link again for the new one")
    return found[0]


def open_help(database: Database, link: str, problem: str, count: int) -> Work:
    """Help opens one step at a time, and asking twice for the same step opens one."""
    work = work_on(database, link, problem)
    if count > work.most_helps:
        raise Refused(409, f"this assignment allows {counted(work.most_helps, 'step')} of help")
    if count > work.row.helps + 1:
        raise Refused(409, f"help opens in order, so ask for step {work.row.helps + 1} first")
    with database.writing() as connection:
        behind = exercises.c.key == work.row.key, exercises.c.helps < count
        connection.execute(update(exercises).where(*behind), {"helps": count})
    return work_on(database, link, problem)
