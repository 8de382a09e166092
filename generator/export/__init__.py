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
    return document(Request(manifest, hints, solutions), format).text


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
    request = Request(manifest, hints, solutions, stem=target.stem)
    written = document(request, choose_format(format, target))
    files = {target.parent / name: text for name, text in written.beside.items()}
    files[target] = written.text
    write_files(files)
    return list(files)


def choose_format(format: str | None, path: Path | None) -> str:
    suffix = path.suffix.lstrip(".").casefold() if path else ""
    if format is None:
        format = suffix if suffix in _WRITERS or suffix in _OTHER_SUFFIXES else "md"
    if format not in _WRITERS:
        raise GeneratorError(unknown("format", format, FORMATS))
    return format


def document(request: Request, format: str) -> Document:
    module = import_module(f"{__name__}.{_WRITERS[choose_format(format, None)]}")
    write: Callable[[Request], Document] = module.write
    return write(request)
