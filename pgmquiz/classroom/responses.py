"""Responses as they arrive: a long table, a wide one, or a folder of answer files."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pgmquiz.classroom.archive import Archive
from pgmquiz.classroom.columns import Columns, checked_columns, find_columns, with_chosen
from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.classroom.people import PERSON_COLUMNS, full_name
from pgmquiz.classroom.report import UnusedRow
from pgmquiz.grader.answer_files import is_answer_file
from pgmquiz.grader.handed_in import MAX_KILOBYTES, files_in, is_too_large, read_answer_file
from pgmquiz.grader.marking import as_typed
from pgmquiz.solver.spreadsheets import Table, read_tables
from pgmquiz.solver.text import read_text

_COLUMNS = {
    "student": ["student"],
    **PERSON_COLUMNS,
    "name": [name for name in PERSON_COLUMNS["name"] if name != "student"],
    "version": ["version", "paper", "variant"],
    "exercise": ["exercise", "exerciseid", "fingerprint", "problem", "problemid", "question"],
    "part": ["part", "partid"],
    "response": ["response", "answer"],
}
_LONG = {"exercise", "part", "response"}
_NUMBERED = re.compile(r"(?:problem|question|exercise|ex|p|q)?\W*(\d+)[\W_]*([a-z])(?![a-z0-9])")
_SHEET_SUFFIXES = (".md", ".tex", ".svg")


class Response(NamedTuple):
    """`problem` is a fingerprint, an id or a number. `names` should all point to one student."""

    source: str
    line: int
    names: tuple[str, ...]
    version: str
    problem: str
    part: str
    text: str

    def unused(self, reason: str) -> UnusedRow:
        cells = {"student": " / ".join(self.names), "version": self.version}
        cells = {name: own for name, own in cells.items() if own}
        cells |= {"exercise": self.problem, "part": self.part, "response": self.text}
        return UnusedRow(self.line, reason, cells, self.source)


@dataclass
class Submissions:
    responses: list[Response] = field(default_factory=list)
    unused: list[UnusedRow] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    encodings: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)


def read_responses(
    path: Path, archive: Archive, chosen: Mapping[str, str], encoding: str | None
) -> Submissions:
    found = Submissions()
    if path.is_dir():
        for name, file in files_in(path):
            _add_file(found, file, name, encoding)
    elif path.suffix.casefold() == ".txt" and is_answer_file(read_text(path, encoding)[0]):
        _add_file(found, path, path.name, encoding)
    else:
        _add_tables(found, path, archive, chosen, encoding)
    if not found.responses and not found.unused:
        raise ClassroomError(f"{path} has no responses")
    return found


def _add_file(found: Submissions, file: Path, source: str, encoding: str | None) -> None:
    source = as_typed(source)  # a file's name need not be UTF-8
    found.sources.add(source)
    read = None if is_too_large(file) else read_answer_file(file, encoding)
    if read is None:
        if file.suffix not in _SHEET_SUFFIXES:
            reason = (
                f"this is not an answer file in plain text, of at most {MAX_KILOBYTES} kB; ask for "
                "the one that was handed out"
            )
            found.unused.append(UnusedRow(0, reason, {}, source))
        return
    typed, used_encoding = read
    found.encodings.add(used_encoding)
    if not any(answer.text for answer in typed.answers):
        found.notices.append(f"{source} has no answers.")
    names = (typed.student,) if typed.student else ()
    for answer in typed.answers:
        response = Response(source, answer.line, names, "", *answer[1:])
        if not answer.part:
            found.unused.append(response.unused("this text is under no part"))
        elif answer.text:
            found.responses.append(response)


def _add_tables(
    found: Submissions,
    path: Path,
    archive: Archive,
    chosen: Mapping[str, str],
    encoding: str | None,
) -> None:
    columns, part_columns = with_chosen(_COLUMNS, chosen), _PartColumns(archive)

    def fit(cells: Sequence[str]) -> int:
        places = find_columns(cells, columns)
        if places.keys() >= _LONG:
            return len(places) + len(cells)
        return len(places) + count if (count := len(part_columns.among(cells))) and places else 0

    tables, used_encoding = read_tables(path, fit, encoding)
    if not tables:
        raise ClassroomError(
            f"{path} has no header line with the columns exercise, part and response, nor with a "
            "student's id and parts such as 1a and 1b; add one, or name a column as in "
            '--column "id=Student no"'
        )
    found.encodings.add(used_encoding)
    for table in (own._replace(source=as_typed(own.source)) for own in tables):
        found.sources.add(table.source)
        found.responses += _in_table(found, table, columns, chosen, part_columns)


def _in_table(
    found: Submissions,
    table: Table,
    columns: Columns,
    chosen: Mapping[str, str],
    part_columns: _PartColumns,
) -> Iterator[Response]:
    places = checked_columns(table, columns, chosen)
    wide = {} if places.keys() >= _LONG else part_columns.among(table.headings)
    for named, count in Counter(wide.values()).items():
        if count > 1:
            same = [table.headings[index] for index, own in wide.items() if own == named]
            raise ClassroomError(
                f"in {table.source}, '{same[0]}' and '{same[1]}' name one part; rename one"
            )
    others = [h for i, h in enumerate(table.headings) if i not in wide and i not in places.values()]
    if wide and any(map(str.strip, others)):
        found.notices.append(f"These columns name no part: {', '.join(filter(str.strip, others))}.")
    for row in table.rows:
        if row.fault:
            cells = {str(number): cell for number, cell in enumerate(row.cells, start=1)}
            found.unused.append(UnusedRow(row.line, row.fault, cells, table.source))
            continue
        cells = {column: row.cells[index] for column, index in places.items()}
        given = [*(cells.get(c, "") for c in ("student", "id", "email", "login")), full_name(cells)]
        start = table.source, row.line, tuple(filter(str.strip, given)), cells.get("version", "")
        for index, (problem, part) in wide.items():
            yield Response(*start, problem, part, row.cells[index])
        if not wide:
            yield Response(*start, cells["exercise"], cells["part"], cells["response"])


class _PartColumns:
    """Reads headings such as "1a", "Q2 (b) Find Z" and "naive-bayes.posterior"."""

    def __init__(self, archive: Archive) -> None:
        # The variants of a generated set can be named by their ids, or numbered as on the sheet.
        self.problems = archive.problems or [issued.id for issued in archive.issued]
        names = "|".join(map(re.escape, sorted(self.problems, key=len, reverse=True)))
        self.named = re.compile(rf"({names})[\W_]+([a-z][\w-]*)", re.IGNORECASE)
        only = archive.issued if len(self.problems) == 1 else []
        self.lone_parts = {part.id.casefold() for issued in only for part in issued.parts}

    def among(self, headings: Sequence[str]) -> dict[int, tuple[str, str]]:
        found = {index: self._read(own.strip().casefold()) for index, own in enumerate(headings)}
        # A quiz in Google Forms follows "1a" with "1a [Score]" and "1a [Feedback]".
        stems = [own.rpartition(" [")[0] for own in headings]
        return {
            i: own for i, own in found.items() if own and not (stems[i] and stems[i] in headings)
        }

    def _read(self, heading: str) -> tuple[str, str] | None:
        if match := self.named.match(heading) or _NUMBERED.match(heading):
            return match[1], match[2]
        letter = re.fullmatch(r"([a-z])|\(?([a-z])\).*", heading, re.DOTALL)
        if self.lone_parts and (letter or heading in self.lone_parts):
            return "1", (letter[1] or letter[2]) if letter else heading
        return None
