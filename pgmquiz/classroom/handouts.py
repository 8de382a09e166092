"""Each student's files, and their key. All of them can be written again from the manifest."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pgmquiz.classroom.archive import Archive, Issued, Source
from pgmquiz.classroom.marking_guides import rubric, side_by_side
from pgmquiz.classroom.people import Directory
from pgmquiz.classroom.seals import read_seals, seal, write_seals
from pgmquiz.classroom.workers import Workers
from pgmquiz.generator.export import document
from pgmquiz.generator.export.sheet import Document, Request, first_few, sheet_title
from pgmquiz.generator.files import private_folder, refresh_files, write_files
from pgmquiz.generator.jinja import template
from pgmquiz.grader.answer_files import FORM_FILE, form_of, read_answers
from pgmquiz.grader.course import Assignment, Student
from pgmquiz.grader.exercise import Exercise, part_letter
from pgmquiz.grader.manifest import Manifest
from pgmquiz.grader.stored import pretty_json
from pgmquiz.solver.text import read_text

PRINT_FILE = "print.pdf"
_SEALS_FILE = "key/.seals"


class _Job(NamedTuple):
    head: Manifest  # with this student alone
    assignment: Assignment
    sheet: list[Issued]

    @property
    def student(self) -> Student:
        return self.head.students[0]

    def folders(self, root: Path) -> tuple[Path, Path]:
        return root / "students" / self.student.file, root / "key" / self.student.file


def write_handouts(
    archive: Archive, assignment: Assignment, folder: Path, workers: Workers
) -> Sequence[str]:
    """Returns what could not be printed as it was typed."""
    students = [student for student in archive.head.students if not student.dropped]
    jobs = [_Job(_only(archive.head, own), assignment, archive.sheet(own.id)) for own in students]
    private_folder(folder / "key")
    notices = _refresh(jobs, folder, workers)
    if assignment.versions:
        refresh_files(folder / "key", _guides(archive, students, assignment.format), "*.svg")
    if assignment.format == "pdf":
        _write_for_printing(folder, students)
    else:
        (folder / PRINT_FILE).unlink(missing_ok=True)
    return first_few(notices)


def _refresh(jobs: Sequence[_Job], folder: Path, workers: Workers) -> list[str]:
    """Files that came with a notice get no seal, so that each build gives the notice again."""
    before = read_seals(folder / _SEALS_FILE)
    now = {seal(job, job.folders(folder)): job for job in jobs}
    seals = now.keys() & before
    notices: list[str] = []
    due = [job for own, job in now.items() if own not in before]
    for job, (public, key) in zip(due, workers.map(_files, due, "Writing"), strict=True):
        own, private = job.folders(folder)
        files, figures = dict(public.files), f"{job.student.file}-*.svg"
        _spare_typed_answers(own, files, _answers_name(job.student))
        refresh_files(own, files, stale=figures)
        refresh_files(private, key.files, stale=figures)
        notices += public.notices
        if not public.notices:
            seals.add(seal(job, (own, private)))
    write_seals(folder / _SEALS_FILE, seals)
    return notices


def _only(head: Manifest, student: Student) -> Manifest:
    return replace(head, seed=None, students=(replace(student, dropped=False),))


def _guides(
    archive: Archive, versions: Sequence[Student], format: str
) -> Mapping[str, str | bytes]:
    exercises = tuple(own.exercise() for version in versions for own in archive.sheet(version.id))
    exam = replace(archive.head, exercises=exercises)
    return {
        **_document("answers", side_by_side(exam), format, solutions=True).files,
        **_document("rubric", rubric(exam), format, solutions=True).files,
    }


def _write_for_printing(folder: Path, students: Sequence[Student]) -> None:
    from pgmquiz.generator.export.pdf import for_duplex

    sheets = (folder / "students" / own.file / f"{own.file}.pdf" for own in students)
    write_files({folder / PRINT_FILE: for_duplex(map(Path.read_bytes, sheets))})


def _spare_typed_answers(folder: Path, files: dict[str, str | bytes], name: str) -> None:
    """A file that has been filled in is never overwritten. A changed blank goes beside it."""
    while (folder / name).is_file():
        typed = read_answers(read_text(folder / name)[0])
        if not any(answer.text for answer in typed.answers):
            return
        blank = str(files.pop(name))
        if typed.exercises == read_answers(blank).exercises:
            return
        files[name := name.replace("-answers", "-answers-new", 1)] = blank


def _answers_name(student: Student) -> str:
    return f"{student.file}-answers.txt"


def sheet_of(source: Source, name: str) -> Manifest:
    """One student's current problems, or one version's."""
    archive = Archive.open(source)
    student = Directory(archive.head.students).find([name])
    exercises = tuple(issued.exercise() for issued in archive.sheet(student.id))
    return replace(_only(archive.head, student), exercises=exercises)


def _files(job: _Job) -> tuple[Document, Document]:
    head, assignment, student = job.head, job.assignment, job.student
    exercises = tuple(issued.exercise() for issued in job.sheet)
    # Cut here, so that no fault in a writer could show more.
    allowed = tuple(
        replace(e, hints=e.hints[: slot.hints], solution=e.solution * (e.mode == "worked"))
        for e, slot in zip(exercises, assignment.problems, strict=True)
    )
    sheet = _document(student.file, replace(head, exercises=allowed), assignment.format, hints=True)
    solved = replace(head, title=f"Key to {head.title}", exercises=exercises)
    key = _document(f"{student.file}-key", solved, assignment.format, solutions=True)
    return Document(None, {**sheet.files, **_forms(job, exercises)}, sheet.notices), key


def _forms(job: _Job, exercises: Sequence[Exercise]) -> dict[str, str]:
    student, is_version = job.student, job.assignment.versions
    owner = "" if is_version else student.id
    answers = template("class/answers.txt").render(
        title=sheet_title(job.head.title, student, is_version),
        file_name=_answers_name(student),
        student=owner,
        exercises=exercises,
        letter=part_letter,
    )
    return {FORM_FILE: pretty_json(form_of(owner, exercises)), _answers_name(student): answers}


def _document(stem: str, manifest: Manifest, format: str, **shown: bool) -> Document:
    """With the document itself among its files."""
    written = document(Request(manifest, stem=stem, **shown), format)
    return Document(
        None, {**written.files, f"{stem}.{format}": written.content or ""}, written.notices
    )
