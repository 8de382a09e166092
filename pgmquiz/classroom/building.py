"""Building an assignment for a class, and building it again without moving anyone's variant."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from pgmquiz import __version__
from pgmquiz.classroom import roster as rosters
from pgmquiz.classroom.archive import Archive, Issued, find_problem
from pgmquiz.classroom.assignment import Plan, read_assignment
from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.classroom.handouts import PRINT_FILE, write_handouts
from pgmquiz.classroom.issuing import Job, draws_for, issue_all, with_points
from pgmquiz.classroom.people import Directory
from pgmquiz.classroom.versions import issue_versions, unequal_versions
from pgmquiz.classroom.workers import Progress, Workers
from pgmquiz.generator.drawing import EXAMPLE_MODES
from pgmquiz.generator.files import locked, remove_leftovers
from pgmquiz.grader.course import Assignment, Slot, Student
from pgmquiz.grader.errors import unknown
from pgmquiz.grader.manifest import FORMAT_VERSION, Manifest

MAX_VERSIONS, MAX_VARIANTS = 200, 100_000
SHEET_FORMATS = ("md", "pdf", "tex", "html")
_REDRAWN_BY = ("family", "level", "mode", "tolerance", "model", "conventions")


@dataclass(frozen=True)
class Built:
    """`warnings` name shared variants, unequal versions, and names that could not be printed."""

    students: int
    are_versions: bool
    problems: int
    drawn: int
    notices: list[str]
    warnings: list[str]
    to_print: Path | None  # all the sheets in one file


class Made(NamedTuple):
    archive: Archive
    record: Assignment
    drawn: int
    notices: list[str]
    warnings: list[str]


def build(
    assignment: str | PathLike[str],
    output: str | PathLike[str],
    *,
    roster: str | PathLike[str] | None = None,
    versions: int | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    format: str | None = None,
    allow_changes: bool = False,
    reissue: Sequence[tuple[str, str]] = (),
    workers: int = 1,
    progress: Progress | None = None,
) -> Built:
    """Write manifest.json, students/ and key/. `reissue` holds pairs of a student and a problem.

    Without a roster or versions, the class stays as it was; a first build then has one version.
    """
    plan, folder, team = read_assignment(Path(assignment)), Path(output), Workers(workers, progress)
    with locked(folder):
        old = _previous(folder, by_versions=roster is None)
        listed = _listed(old, Path(roster) if roster else None, versions, columns or {}, encoding)
        made = issue_class(plan, old, listed, team, allow_changes, reissue, format)
        archive, record = made.archive, made.record
        # The manifest goes first: once it stands, every other file can be made again from it.
        remove_leftovers(folder)
        archive.save(folder / "manifest.json")
        with plan.customs.applied():
            unprintable = write_handouts(archive, record, folder, team)
    return Built(
        students=sum(not student.dropped for student in archive.head.students),
        are_versions=record.versions,
        problems=len(record.problems),
        drawn=made.drawn,
        notices=made.notices,
        warnings=[*made.warnings, *unprintable],
        to_print=folder / PRINT_FILE if record.format == "pdf" else None,
    )


def issue_class(
    plan: Plan,
    old: Archive,
    listed: rosters.Roster,
    team: Workers,
    allow_changes: bool,
    reissue: Sequence[tuple[str, str]] = (),
    format: str | None = None,
) -> Made:
    """All that `old` holds, and a variant of each problem for whoever lacks one."""
    _check_size(len(listed.students), len(plan.problems))
    record = _recorded(old.assignment or Assignment(problems=()), plan, format, allow_changes)
    students, notices = rosters.enrol(old.head.students, listed.students, allow_changes)
    kept = _kept(old, record, students, reissue)
    jobs = list(_jobs(old.head.seed or "", plan, students, kept))
    with plan.customs.applied():
        cautions = list(_cautions(jobs))
        drawn = (issue_versions if record.versions else issue_all)(jobs, kept, team)
    head = replace(
        old.head,
        generator=f"pgmquiz {__version__}",
        title=plan.title,
        page=plan.page,
        assignment=record,
        students=tuple(students),
    )
    place = {slot.id: index for index, slot in enumerate(record.problems)}
    in_order = sorted([*kept, *drawn], key=lambda e: (e.student, place.get(e.problem or "", -1)))
    archive = Archive(head, in_order)
    _check_examples(archive, record)
    warnings = [*cautions, *_shared(archive, plan), *unequal_versions(archive)]
    return Made(archive, record, len(drawn), listed.notices + notices, warnings)


def _check_size(students: int, problems: int) -> None:
    if students * problems > MAX_VARIANTS:
        raise ClassroomError(
            f"{students:,} students with {problems} problems each need more than {MAX_VARIANTS:,} "
            "variants; check the roster, or split the class"
        )


def _previous(folder: Path, by_versions: bool) -> Archive:
    if (folder / "manifest.json").exists():
        old = Archive.open(folder)
        if old.assignment is None:
            raise ClassroomError(
                f"{folder} holds a manifest that no build made; use another folder"
            )
        return old
    if any((folder / "students").glob("*")):
        raise ClassroomError(
            f"{folder} has students' files but no manifest.json, so a build would give everyone "
            "new problems; restore the manifest, or use another folder"
        )
    return blank_archive(by_versions)


def blank_archive(by_versions: bool) -> Archive:
    blank = Assignment(problems=(), versions=by_versions)
    secret = secrets.token_hex(16)
    return Archive(
        Manifest(format_version=FORMAT_VERSION, seed=secret, assignment=blank, exercises=()), []
    )


def _recorded(old: Assignment, plan: Plan, format: str | None, allow_changes: bool) -> Assignment:
    """A problem may be added at the end freely. Any other change must be allowed."""
    if format not in (None, *SHEET_FORMATS):
        raise ClassroomError(unknown("format of sheets", str(format), SHEET_FORMATS))
    if (changes := list(_changes(old.problems, plan.problems))) and not allow_changes:
        raise ClassroomError(
            f"this would change what was already issued: {'; '.join(changes)}. Add --allow-changes "
            "to go on, which keeps the old versions. To mark the same variants to another "
            "tolerance, use regrade"
        )
    now = [slot.id for slot in plan.problems]
    moved = (n for n, slot in enumerate(old.problems, start=1) if [slot.id] != now[n - 1 : n])
    return replace(
        old,
        renumbered=tuple(sorted({*old.renumbered, *moved})),
        purpose=plan.purpose,
        problems=plan.problems,
        earlier=(*old.earlier, *(slot for slot in old.problems if slot not in plan.problems)),
        format=format or old.format,
    )


def _changes(old: Sequence[Slot], new: Sequence[Slot]) -> Iterator[str]:
    places = {slot.id: index for index, slot in enumerate(new)}
    for index, was in enumerate(old):
        if was.id not in places:
            yield f"{was.id} is removed"
        elif keys := [k for k, v in asdict(new[places[was.id]]).items() if getattr(was, k) != v]:
            yield f"{was.id} has other settings ({', '.join(keys)})"
        elif places[was.id] != index:
            yield f"{was.id} moves from number {index + 1} to {places[was.id] + 1}"


def _listed(
    old: Archive,
    roster: Path | None,
    versions: int | None,
    columns: Mapping[str, str],
    encoding: str | None,
) -> rosters.Roster:
    if roster and versions is not None:
        raise ClassroomError("give a roster or a number of versions, not both")
    if (roster and not old.has_roster) or (versions is not None and old.has_roster):
        made_for = "a roster" if old.has_roster else "versions"
        raise ClassroomError(f"this folder was built for {made_for}; use another folder")
    if roster:
        return rosters.read_roster(roster, columns, encoding)
    if versions is None and old.head.students:
        return rosters.Roster([own for own in old.head.students if not own.dropped], [])
    if versions is not None and not 1 <= versions <= MAX_VERSIONS:
        raise ClassroomError(f"the number of versions must be from 1 to {MAX_VERSIONS}")
    return rosters.versions(versions or 1)


def _kept(
    old: Archive,
    record: Assignment,
    students: Sequence[Student],
    reissue: Sequence[tuple[str, str]],
) -> list[Issued]:
    """Everything that was ever issued, with what no longer stands marked as retired."""
    before = {slot.id: slot for slot in old.assignment.problems} if old.assignment else {}
    now, directory = {slot.id: slot for slot in record.problems}, Directory(students)
    again = {(directory.find([who]).id, find_problem(list(now), what)) for who, what in reissue}
    kept = []
    for issued in old.issued:
        was, slot = before.get(issued.problem or ""), now.get(issued.problem or "")
        if issued.retired or was is None:
            kept.append(issued)
        elif slot is None or _needs_redraw(was, slot) or (issued.student, slot.id) in again:
            kept.append(Issued.of(replace(issued.exercise(), retired=True)))
        elif slot.points != was.points:
            kept.append(Issued.of(with_points(issued.exercise(), slot.points)))
        else:
            kept.append(issued)
    return kept


def _needs_redraw(was: Slot, slot: Slot) -> bool:
    # Points that were set to 0 no longer say how the parts were weighed.
    lost_weights = was.points == 0 != slot.points
    return lost_weights or any(getattr(was, key) != getattr(slot, key) for key in _REDRAWN_BY)


def _jobs(
    secret: str, plan: Plan, students: Sequence[Student], kept: Sequence[Issued]
) -> Iterator[Job]:
    editions = Counter((issued.student, issued.problem) for issued in kept)
    held = {(issued.student, issued.problem) for issued in kept if not issued.retired}
    for student in students:
        for slot in plan.problems:
            if not student.dropped and (student.id, slot.id) not in held:
                edition = editions[student.id, slot.id]
                yield Job(secret, slot, plan.recipes[slot.id], student.id, edition)


def _cautions(jobs: Sequence[Job]) -> Iterator[str]:
    """What an instructor should know about their own models. One draw of each tells."""
    for job in {job.slot.id: job for job in jobs}.values():
        if own := job.recipe.own:
            for caution in (*own.notices, *next(draws_for(job)).warnings):
                yield f"problem {job.slot.id}: {caution}"


def _check_examples(archive: Archive, record: Assignment) -> None:
    """Only an instructor's own model can be so small that an example is also set as a task."""
    shown = {slot.id for slot in record.problems if slot.mode in EXAMPLE_MODES}
    current = archive.current.values()
    examples = {(own.family, own.model): own.problem for own in current if own.problem in shown}
    for own in current:
        if own.problem not in shown and (example := examples.get((own.family, own.model))):
            raise ClassroomError(
                f"problem {example} would show the answers to problem {own.problem}; give one of "
                "them another model or question"
            )


def _shared(archive: Archive, plan: Plan) -> Iterator[str]:
    holders: dict[tuple[str, str], set[str | None]] = defaultdict(set)
    for issued in archive.current.values():
        holders[issued.family, issued.model].add(issued.student)
    sharing = Counter(
        e.problem for e in archive.current.values() if len(holders[e.family, e.model]) > 1
    )
    for slot in plan.problems:
        is_fixed = (own := plan.recipes[slot.id].own) and own.is_fixed
        if sharing[slot.id] and slot.mode != "worked" and not is_fixed:
            yield (
                f"{slot.family} ran out of different variants at level {slot.level}, so "
                f"{sharing[slot.id]} students share theirs of problem {slot.id} with someone else"
            )
