"""Writers for each format. They read a manifest, and nothing of the bank."""

from collections.abc import Callable
from importlib import import_module
from os import PathLike
from pathlib import Path

from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.export.sheet import Document, Request
from pgmquiz.generator.files import write_files
from pgmquiz.grader.errors import unknown
from pgmquiz.grader.manifest import Manifest

_WRITERS = {"md": "markdown", "tex": "latex", "json": "manifest_json"}
# Suffixes that promise a format of their own, and so must not be given Markdown by default.
_OTHER_SUFFIXES = {"csv", "doc", "docx", "htm", "html", "pdf", "xlsx", "xml", "zip"}

FORMATS = tuple(_WRITERS)


def render(
    manifest: Manifest, format: str = "md", *, hints: bool = False, solutions: bool = False
) -> str:
    """The document as text. `md` and `tex` show only the problems unless asked for more."""
    return _writer(format)(Request(manifest, hints, solutions)).text


def export(
    manifest: Manifest,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    hints: bool = False,
    solutions: bool = False,
) -> list[Path]:
    """Write the document, and any figures beside it. The format defaults to the path's suffix."""
    target = Path(path)
    write = _writer(choose_format(format, target))
    document = write(Request(manifest, hints, solutions, stem=target.stem))
    files = {target.parent / name: text for name, text in document.beside.items()}
    files[target] = document.text
    write_files(files)
    return list(files)


def choose_format(format: str | None, path: Path | None) -> str:
    suffix = path.suffix.lstrip(".").casefold() if path else ""
    if format is None:
        format = suffix if suffix in _WRITERS or suffix in _OTHER_SUFFIXES else "md"
    if format not in _WRITERS:
        raise GeneratorError(unknown("format", format, FORMATS))
    return format


def _writer(format: str) -> Callable[[Request], Document]:
    module = import_module(f"{__name__}.{_WRITERS[choose_format(format, None)]}")
    write: Callable[[Request], Document] = module.write
    return write
