"""Marking a class's responses against a manifest."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pgmquiz import __version__
from pgmquiz.classroom import results_folder
from pgmquiz.classroom.archive import Archive, Issued, Source
from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.classroom.filing import Filing, Sheets
from pgmquiz.classroom.marking import mark
from pgmquiz.classroom.report import RESULTS_FILE, Adjustment, Report, in_force, load_results
from pgmquiz.classroom.responses import Submissions, read_responses
from pgmquiz.classroom.workers import Progress, Workers
from pgmquiz.generator.files import locked
from pgmquiz.grader.results import ExerciseResult

_NOTHING = Report(format_version=1, encoding="", results=(), unused=())


class _Job(NamedTuple):
    issued: Issued
    student: str | None
    responses: dict[str, str]
    adjustments: list[tuple[int, Adjustment]]


def grade(
    manifest: Source,
    responses: str | PathLike[str],
    *,
    output: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    release: bool = False,
    fresh: bool = False,
    workers: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Mark a table of responses, or a folder of answer files. What cannot be marked is `unused`.

    An assignment's responses are added to those already in `output`, unless `fresh`.
    Regrades that were made there stay in force.
    """
    team, path = Workers(workers, progress), Path(responses)
    folder = Path(output) if output else None
    if folder and path.resolve() in [(folder / name).resolve() for name in results_folder.WRITTEN]:
        raise ClassroomError(f"the grades would overwrite {path}; choose another folder")
    with locked(folder, private=True) if folder else nullcontext():
        archive = Archive.open(manifest)
        saved = replace(_saved(archive, folder), released=release)
        found = read_responses(path, archive, columns or {}, encoding)
        report, replaced = _added(archive, saved, found, fresh, team)
        if folder:
            results_folder.save(archive, report, folder, team)
    kept = f"Earlier answers that were replaced: {replaced}. They remain in history/."
    return replace(report, notices=(*report.notices, kept)) if replaced else report


def _added(
    archive: Archive, saved: Report, found: Submissions, fresh: bool, team: Workers
) -> tuple[Report, int]:
    """The report with these responses in it, and how many earlier answers they replaced."""
    earlier = saved if archive.assignment and not fresh else _NOTHING
    filing = Filing(archive, found.responses, filter(None, earlier.by_student()))
    sheets = sheets_of(earlier)
    new = filing.sheets()
    assumed = _newly_assumed(archive, sheets, new, filing.assumed)
    replaced = _merge(sheets, new)
    if assumed:
        found.notices.append(
            f"Marked against a reissued variant for want of a fingerprint: {', '.join(assumed)}."
        )
    unused = [row for row in earlier.unused if row.source not in found.sources]
    unused += sorted(found.unused + filing.unused, key=lambda row: (row.source, row.line))
    report = replace(
        saved,
        encoding=", ".join(sorted(found.encodings)),
        unused=tuple(unused),
        assumed=tuple(sorted({*earlier.assumed, *assumed})),
        notices=tuple(found.notices),
    )
    return marked(archive, report, sheets, team), replaced


def _saved(archive: Archive, folder: Path | None) -> Report:
    if folder is None or not (folder / RESULTS_FILE).is_file():
        return _NOTHING
    saved = load_results(folder)
    if not all(result.exercise.casefold() in archive.by_id for result in saved.results):
        raise ClassroomError(
            f"{folder} holds the results of another assignment or set; use another folder"
        )
    return saved


def sheets_of(report: Report) -> Sheets:
    return {
        student: {
            r.exercise: {name: own.response for name, own in r.parts.items()} for r in results
        }
        for student, results in report.by_student().items()
    }


def _newly_assumed(archive: Archive, earlier: Sheets, new: Sheets, assumed: set[str]) -> list[str]:
    """Answers that are already on record for the retired variant are taken out of `new`."""

    def typed(issued: Issued, responses: Mapping[str, str]) -> list[str]:
        return [responses.get(part.id, "").strip() for part in issued.parts]

    kept = []
    for student, exercises in new.items():
        before = [(archive.exercise(own), old) for own, old in earlier.get(student, {}).items()]
        for issued in map(archive.exercise, sorted(assumed & exercises.keys())):
            repeats = (
                typed(*own) for own in before if own[0].retired and own[0].problem == issued.problem
            )
            if typed(issued, exercises[issued.id]) in repeats:
                del exercises[issued.id]
            else:
                kept.append(issued.id)
    return kept


def _merge(sheets: Sheets, new: Sheets) -> int:
    """A blank never replaces an answer. Returns how many answers were replaced."""
    replaced = 0
    for student, exercises in new.items():
        for exercise, typed in exercises.items():
            kept = sheets.setdefault(student, {}).setdefault(exercise, {})
            for part, text in typed.items():
                was = kept.get(part, "").strip()
                replaced += bool(text.strip() and was not in ("", text.strip()))
                kept[part] = text if text.strip() or not was else kept[part]
    return replaced


def marked(archive: Archive, report: Report, sheets: Sheets, workers: Workers) -> Report:
    """The report with these responses marked under its adjustments."""
    changes, jobs = in_force(report.adjustments), []
    for student in sorted(sheets, key=str) if archive.assignment else sheets:
        typed = sheets[student]
        for issued in _to_mark(archive, student, typed):
            own = [(n, change) for n, change in changes if applies(change, issued, student)]
            jobs.append(_Job(issued, student, typed.get(issued.id, {}), own))
    results = tuple(workers.map(_mark, jobs, "Marking", batch=64))
    return replace(report, generator=f"pgmquiz {__version__}", results=results)


def _to_mark(
    archive: Archive, student: str | None, typed: Mapping[str, Mapping[str, str]]
) -> Sequence[Issued]:
    """What was answered, and the rest of that student's sheet, which is then marked as blank."""
    named = [archive.exercise(exercise) for exercise in typed]
    if archive.assignment is None:
        return named
    answered = [own for own in named if any(map(str.strip, typed[own.id].values()))]
    holder = student if archive.has_roster else (answered or named)[0].student
    wanted = {own.id: own for own in (*answered, *archive.sheet(holder))}
    return sorted(wanted.values(), key=lambda own: archive.positions[own.id])


def applies(adjustment: Adjustment, issued: Issued, student: str | None) -> bool:
    return (
        adjustment.problem == (issued.problem or issued.family)
        and adjustment.exercise in (None, issued.id)
        and adjustment.student in (None, student)
    )


def _mark(job: _Job) -> ExerciseResult:
    return mark(job.issued.exercise(), job.student, job.responses, job.adjustments)
