"""An autograder zip for Gradescope, which marks the answer files that came with the sheets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import json
from msgspec.structs import replace

from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.export.autograders import bundle
from pgmquiz.generator.export.markdown import rewrite
from pgmquiz.generator.export.sheet import Document, Request
from pgmquiz.generator.export.zips import zipped
from pgmquiz.generator.jinja import template
from pgmquiz.generator.markup import plain
from pgmquiz.generator.phrases import listed
from pgmquiz.grader.answer_files import FORM_FILE, form_of
from pgmquiz.grader.course import Assignment, Slot, Student
from pgmquiz.grader.exercise import Exercise, part_letter
from pgmquiz.grader.gradescope import INDEX_FILE, Index, sheet_file
from pgmquiz.grader.manifest import FORMAT_VERSION, Manifest
from pgmquiz.grader.marking import as_typed
from pgmquiz.grader.stored import pretty_json

_MOST_NAMED = 20
_ANY_VERSION = (
    "no roster ties a student to their problems, so each file is marked by its fingerprints, "
    "and a copied file earns what the original does"
)
_SHOWN_AT_ONCE = (
    "students will see the marks and solutions as soon as they submit, and can then submit "
    "again; for marked work, export without --solutions"
)


def write(request: Request) -> Document:
    manifest = request.manifest
    assignment = manifest.assignment or _one_version(manifest.exercises)
    sheets = _sheets(manifest)
    index = Index(
        assignment,
        "visible" if request.solutions else "after_published",
        {} if assignment.versions else _by_address(manifest.students, sheets),
        _by_fingerprint(sheets) if assignment.versions else {},
    )
    files: dict[str, str | bytes] = {**_scripts(), **bundle.grader_files()}
    files[INDEX_FILE] = json.encode(index)
    for number, exercises in enumerate(sheets.values()):
        files[sheet_file(number)] = json.encode(_manifest_of(exercises))
    beside = {} if manifest.assignment else _handouts(manifest, request.stem)
    notices = (_ANY_VERSION,) * assignment.versions + (_SHOWN_AT_ONCE,) * request.solutions
    return Document(zipped(files, executable=("setup.sh", "run_autograder")), beside, notices)


def _scripts() -> dict[str, str]:
    needs = (*bundle.DECODING_NEEDS, *bundle.MARKING_NEEDS)
    return {
        "setup.sh": template("autograders/setup.sh").render(needs=needs, package=bundle.PACKAGE),
        "run_autograder": bundle.script("run_autograder.py"),
    }


def _one_version(exercises: Sequence[Exercise]) -> Assignment:
    """A generated set is the same for everyone."""
    slots = tuple(Slot(id=own.id, family=own.family) for own in exercises)
    return Assignment(problems=slots, versions=True)


def _sheets(manifest: Manifest) -> dict[str, list[Exercise]]:
    """By student or version. Retired variants stay, since answers to them still count."""
    sheets = defaultdict(list)
    for own in manifest.exercises:
        owned = own if manifest.assignment else replace(own, student="A", problem=own.id)
        sheets[owned.student or ""].append(owned)
    if not sheets:
        raise GeneratorError("the manifest has no exercises, so there is nothing to mark")
    return dict(sheets)


def _by_fingerprint(sheets: Mapping[str, Sequence[Exercise]]) -> dict[str, int]:
    return {own.id.casefold(): n for n, sheet in enumerate(sheets.values()) for own in sheet}


def _by_address(students: Sequence[Student], sheets: Mapping[str, object]) -> dict[str, int]:
    numbers = {owner: number for number, owner in enumerate(sheets)}
    _check_addresses([own for own in students if not own.dropped])
    # Those who have left come first, so that an address that was passed on is its new holder's.
    ordered = sorted((own for own in students if own.id in numbers), key=lambda s: not s.dropped)
    return {address: numbers[own.id] for own in ordered for address in _addresses(own)}


def _addresses(student: Student) -> list[str]:
    names = (student.email, student.id, *student.aliases.values())
    return sorted({name.strip().casefold() for name in names if "@" in name})


def _check_addresses(students: Sequence[Student]) -> None:
    mend = "Gradescope knows a student by their address, so correct the roster and build again"
    if lacking := [own for own in students if not _addresses(own)]:
        raise GeneratorError(f"the roster has no e-mail address for {_names(lacking)}. {mend}")
    holders = defaultdict(list)
    for student in students:
        for address in _addresses(student):
            holders[address].append(student)
    for address, sharers in holders.items():
        if len(sharers) > 1:
            raise GeneratorError(f"{_names(sharers)} have the same address, {address}. {mend}")


def _names(students: Sequence[Student]) -> str:
    names = [f"{own.name} ({own.id})" if own.name else own.id for own in students[:_MOST_NAMED]]
    more = len(students) - _MOST_NAMED
    return listed(names + [f"{more} more"] * (more > 0))


def _manifest_of(exercises: Sequence[Exercise]) -> Manifest:
    """A new one, so that it has no secret. The solutions are laid out to be read as text."""
    readable = tuple(
        replace(own, solution=rewrite(own.solution, lambda figure: f"[Figure: {plain(figure)}]"))
        for own in exercises
    )
    return Manifest(format_version=FORMAT_VERSION, exercises=readable)


def _handouts(manifest: Manifest, stem: str | None) -> dict[str, str]:
    """Only a build writes answer files, so a generated set gets one beside the zip."""
    name = f"{stem or 'autograder'}-answers.txt"
    text = template("class/answers.txt").render(
        title=manifest.title,
        file_name=as_typed(name),
        student="",
        exercises=manifest.exercises,
        letter=part_letter,
    )
    return {name: text, FORM_FILE: pretty_json(form_of("", manifest.exercises))}
