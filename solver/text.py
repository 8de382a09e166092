"""The bytes and the text of a file that a person saved."""

import re
from pathlib import Path
from unicodedata import normalize

from charset_normalizer import from_bytes

from pgmquiz.solver.errors import SolverError

MAX_MEGABYTES = 20
USE_SLASHES = "write a path with /, and any other backslash twice"


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 10**6 + 1)
    except FileNotFoundError:
        if Path(f"{path}.txt").is_file():
            raise SolverError(f"there is no {path}; {without_txt(Path(f'{path}.txt'))}") from None
        # In TOML, the backslash of models\new.toml has become a line break.
        if re.search(r"[\\\0-\x1f]", path.as_posix()):
            raise SolverError(f"there is no {path}; {USE_SLASHES}") from None
        raise
    if len(content) > MAX_MEGABYTES * 10**6:
        raise SolverError(f"{path} is over {MAX_MEGABYTES} MB; check that it is the right file")
    return content


def without_txt(path: Path) -> str:
    return f"rename {path.name} to {path.stem}, as Windows may have added .txt and hidden it"


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    # Left to guess freely, the library misreads short files.
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    readings = from_bytes(read_bytes(path), cp_isolation=allowed, threshold=1.0)
    # It ranks by how much like prose a reading looks, and by that test Î² can beat β.
    decoded = next((own for own in readings if own.encoding == "utf_8"), readings.best())
    if decoded is None:
        raise SolverError(
            f"{path} is not text in {', '.join(allowed)}; save it as plain text in UTF-8, name its "
            "encoding with --encoding, or, if it is a workbook, end its name in .xlsx"
        )
    return str(decoded), decoded.encoding


def read_source(path: Path, encoding: str | None = None) -> str:
    """A file that is to be parsed, without the line ends and spaces that editors vary."""
    text, _ = read_text(path, encoding)
    return normalize("NFC", re.sub("\r\n?", "\n", text)).replace("\xa0", " ")
