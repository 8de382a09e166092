"""A QTI 2.1 content package: a test that draws one item from the section of each problem."""

from hashlib import sha256
from typing import NamedTuple

from pgmquiz.generator.escaping import for_xml
from pgmquiz.generator.export.lms.lowering import lower
from pgmquiz.generator.export.lms.pictures import Pictures
from pgmquiz.generator.export.lms.qti21_item import item_xml
from pgmquiz.generator.export.lms.qti21_markup import QtiHypertext
from pgmquiz.generator.export.lms.questions import Pool, Question, Target
from pgmquiz.generator.export.sheet import Document, Request
from pgmquiz.generator.export.zips import zipped
from pgmquiz.generator.jinja import template
from pgmquiz.grader.credit import total_points

_HIDDEN = "feedback and solutions are in the package, but hidden unless you export with --solutions"


class _Item(NamedTuple):
    id: str
    xml: str
    images: dict[str, bytes]


class _Section(NamedTuple):
    id: str
    title: str
    items: list[_Item]


def write(request: Request) -> Document:
    quiz = lower(request, Target())
    questions = [own for pool in quiz.pools for own in pool.questions]
    pictures = Pictures(figure for own in questions for figure in own.figures.values())
    sections = [_section(number, pool, pictures) for number, pool in enumerate(quiz.pools, start=1)]
    is_practice = all(own.is_practice for own in questions)
    shows_feedback = is_practice or request.solutions
    files = _files(
        sections,
        id="quiz_" + sha256(" ".join(own.id for own in questions).encode()).hexdigest()[:16],
        title=quiz.title,
        points=total_points(pool.points for pool in quiz.pools),
        is_practice=is_practice,
        shows_feedback=shows_feedback,
    )
    losses = [] if shows_feedback else [_HIDDEN]
    return Document(zipped(files), notices=quiz.summary("QTI 2.1", *losses, *pictures.losses))


def _section(number: int, pool: Pool, pictures: Pictures) -> _Section:
    """It is named by its number, since the name of a family may say which method to use."""
    name, title = f"problem{number}", f"Problem {number}"
    variants = enumerate(pool.questions, start=1)
    items = [_item(f"{name}_variant{index}", title, own, pictures) for index, own in variants]
    return _Section(name, title, items)


def _item(name: str, title: str, question: Question, pictures: Pictures) -> _Item:
    markup = QtiHypertext(question.figures, pictures)
    xml = item_xml(name, question.title or title, question, markup)
    return _Item(name, xml, markup.shown)


def _files(sections: list[_Section], **test: object) -> dict[str, str | bytes]:
    items = [item for section in sections for item in section.items]
    texts = {
        "imsmanifest.xml": template("layouts/qti21_manifest.xml").render(test, items=items),
        "test.xml": template("layouts/qti21_test.xml").render(test, sections=sections),
        "style.css": template("layouts/qti21.css").render(),
        **{f"{item.id}.xml": item.xml for item in items},
    }
    images = {name: png for item in items for name, png in item.images.items()}
    return {**{name: for_xml(text) for name, text in texts.items()}, **images}
