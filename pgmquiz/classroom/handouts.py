"""Each student's files, and their key. All of them can be written again from the manifest."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pgmquiz.classroom.archive import Archive, Issued, Source
from pgmquiz.classroom.people import Directory
from pgmquiz.classroom.workers import Workers
from pgmquiz.generator.export import document
from pgmquiz.generator.export.sheet import Request
from pgmquiz.generator.files import private_folder, refresh_files
from pgmquiz.generator.jinja import template
from pgmquiz.grader.answer_files import FORM_FILE, form_of, read_answers
from pgmquiz.grader.course import Assignment, Student
from pgmquiz.grader.exercise import Exercise, part_letter
from pgmquiz.grader.manifest import FORMAT_VERSION, Manifest
from pgmquiz.grader.stored import pretty_json
from pgmquiz.solver.text import read_text


class _Job(NamedTuple):
    title: str
    assignment: Assignment
    student: Student
    sheet: list[Issued]


def write_handouts(
    archive: Archive, assignment: Assignment, folder: Path, workers: Workers
) -> None:
    students = [student for student in archive.head.students if not student.dropped]
    jobs = [_Job(archive.head.title, assignment, own, archive.sheet(own.id)) for own in students]
    private_folder(folder / "key")
    for own, (public, key) in zip(students, workers.map(_files, jobs, "Writing"), strict=True):
        _spare_typed_answers(folder / "students" / own.file, public, _answers_name(own))
        refresh_files(folder / "students" / own.file, public, stale=f"{own.file}-*.svg")
        refresh_files(folder / "key" / own.file, key, stale=f"{own.file}-*.svg")


def _spare_typed_answers(folder: Path, files: dict[str, str], name: str) -> None:
    """A file that has been filled in is never overwritten. A changed blank goes beside it."""
    while (folder / name).is_file():
        typed = read_answers(read_text(folder / name)[0])
        if not any(answer.text for answer in typed.answers):
            return
        blank = files.pop(name)
        if typed.exercises == read_answers(blank).exercises:
            return
        files[name := name.replace("-answers", "-answers-new", 1)] = blank


def _answers_name(student: Student) -> str:
    return f"{student.file}-answers.txt"


def sheet_title(title: str, student: Student, is_version: bool) -> str:
    if is_version:
        return f"{title}, version {student.id}"
    return (
        f"{title}: {student.name} ({student.id})"
        if student.name not in ("", student.id)
        else f"{title}: {student.id}"
    )


def sheet_of(source: Source, name: str) -> Manifest:
    """One student's current problems, or one version's."""
    archive = Archive.open(source)
    student = Directory(archive.head.students).find([name])
    return Manifest(
        format_version=FORMAT_VERSION,
        title=sheet_title(archive.head.title, student, not archive.has_roster),
        exercises=tuple(issued.exercise() for issued in archive.sheet(student.id)),
    )


def _files(job: _Job) -> tuple[dict[str, str], dict[str, str]]:
    assignment, student = job.assignment, job.student
    exercises = [issued.exercise() for issued in job.sheet]
    title = sheet_title(job.title, student, assignment.versions)
    owner = "" if assignment.versions else student.id
    # Cut here, so that no fault in a writer could show more.
    allowed = [
        replace(e, hints=e.hints[: slot.hints], solution=e.solution * (e.mode == "worked"))
        for e, slot in zip(exercises, assignment.problems, strict=True)
    ]
    public = _document(student.file, title, allowed, assignment.format, hints=True)
    public[FORM_FILE] = pretty_json(form_of(owner, exercises))
    public[_answers_name(student)] = template("class/answers.txt").render(
        title=title,
        file_name=_answers_name(student),
        student=owner,
        exercises=exercises,
        letter=part_letter,
    )
    key = _document(
        f"{student.file}-key", f"Key to {title}", exercises, assignment.format, solutions=True
    )
    return public, key


def _document(
    stem: str, title: str, exercises: Sequence[Exercise], format: str, **shown: bool
) -> dict[str, str]:
    sheet = Manifest(format_version=FORMAT_VERSION, title=title, exercises=tuple(exercises))
    written = document(Request(sheet, stem=stem, **shown), format)
    return {**written.beside, f"{stem}.{format}": written.text}
