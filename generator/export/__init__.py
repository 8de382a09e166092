"""Writers for each format. They read a manifest, and nothing of the bank."""

import warnings
from collections.abc import Callable
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple, Unpack

from msgspec.structs import replace

from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.export.page import PageSettings, revised_page
from pgmquiz.generator.export.sheet import Document, Request
from pgmquiz.generator.files import folders_made, write_files
from pgmquiz.grader.errors import unknown
from pgmquiz.grader.manifest import Manifest

Notify = Callable[[str], object]


class Format(NamedTuple):
    writer: str  # a module here, with a function `write`
    output: Literal["text", "binary", "folder"] = "text"


FORMATS = {
    "md": Format("markdown"),
    "tex": Format("latex"),
    "pdf": Format("pdf", "binary"),
    "html": Format("web_page"),
    "json": Format("manifest_json"),
    "moodle": Format("lms.moodle"),
    "canvas": Format("lms.canvas_qti", "binary"),
    "canvas-json": Format("lms.canvas_json"),
    "qti21": Format("lms.qti21", "binary"),
    "blackboard": Format("lms.blackboard"),
    "gradescope": Format("autograders.gradescope", "binary"),
    "prairielearn": Format("autograders.prairielearn", "folder"),
}
_BY_SUFFIX = {"htm": "html"}
# Suffixes that promise a format of their own, and so must not be given Markdown by default.
_OTHER_SUFFIXES = {"csv", "doc", "docx", "xlsx", "xml", "zip"}


def render(
    manifest: Manifest,
    format: str = "md",
    *,
    hints: bool = False,
    solutions: bool = False,
    notify: Notify = warnings.warn,
    **page: Unpack[PageSettings],
) -> str:
    """The document as text. A sheet shows only the problems unless asked for more.

    `notify` is told whatever the format cannot hold. `page` overrides the manifest's settings.
    """
    request = Request(replace(manifest, page=revised_page(manifest.page, page)), hints, solutions)
    written = document(request, choose_format(format, None))
    for notice in written.notices:
        notify(notice)
    return str(written.content)


def export(
    manifest: Manifest,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    hints: bool = False,
    solutions: bool = False,
    notify: Notify = warnings.warn,
    **page: Unpack[PageSettings],
) -> list[Path]:
    """Write the document, and any figures beside it. The format defaults to the path's suffix."""
    target = Path(path)
    manifest = replace(manifest, page=revised_page(manifest.page, page))
    request = Request(manifest, hints, solutions, stem=target.stem)
    written = document(request, choose_format(format, target))
    if written.content is None:
        files = {target / name: content for name, content in written.files.items()}
        with folders_made(file.parent for file in files):
            write_files(files)
    else:
        files = {target.parent / name: content for name, content in written.files.items()}
        files[target] = written.content
        write_files(files)
    for notice in written.notices:
        notify(notice)
    return list(files)


def choose_format(format: str | None, path: Path | None) -> str:
    suffix = path.suffix.lstrip(".").casefold() if path else ""
    suffix = _BY_SUFFIX.get(suffix, suffix)
    if format is None:
        format = suffix if suffix in FORMATS or suffix in _OTHER_SUFFIXES else "md"
    if format not in FORMATS:
        raise GeneratorError(unknown("format", format, FORMATS))
    if path is None and FORMATS[format].output != "text":
        raise GeneratorError(
            f"{format} is not text, so name a place to write it, with -o or export"
        )
    return format


def document(request: Request, format: str) -> Document:
    write: Callable[[Request], Document] = import_module(
        f"{__name__}.{FORMATS[format].writer}"
    ).write
    return write(request)
