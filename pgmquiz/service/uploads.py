"""From an instructor's uploaded files to an assignment. Nothing uploaded is run as code."""

import errno
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pgmquiz.classroom.archive import Archive
from pgmquiz.classroom.assignment import read_assignment
from pgmquiz.classroom.building import blank_archive, issue_class
from pgmquiz.classroom.roster import read_roster
from pgmquiz.classroom.workers import Workers
from pgmquiz.generator.own.model_file import is_edges
from pgmquiz.service.errors import Refused
from pgmquiz.service.publishing import check_publishable
from pgmquiz.solver.errors import SolverError
from pgmquiz.solver.files.sections import parse_toml
from pgmquiz.solver.text import read_source

MAX_VARIANTS, SECONDS = 10_000, 600

_BY_COMMAND = "build it with `pgmquiz build`, and upload its manifest.json"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Upload(NamedTuple):
    name: str
    content: bytes

    def saved_in(self, folder: Path) -> Path:
        name = PurePosixPath(self.name.replace("\\", "/").replace("\0", "")).name[-100:]
        folder.mkdir(exist_ok=True)
        (path := folder / (name if name.strip(".") else "upload")).write_bytes(self.content)
        return path


def from_manifest(upload: Upload) -> Archive:
    archive = Archive.read(Path(upload.name), upload.content)
    check_publishable(archive)
    return archive


def from_files(
    scratch: Path,
    assignment: Upload,
    roster: Upload,
    others: Mapping[str, bytes],
    old: Archive | None,
    allow_changes: bool,
) -> tuple[Archive, list[str]]:
    """With what the instructor should know. `old` is what was published under the same name."""
    course, rosters = scratch.resolve() / "course", scratch.resolve() / "roster"
    try:
        file = assignment.saved_in(course)
        _place_references(file, course, others)
        plan, listed = read_assignment(file), read_roster(roster.saved_in(rosters), {}, None)
        if len(listed.students) * len(plan.problems) > MAX_VARIANTS:
            raise Refused(422, f"that is over {MAX_VARIANTS:,} variants; {_BY_COMMAND}")
        made = issue_class(plan, old or blank_archive(False), listed, Workers(), allow_changes)
    except (ValueError, OSError) as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise
        message = str(error).replace(f"{course}/", "").replace(f"{rosters}/", "")
        raise Refused(422, message) from None
    check_publishable(made.archive)
    return made.archive, [*made.notices, *made.warnings]


def _place_references(file: Path, root: Path, others: Mapping[str, bytes]) -> None:
    """Each path that a file names is filled from the uploads, so none leads to the server's own."""
    for written in _references(file):
        target = (file.parent / written).resolve()
        if not target.is_relative_to(root) or target.name not in others:
            raise Refused(
                422, f"{file.name} names {written}; upload that too, and keep .. out of it"
            )
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(others[target.name])
            if target.suffix.casefold() == ".toml":
                _place_references(target, root, others)


def _references(file: Path) -> Iterator[str]:
    try:
        document = parse_toml(read_source(file))
    except SolverError as error:
        raise Refused(422, f"{file.name}: {error}") from None
    problems = document.get("problems")
    for holder in (document, *(problems if isinstance(problems, list) else ())):
        if not isinstance(holder, dict):
            continue
        if "templates" in holder or str(holder.get("family")).strip().endswith(".py"):
            raise Refused(422, f"templates and families of your own run as code, so {_BY_COMMAND}")
        for key in ("conventions", "model", "data"):
            if isinstance(written := holder.get(key), str):
                text = written.strip() if holder is document and key != "conventions" else written
                is_inline = is_edges(text) if key == "model" else key == "data" and "\n" in text
                yield from [text] * (not is_inline)
