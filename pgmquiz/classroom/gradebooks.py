"""The tables that are made from results: gradebooks, and the list of what needs a look."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from pgmquiz.classroom.archive import Archive
from pgmquiz.classroom.report import Report
from pgmquiz.classroom.totals import Counted, counted, is_answered, points_text, total
from pgmquiz.grader.course import Student
from pgmquiz.grader.exercise import part_letter

_Rows = Iterator[Sequence[str]]

# Where a cell starts, or would start if the file were opened with another separator.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-=+@])")


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """CSV that Excel reads as UTF-8, and in which no cell is taken for a formula."""
    output = io.StringIO()
    csv.writer(output).writerows([_FORMULA.sub("'", cell) for cell in row] for row in rows)
    return "\ufeff" + output.getvalue()


def people(archive: Archive, labels: Iterable[str | None]) -> dict[str | None, Student]:
    """The roster's record of each student in the results, or else what their label tells."""
    known = {own.id: own for own in archive.head.students} if archive.has_roster else {}
    return {
        label: known.get(label or "")
        or Student(label or "", email=label * ("@" in label) if label else "")
        for label in labels
    }


def tables(archive: Archive, report: Report) -> dict[str, str]:
    results = report.by_student()
    students = people(archive, results)
    marks = [(students[label], counted(archive, own)) for label, own in results.items()]
    listed = [(student, own) for student, own in marks if student.id and not student.dropped]
    title = archive.head.title or "Assignment"
    made = {
        "grades.csv": _by_exercise(report),
        "gradebook.csv": _plain(archive, marks),
        "canvas.csv": _canvas(title, listed),
        "moodle.csv": _moodle(title, listed),
        "review.csv": to_review(archive, report),
    }
    return {name: csv_text(rows) for name, rows in made.items()}


def _by_exercise(report: Report) -> _Rows:
    yield "student", "exercise", "earned", "possible"
    for own in report.results:
        yield own.student or "", own.exercise, f"{own.earned:g}", f"{own.possible:g}"


def _plain(archive: Archive, marks: Sequence[tuple[Student, list[Counted]]]) -> _Rows:
    present = {own.problem: None for _, each in marks for own in each if own.possible}
    problems = [own for own in archive.problems or present if own in present]
    yield "student", "name", "email", *problems, "total", "possible", "status"
    rows = []
    for student, own in marks:
        each = [points_text(total(m for m in own if m.problem == name)) for name in problems]
        possible = points_text(sum(mark.possible for mark in own))
        status = "dropped" if student.dropped else "marked"
        rows.append((*_who(student), *each, points_text(total(own)), possible, status))
    marked = {student.id for student, _ in marks}
    for student in archive.head.students if archive.has_roster else ():
        if student.id not in marked and not student.dropped:
            rows.append((*_who(student), *[""] * (len(problems) + 2), "missing"))
    yield from sorted(rows)


def _who(student: Student) -> tuple[str, str, str]:
    return student.id, student.name, student.email


def _canvas(title: str, marks: Sequence[tuple[Student, list[Counted]]]) -> _Rows:
    """Canvas takes a blank cell as a change, so students with no responses are left out."""
    yield "Student", "ID", "SIS User ID", "SIS Login ID", "Section", title
    possible = max((sum(mark.possible for mark in own) for _, own in marks), default=0)
    yield "    Points Possible", "", "", "", "", points_text(possible)
    for student, own in marks:
        ids = student.aliases
        sis = ids.get("sis", "") if "canvas" in ids else _id_number(student)
        login = ids.get("login", student.email)
        name = student.name or student.id
        yield name, ids.get("canvas", ""), sis, login, student.section, points_text(total(own))


def _moodle(title: str, marks: Sequence[tuple[Student, list[Counted]]]) -> _Rows:
    yield "ID number", "Email address", "Username", "Name", title
    for student, own in marks:
        login = student.aliases.get("login", "")
        yield _id_number(student), student.email, login, student.name, points_text(total(own))


def _id_number(student: Student) -> str:
    latest = student.aliases.get("id", student.id)
    return next((own for own in (latest, student.id) if own != student.email), "")


def to_review(archive: Archive, report: Report) -> _Rows:
    """Responses stand in quotation marks, where no spreadsheet will take them for dates."""
    yield "student", "exercise", "part", "response", "why"
    sheets = (counted(archive, own) for own in report.by_student().values())
    counting = {(mark.result.student, mark.issued.id) for sheet in sheets for mark in sheet}
    assumed = set(report.assumed)
    for result in report.results:
        student = result.student or ""
        if is_answered(result) and (result.student, result.exercise) not in counting:
            why = "This does not count: another variant was answered, or the problem is gone."
            yield student, result.exercise, "", "", why
        elif archive.exercise(result.exercise).retired:
            why = "This variant has been replaced. It was marked as the student saw it."
            yield student, result.exercise, "", "", why
        elif result.exercise in assumed:
            why = "This was reissued, and the responses name no fingerprint. Check which is meant."
            yield student, result.exercise, "", "", why
        for index, part in enumerate(result.parts.values()):
            if part.verdict == "invalid" and part.response.strip():
                typed = f"“{part.response}”"
                yield student, result.exercise, part_letter(index), typed, part.feedback
    for row in report.unused:
        known = [row.cells.get(name, "") for name in ("student", "exercise", "part")]
        typed = row.cells.get("response", ", ".join(row.cells.values()))
        yield *known, f"“{typed}”" if typed else "", f"Not marked ({row.place}): {row.reason}."
