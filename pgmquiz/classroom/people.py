"""Telling students apart: the columns that name them, the ways they are typed, and their files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from hashlib import blake2b

from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.grader.course import Student

# Headings are compared without case, accents, spaces or punctuation.
PERSON_COLUMNS = {
    column: headings.split()
    for column, headings in {
        "id": "studentid sid sisuserid idnumber studentnumber studentno idno matriculationnumber "
        "matricno matrikelnummer matrikelnr idnummer numerodidentification numerodeid ogrencino "
        "ogrencinumarasi kimliknumarasi candidatenumber uin userid uid id",
        "email": "email emailaddress studentemail mail emailadresse adressedecourriel courriel "
        "direcciondecorreo correo eposta epostaadresi",
        "login": "username sisloginid login loginid netid anmeldename",
        "name": "name studentname fullname student adsoyad adisoyadi",
        "first": "firstname givenname forename first vorname prenom nombre ad adi",
        "last": "lastname surname familyname last nachname nomdefamille nom apellidos soyad soyadi",
    }.items()
}
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in several scripts
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def cleaned(text: str) -> str:
    """On one line, and without the marks with which spreadsheets keep a cell as text."""
    shown = "".join(c for c in " ".join(text.split()) if c.isprintable() or c in _JOINERS)
    return re.sub(r'^="(.*)"$|^\'(?=[-=+@\d])', r"\1", unicodedata.normalize("NFC", shown))


def full_name(cells: Mapping[str, str]) -> str:
    parts = cleaned(f"{cells.get('first', '')} {cells.get('last', '')}")
    whole = cleaned(cells.get("name", ""))
    # Beside a column of first names, "Name" holds the surname.
    if cells.get("first") and "last" not in cells and parts not in whole:
        return f"{parts} {whole}".strip()
    return whole or parts


def folded(name: str) -> str:
    """What stays the same however one student's name or id is typed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def loose(name: str) -> str:
    """Also without the zeros that a spreadsheet drops, and with the words in any order."""
    if number := re.fullmatch(r"0*(\d+)(?:\.0+)?", folded(name)):
        return number[1]
    return " ".join(sorted(folded(name).replace(",", " ").split()))


class Directory:
    """Finds a student by their very id, else by any identifier however typed, else by name."""

    def __init__(self, students: Iterable[Student], by_name: bool = True) -> None:
        self._by_id: dict[str, list[Student]] = {}
        self._by_identifier: dict[str, list[Student]] = defaultdict(list)
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            self._by_id[student.id] = [student]
            identifiers = filter(None, [student.id, student.email, *student.aliases.values()])
            for identifier in set(map(loose, identifiers)):
                self._by_identifier[identifier].append(student)
            if by_name and student.name:
                self._by_name[loose(student.name)].append(student)

    def candidates(self, name: str) -> list[Student]:
        found = self._by_id.get(name) or self._by_identifier.get(loose(name))
        return found or self._by_name.get(loose(name), [])

    def find(self, names: Iterable[str]) -> Student:
        """The one student to whom these names point. Raises ClassroomError otherwise."""
        given = [name for name in map(cleaned, names) if name]
        matches = [self.candidates(name) for name in given]
        sure = {own[0].id: own[0] for own in matches if len(own) == 1}
        if len(sure) == 1:
            return sure.popitem()[1]
        named = " / ".join(given)
        if possible := [student.id for own in matches for student in own]:
            raise ClassroomError(
                f"'{named}' could be {' or '.join(dict.fromkeys(possible))}; correct it, or say "
                "with --column which column holds the ids"
            )
        raise ClassroomError(f"'{named}' is not on the roster" if given else "no student is named")


def file_name(student_id: str, taken: Container[str]) -> str:
    """A name that is safe on any system. `taken` holds the others' names in lower case."""
    letters = unicodedata.normalize("NFKD", student_id).encode("ascii", "ignore").decode()
    stem = re.sub(r"[^\w.@-]+|\.{2,}", "_", letters)[:48].strip("._-")
    if stem == student_id and stem.casefold() not in taken and not _DEVICES.match(stem):
        return stem
    mark = blake2b(student_id.encode(), digest_size=4).hexdigest()
    name = f"{stem.replace('.', '_')}-{mark}".lstrip("-")
    return name if name.casefold() not in taken else file_name(f"{student_id}_", taken)
