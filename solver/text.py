"""The text of a file that a person saved."""

import re
from pathlib import Path
from unicodedata import normalize

from charset_normalizer import from_bytes

from pgmquiz.solver.errors import SolverError


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    # Left to guess freely, the library misreads short files.
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    readings = from_bytes(path.read_bytes(), cp_isolation=allowed, threshold=1.0)
    # It ranks by how much like prose a reading looks, and by that test Î² can beat β.
    decoded = next((own for own in readings if own.encoding == "utf_8"), readings.best())
    if decoded is None:
        raise SolverError(
            f"{path} is not text in {', '.join(allowed)}; save it as UTF-8, or name its encoding "
            "with --encoding"
        )
    return str(decoded), decoded.encoding


def read_source(path: Path, encoding: str | None = None) -> str:
    """A file that is to be parsed, without the line ends and spaces that editors vary."""
    text, _ = read_text(path, encoding)
    return normalize("NFC", re.sub("\r\n?", "\n", text)).replace("\xa0", " ")
