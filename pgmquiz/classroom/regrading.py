"""Changing how saved responses are marked, after seeing who would move."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from os import PathLike
from typing import Any, NamedTuple

from msgspec.structs import replace

from pgmquiz.classroom import results_folder
from pgmquiz.classroom.archive import Archive, Issued, Source, find_problem
from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.classroom.filing import Sheets
from pgmquiz.classroom.gradebooks import people
from pgmquiz.classroom.grading import applies, marked, sheets_of
from pgmquiz.classroom.marking import reaches
from pgmquiz.classroom.people import Directory
from pgmquiz.classroom.report import Adjustment, Report, in_force, load_results, results_file
from pgmquiz.classroom.totals import counted, points_text, total
from pgmquiz.classroom.workers import Progress, Workers
from pgmquiz.generator.files import locked
from pgmquiz.grader.blanks import preview
from pgmquiz.grader.errors import Unreadable, unknown
from pgmquiz.grader.exercise import part_letter
from pgmquiz.grader.reading.numbers import read_number
from pgmquiz.grader.tolerance import read_tolerance


class Move(NamedTuple):
    """`responses` are those whose marks change, by the letter of their part."""

    student: str | None
    before: float
    after: float
    responses: dict[str, str]


@dataclass(frozen=True)
class Regraded:
    """`spared` counts the students who would have lost marks, had that been allowed."""

    moves: list[Move]
    spared: int
    report: Report


def regrade(
    manifest: Source,
    results: str | PathLike[str],
    *,
    apply: bool = False,
    workers: int = 1,
    progress: Progress | None = None,
    **change: Any,
) -> Regraded:
    """Make the change that `regraded` describes. Nothing is written unless `apply` is set."""
    team, folder = Workers(workers, progress), results_file(results).parent
    with locked(folder) if apply else nullcontext():
        archive = Archive.open(manifest)
        outcome = regraded(archive, load_results(results), team, **change)
        if apply:
            results_folder.save(archive, outcome.report, folder, team)
    return outcome


def regraded(
    archive: Archive,
    saved: Report,
    team: Workers,
    *,
    problem: str | None = None,
    part: str | None = None,
    student: str | None = None,
    tolerance: str | None = None,
    accept: str | None = None,
    void: bool = False,
    override: str | float | None = None,
    undo: int | None = None,
    allow_lower: bool = False,
    reason: str = "",
) -> Regraded:
    """The results after one of the five changes."""
    asked = {"tolerance": tolerance, "accept": accept, "void": "" if void else None}
    asked |= {"override": None if override is None else str(override)}
    asked |= {"undo": None if undo is None else str(undo)}
    chosen = [(kind, value) for kind, value in asked.items() if value is not None]
    if len(chosen) != 1:
        raise ClassroomError(f"give exactly one of --{', --'.join(asked)}")
    sheets = sheets_of(saved)
    # Accepting an answer can only be meant to help.
    lowers = allow_lower and accept is None
    change = Adjustment(kind=chosen[0][0], value=chosen[0][1], lowers=lowers, part=part)  # type: ignore[arg-type]
    change = (
        _undoing(saved, change)
        if undo is not None
        else _aimed(archive, saved, sheets, change, problem, student)
    )
    report = marked(archive, _with(saved, change, reason), sheets, team)
    moves = list(_moves(archive, saved, report))
    if undo is not None and not allow_lower and any(own.after < own.before for own in moves):
        raise ClassroomError("undoing that would lower marks; add --allow-lower to see whose")
    spared = 0
    if not allow_lower and change.kind in ("tolerance", "override"):
        strict = marked(archive, _with(saved, replace(change, lowers=True), reason), sheets, team)
        spared = sum(own.after < own.before for own in _moves(archive, report, strict))
    return Regraded(moves, spared, report)


def _with(report: Report, change: Adjustment, reason: str) -> Report:
    """Repeating the last change adds nothing, so that a command can safely be run again."""
    if report.adjustments and replace(report.adjustments[-1], reason="", when="") == change:
        return report
    when = datetime.now(UTC).isoformat(timespec="seconds")
    return replace(
        report, adjustments=(*report.adjustments, replace(change, reason=reason, when=when))
    )


def _undoing(saved: Report, change: Adjustment) -> Adjustment:
    numbers = [str(number) for number, _ in in_force(saved.adjustments)]
    is_repeat = [(own.kind, own.value) for own in saved.adjustments[-1:]] == [
        ("undo", change.value)
    ]
    if change.value not in numbers and not is_repeat:
        raise ClassroomError(f"no regrade {change.value} is in force; --history lists them")
    return Adjustment(kind="undo", value=change.value)


def _aimed(
    archive: Archive,
    saved: Report,
    sheets: Sheets,
    change: Adjustment,
    problem: str | None,
    student: str | None,
) -> Adjustment:
    """The change with its problem and student spelled as they are stored, once it makes sense."""
    if problem is None:
        raise ClassroomError("name the problem with --problem: its id, its number or a fingerprint")
    if variant := archive.by_id.get(problem.casefold()):
        change = replace(change, problem=variant.problem or variant.family, exercise=variant.id)
    else:
        names = archive.problems or list(dict.fromkeys(own.family for own in archive.issued))
        change = replace(change, problem=find_problem(names, problem))
    if student is not None:
        known = archive.head.students if archive.has_roster else people(archive, sheets).values()
        change = replace(change, student=Directory(list(known)).find([student]).id)
    if change.kind in ("accept", "override") and change.part is None:
        raise ClassroomError(f"--{change.kind} needs --part")
    if change.kind == "tolerance":
        read_tolerance(change.value, Fraction(1))
    if change.kind == "override":
        return _overriding(archive, saved, sheets, change)
    anyone = replace(change, student=None)
    candidates = [own for own in archive.issued if applies(anyone, own, None)]
    _check_reach(change, candidates)
    if change.kind == "accept":
        _check_acceptable(change, candidates, saved)
    return change


def _check_acceptable(change: Adjustment, candidates: Sequence[Issued], saved: Report) -> None:
    typed = {own.response.strip() for result in saved.results for own in result.parts.values()}
    named = [m.id for issued in candidates for part in issued.parts for m in part.mistakes]
    if change.value.strip() in typed - {""} or change.value in named:
        return
    exercises = (issued.exercise() for issued in candidates)
    parts = (part for own in exercises for part in own.parts if reaches(change, own, part))
    if not any(preview(part, change.value)[0] for part in parts):
        known = unknown("named mistake", change.value, list(dict.fromkeys(named)))
        raise ClassroomError(f"that cannot be read as an answer, nobody typed it, and {known}")


def _check_reach(change: Adjustment, candidates: Sequence[Issued]) -> None:
    exercise = None
    for exercise in (issued.exercise() for issued in candidates):
        if any(reaches(change, exercise, part) for part in exercise.parts):
            return
    if exercise and change.part:
        exercise.part_id(change.part)
    raise ClassroomError(
        f"a tolerance applies to nothing there; {change.problem} has no such number"
    )


def _overriding(archive: Archive, saved: Report, sheets: Sheets, change: Adjustment) -> Adjustment:
    """An override is pinned to the variant that counts now, so that it cannot outlive a reissue."""
    if change.student is None:
        raise ClassroomError("--override needs --student")
    marks = counted(archive, saved.by_student().get(change.student, []))
    held = [own.issued for own in marks] + archive.sheet(change.student) * archive.has_roster
    issued = next((own for own in held if applies(change, own, change.student)), None)
    if issued is None:
        raise ClassroomError(f"{change.student} has no result for {change.problem}")
    part_id = issued.part_id(change.part or "")
    most = next(part.points for part in issued.parts if part.id == part_id)
    try:
        points = float(read_number(change.value))
    except Unreadable:
        points = -1
    if not 0 <= points <= most:
        raise ClassroomError(
            f"that part is worth from 0 to {points_text(most)} points, not {change.value}"
        )
    sheets.setdefault(change.student, {})
    return replace(
        change, exercise=issued.id, part=part_id, value=str(round(points, 6)), out_of=most
    )


def _moves(archive: Archive, before: Report, after: Report) -> Iterator[Move]:
    earlier = before.by_student()
    for student, results in after.by_student().items():
        old, new = (counted(archive, own) for own in (earlier.get(student, []), results))
        scores = {(m.issued.id, n): p.score for m in old for n, p in m.result.parts.items()}
        responses = {
            f"{mark.problem} ({part_letter(index)})": part.response
            for mark in new
            for index, (name, part) in enumerate(mark.result.parts.items())
            if part.score != scores.get((mark.issued.id, name), 0)
        }
        if responses:
            yield Move(student, total(old), total(new), responses)
