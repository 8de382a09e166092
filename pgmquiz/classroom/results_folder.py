"""The folder of results. results.json is the record, and every other file is made from it."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from pgmquiz.classroom.archive import Archive
from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.classroom.feedback import feedback
from pgmquiz.classroom.gradebooks import people, tables
from pgmquiz.classroom.people import file_name
from pgmquiz.classroom.report import RESULTS_FILE, Report, load_results
from pgmquiz.classroom.totals import Counted, counted
from pgmquiz.classroom.workers import Workers
from pgmquiz.generator.export.sheet import sheet_title
from pgmquiz.generator.files import refresh_files, remove_leftovers, write_files

WRITTEN = ("grades.csv", "gradebook.csv", "canvas.csv", "moodle.csv", "review.csv", RESULTS_FILE)


class _Job(NamedTuple):
    title: str
    marks: list[Counted]
    released: bool


def save(archive: Archive, report: Report, folder: Path, workers: Workers) -> None:
    """The caller has the folder locked."""
    _check_nothing_foreign(folder)
    _replace_record(folder, report.to_json())
    refresh_files(folder, tables(archive, report))
    results = report.by_student()
    names: dict[str, str] = {}
    jobs = []
    for label, student in people(archive, results).items():
        name = student.file or file_name(student.id or "unnamed", names)
        names[name.casefold()] = f"{name}-feedback.md"
        title = sheet_title(archive.head.title, student, False) if label else archive.head.title
        jobs.append(_Job(title, counted(archive, results[label]), report.released))
    texts = workers.map(_feedback, jobs, "Writing feedback")
    files = dict(zip(names.values(), texts, strict=True))
    refresh_files(folder / "feedback", files, stale="*-feedback.md")


def _check_nothing_foreign(folder: Path) -> None:
    """Results that name no generator came with grades.csv alone."""
    has_record = (folder / RESULTS_FILE).is_file()
    if has_record and load_results(folder).generator:
        return
    for name in WRITTEN:
        if (folder / name).exists() and not (has_record and name in (RESULTS_FILE, "grades.csv")):
            raise ClassroomError(
                f"this would overwrite {folder / name}; move it, or use another folder"
            )


def _replace_record(folder: Path, text: str) -> None:
    """Whatever results.json held before goes into history/."""
    record, history = folder / RESULTS_FILE, folder / "history"
    before = record.read_bytes() if record.is_file() else None
    if before == text.encode():
        return
    if before is not None:
        history.mkdir(exist_ok=True)
        remove_leftovers(history)
        number = next(n for n in count(1) if not (history / f"results-{n}.json").exists())
        last = history / f"results-{number - 1}.json"
        if not last.exists() or last.read_bytes() != before:
            write_files({history / f"results-{number}.json": [before]}, private=True)
    write_files({record: text}, private=True)


def _feedback(job: _Job) -> str:
    return feedback(job.title, job.marks, job.released)
