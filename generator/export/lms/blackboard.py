"""Blackboard's upload of questions: a line for each, with tabs between its fields."""

import re
from collections.abc import Iterator
from decimal import Decimal

from pgmquiz.generator.export.lms.linear_formulas import linear
from pgmquiz.generator.export.lms.lowering import lower
from pgmquiz.generator.export.lms.markup import LmsHypertext, as_typed
from pgmquiz.generator.export.lms.questions import (
    Field,
    Menu,
    Near,
    NumberBox,
    OneOf,
    Pool,
    Question,
    Quiz,
    Target,
    TickBoxes,
)
from pgmquiz.generator.export.lms.singles import Single, singles
from pgmquiz.generator.export.sheet import Document, Request
from pgmquiz.generator.phrases import listed, worth

# An uploaded set of tick boxes is all or nothing, so ticking everything never pays.
# A key may have 16 digits, which must hold its places and the spare ones.
_TARGET = Target(weighs_ticks=True, has_menus=False, places=10)
_SPARE_PLACES = 4
_MOST_LINES = 250


class _Text(LmsHypertext):
    def __init__(self, question: Question) -> None:
        super().__init__(question.figures, lambda _, __, words: f"Figure: {self.text(words)}")

    def formula(self, latex: str) -> str:
        return linear(latex)

    def display(self, latex: str) -> str:
        return f"<p>{linear(latex)}</p>"


def write(request: Request) -> Document:
    quiz = lower(request, _TARGET)
    lines = [own for number, pool in enumerate(quiz.pools, start=1) for own in _lines(number, pool)]
    # A break after the last line could be read as a blank line, which is an error.
    content = "\n".join(lines)
    return Document(content, notices=quiz.summary("Blackboard", *_losses(quiz, len(lines))))


def _lines(number: int, pool: Pool) -> Iterator[str]:
    """Part by part, so that the lines from which one is to be drawn stand together."""
    for index in range(max(len(own.steps) for own in pool.questions)):
        for variant, question in enumerate(map(_with_hints, pool.questions), start=1):
            asked = singles(question, index) if index < len(question.steps) else []
            for place, single in enumerate(asked, start=1):
                entry = f", number {place} of {len(asked)}" * (len(asked) > 1)
                label = f"Problem {number}({single.step.letter}), variant {variant}{entry}"
                yield _line(label, question, single)


def _with_hints(question: Question) -> Question:
    """They follow the givens, since further down they would part a prompt from its options."""
    hints = (f"*Hint for the problem:* {own}" for own in question.open_hints)
    return question._replace(statement="\n\n".join([question.statement, *hints]))


def _line(label: str, question: Question, single: Single) -> str:
    text = _Text(question)
    heading = f"{label}, {worth(single.points)}. {question.title}".strip()
    kind, *answers = _answers(single.fields[0], text)
    shown = f"<p><strong>{as_typed(heading)}</strong></p>{text.blocks(single.text)}"
    return "\t".join(map(_as_field, [kind, shown, *answers]))


def _answers(field: Field, text: _Text) -> Iterator[str]:
    """The type of the question, and then the fields that follow its text."""
    assert not isinstance(field, Menu)
    if isinstance(field, NumberBox):
        yield from ("NUM", *_key_and_tolerance(_joined(field)))
        return
    yield "MC" if isinstance(field, OneOf) else "MA"
    for option in field.options:
        yield from (text.line(option.text), "correct" if option.share > 0 else "incorrect")


def _joined(box: NumberBox) -> Near:
    """A line has one range, so the key's is stretched over the other right ones that meet it."""
    key = box.right[0]
    meeting = [own for own in box.right if abs(own.value - key.value) <= own.margin + key.margin]
    low = min(own.lowest for own in meeting)
    high = max(own.highest for own in meeting)
    return Near((low + high) / 2, (high - low) / 2)


def _key_and_tolerance(near: Near) -> Iterator[str]:
    """A spare unit keeps the limits inside, though the key is rounded and floats are inexact."""
    value, margin = near.value, near.margin
    if margin:
        unit = Decimal(1).scaleb(margin.adjusted() - _SPARE_PLACES)
        value, margin = value.quantize(unit), margin.quantize(unit) + unit
    return (f"{own.normalize():f}" for own in (value, margin))


def _as_field(html: str) -> str:
    """Printable ASCII: no tab or break can end it, and no guess at an encoding can spoil it."""
    one_line = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", html)
    return one_line.encode("ascii", "xmlcharrefreplace").decode()


def _losses(quiz: Quiz, line_count: int) -> Iterator[str]:
    questions = [own for pool in quiz.pools for own in pool.questions]
    yield "the file holds no points or pools, so set them by the label that starts each question"
    yield "solutions and feedback are left out"
    if any(own.hints != own.open_hints for own in questions):
        yield "so are the hints that hold results"
    if any(own.figures for own in questions):
        yield "figures are described in words"
    if any(isinstance(own, TickBoxes) for pool in quiz.pools for own in _fields(pool)):
        yield "tick boxes are all or nothing"
    if narrowed := [pool.id for pool in quiz.pools if any(map(_loses_answers, _fields(pool)))]:
        yield f"right numbers that lie apart from the key are marked wrong in {listed(narrowed)}"
    if line_count > _MOST_LINES:
        yield f"an upload should have at most {_MOST_LINES} lines, so split these {line_count}"


def _fields(pool: Pool) -> Iterator[Field]:
    return (field for own in pool.questions for step in own.steps for field in step.fields)


def _loses_answers(field: Field) -> bool:
    if not isinstance(field, NumberBox):
        return False
    kept = _joined(field)
    return any(abs(own.value - kept.value) > kept.margin for own in field.right)
