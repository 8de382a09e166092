"""A classic Canvas quiz as a QTI 1.2 zip."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import batched

from pgmquiz.generator.escaping import for_xml
from pgmquiz.generator.export.lms.canvas_classic import settings
from pgmquiz.generator.export.lms.canvas_feedback import whole
from pgmquiz.generator.export.lms.canvas_quiz import CanvasQuiz, Conversion, losses_by_drawing
from pgmquiz.generator.export.sheet import Document, Request
from pgmquiz.generator.export.zips import zipped
from pgmquiz.generator.jinja import template


def write(request: Request) -> Document:
    conversion = Conversion(request)
    quiz, pictures = conversion.drawn(), conversion.pictures.files
    ident = _ident(quiz)
    files = {
        "imsmanifest.xml": _xml("canvas_manifest", ident=ident, pictures=pictures),
        f"{ident}/{ident}.xml": _xml("canvas_assessment", ident=ident, quiz=quiz, whole=whole),
        f"{ident}/assessment_meta.xml": _xml(
            "canvas_settings", ident=ident, settings=settings(quiz), points=quiz.points
        ),
    }
    notices = conversion.notices(*losses_by_drawing(conversion))
    return Document(zipped({**files, **pictures}), notices=notices)


def _ident(quiz: CanvasQuiz) -> str:
    """An import may overwrite whatever has the same id, so another quiz must get another."""
    names = [quiz.title, *(item.name for item in quiz.items)]
    return f"pgmquiz_{sha256(ascii(names).encode()).hexdigest()[:16]}"


def _xml(layout: str, **values: object) -> Iterator[str]:
    pieces = template(f"layouts/{layout}.xml").generate(values)
    return (for_xml("".join(own)) for own in batched(pieces, 1_000, strict=False))
