"""Finding answer files in a folder, and reading them however they were saved."""

from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from .answer_files import FORM_FILE, AnswerFile, is_answer_file, read_answers

MAX_KILOBYTES = 250

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each file that may hold answers, with its name. The later file's answer counts."""
    # By stem, so that a second copy such as "answers (1)" comes after "answers".
    for file in sorted(folder.rglob("*"), key=lambda own: (own.parent, own.stem, own.suffix)):
        name = file.relative_to(folder)
        is_hidden = any(own.startswith((".", "__MACOSX")) for own in name.parts)
        if file.is_file() and not is_hidden and file.name != FORM_FILE:
            yield name.as_posix(), file


def is_too_large(file: Path) -> bool:
    return file.stat().st_size > MAX_KILOBYTES * 1000


def read_answer_file(file: Path, encoding: str | None = None) -> tuple[AnswerFile, str] | None:
    """The answers and the name of their encoding, or None if this is some other file."""
    try:
        content = file.read_bytes()
    except OSError:
        return None
    readings = from_bytes(content, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=1)
    # The library ranks by how much like prose a reading looks, and by that test Î² can beat β.
    best = next((own for own in readings if own.encoding == "utf_8"), readings.best())
    if best is None or not is_answer_file(str(best)):
        return None
    return read_answers(str(best)), best.encoding
