"""Reading a roster, and bringing a class up to date with it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pgmquiz.classroom.columns import checked_columns, find_columns, with_chosen
from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.classroom.people import (
    PERSON_COLUMNS,
    Directory,
    cleaned,
    file_name,
    folded,
    full_name,
    loose,
)
from pgmquiz.grader.course import Student
from pgmquiz.grader.exercise import part_letter
from pgmquiz.solver.spreadsheets import Table, plain_heading, read_tables

_COLUMNS = {
    **PERSON_COLUMNS,
    "section": ["section", "sections", "group", "groups"],
    "role": ["role"],
}
_STAFF = {"instructor", "teacher", "ta", "reader", "observer", "designer"}


class Roster(NamedTuple):
    students: list[Student]
    notices: list[str]


def versions(count: int) -> Roster:
    return Roster([Student(part_letter(index).upper()) for index in range(count)], [])


def read_roster(path: Path, chosen: Mapping[str, str], encoding: str | None = None) -> Roster:
    columns = with_chosen(_COLUMNS, chosen)

    def fit(cells: Sequence[str]) -> int:
        return len(find_columns(cells, columns).keys() & PERSON_COLUMNS)

    tables, used_encoding = read_tables(path, fit, encoding)
    if not tables:
        raise ClassroomError(
            f"{path} has no header line with a column of ids, e-mail addresses or names; add one, "
            'or name the column as in --column "id=Student no"'
        )
    found: dict[str, tuple[str, Student]] = {}
    # The Windows code page of any other alphabet passes for this one.
    doubt = " If names look wrong, give --encoding." * (used_encoding == "cp1252" and not encoding)
    notices = [f"{path} was read as {used_encoding}.{doubt}"]
    for table in tables:
        for place, student in _students(table, checked_columns(table, columns, chosen), notices):
            first_place, first = found.setdefault(student.id, (place, student))
            if first is not student:
                notices.append(_repeat(place, student, first_place, first))
    if not found:
        raise ClassroomError(f"{path} has a header but no students")
    return Roster([student for _, student in found.values()], notices)


def _repeat(place: str, student: Student, first_place: str, first: Student) -> str:
    details = [(first.name, student.name), (first.email, student.email)]
    if any(one and other and folded(one) != folded(other) for one, other in details):
        raise ClassroomError(
            f"two students have the id '{student.id}' ({first_place} and {place}); give each "
            'their own, or choose another column as in --column "id=Email"'
        )
    return f"{place}: {student.id} is listed again, and gets one sheet."


def _students(
    table: Table, places: Mapping[str, int], notices: list[str]
) -> Iterator[tuple[str, Student]]:
    headings = list(map(plain_heading, table.headings))
    is_canvas = "id" in headings[1:3] and bool({"sisuserid", "sisloginid", "section"} & {*headings})
    is_canvas = is_canvas and headings[0] in ("student", "lastname")
    for row in table.rows:
        place = f"{table.source}, line {row.line}"
        if row.fault:
            raise ClassroomError(f"{place}: {row.fault}")
        cells = {column: cleaned(row.cells[index]) for column, index in places.items()}
        if is_canvas:
            cells["canvas"] = cleaned(row.cells[headings.index("id")])
            cells["sis"] = cells["id"] if "sisuserid" in headings else ""
        if is_canvas and not cells["canvas"] and not cells["sis"] and not cells.get("login"):
            continue  # Points Possible, and the row that says how grades are posted
        if why := _not_a_student(cells):
            notices.append(f"{place}: {why} gets no sheet.")
            continue
        if len(places) > 1 and len(filled := list(filter(None, cells.values()))) == 1:
            notices.append(f"{place}: the row has only '{filled[0]}'; check that it is a student.")
        yield place, _student(cells, place)


def _not_a_student(cells: Mapping[str, str]) -> str:
    name = full_name(cells)
    if folded(cells.get("role", "")) in _STAFF:
        return f"{name or cells.get('email')}, whose role is {cells['role']},"
    has_hash = re.fullmatch(r"[0-9a-f]{40}", cells.get("login", ""))
    is_test = "canvas" in cells and name in ("Student, Test", "Test Student") and not cells["sis"]
    return "the test student" if has_hash or is_test else ""


def _student(cells: Mapping[str, str], place: str) -> Student:
    """A row that lacks an id goes by the next best thing."""
    name = full_name(cells)
    known = [cells.get(column) for column in ("id", "email", "login", "canvas")]
    student_id = next(filter(None, known), name)
    if not student_id:
        raise ClassroomError(f"{place}: the row has no id, e-mail address or name; fill one in")
    if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", student_id):
        raise ClassroomError(
            f"{place}: a spreadsheet has rounded the id to {student_id}; export the roster again"
        )
    login = cells.get("login", "")
    return Student(
        student_id,
        name=name,
        email=cells.get("email") or (login if "@" in login else ""),
        section=cells.get("section", ""),
        aliases={c: cells[c] for c in ("canvas", "sis", "login") if cells.get(c)},
    )


def enrol(enrolled: Sequence[Student], roster: Sequence[Student], allow_changes: bool) -> Roster:
    """Everyone who was ever enrolled, in id order. A student keeps their first id and file name."""
    matched = _matches(enrolled, roster)
    everyone = {student.id: replace(student, dropped=True) for student in enrolled}
    taken = {student.file.casefold() for student in enrolled}
    notices = []
    for new in sorted(roster, key=lambda student: student.id):
        if old := matched.get(new.id):
            everyone[old.id] = _updated(old, new)
            if not allow_changes and _seems_another(old, new):
                raise ClassroomError(
                    f"{old.id} was {old.name or old.email} and is now {new.name or new.email}, who "
                    "would get their sheet and marks. Give each student a lasting id, or "
                    "add --allow-changes if this is the same person"
                )
        else:
            everyone[new.id] = replace(new, file=file_name(new.id, taken))
            taken.add(everyone[new.id].file.casefold())
    if gone := [s.id for s in enrolled if everyone[s.id].dropped and not s.dropped]:
        notices.append(f"No longer on the roster, but their variants are kept: {', '.join(gone)}.")
    return Roster([everyone[key] for key in sorted(everyone)], notices)


def _seems_another(old: Student, new: Student) -> bool:
    """Neither the address nor the name is as it was, as far as both rosters give them."""
    details = [(old.email, new.email), (old.name, new.name)]
    same = [loose(one) == loose(other) for one, other in details if one and other]
    return bool(same) and not any(same)


def _matches(enrolled: Sequence[Student], roster: Sequence[Student]) -> dict[str, Student]:
    """The enrolled student whom each row stands for. A new export may go by another kind of id."""
    by_id = {student.id: student for student in enrolled}
    matched = {new.id: by_id.pop(new.id) for new in roster if new.id in by_id}
    rest = Directory(by_id.values(), by_name=False)
    claims = {}
    for new in (student for student in roster if student.id not in matched):
        names = filter(None, [new.id, new.email, *new.aliases.values()])
        found = {old.id: old for name in names for old in rest.candidates(name)}
        if len(found) == 1:
            claims[new.id] = found.popitem()[1]
    claimants = Counter(old.id for old in claims.values())
    return matched | {new: old for new, old in claims.items() if claimants[old.id] == 1}


def _updated(old: Student, new: Student) -> Student:
    aliases = old.aliases | new.aliases | ({"id": new.id} if new.id != old.id else {})
    details = {own: getattr(new, own) or getattr(old, own) for own in ("name", "email", "section")}
    return replace(old, **details, aliases=aliases, dropped=False)
