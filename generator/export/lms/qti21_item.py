"""One variant as an assessmentItem: what is asked, how it is marked, and what is said after."""

from decimal import Decimal
from typing import Literal, NamedTuple

from pgmquiz.generator.export.hypertext import Hypertext
from pgmquiz.generator.export.lms.questions import (
    Field,
    Menu,
    Near,
    NumberBox,
    OneOf,
    Question,
    Step,
    TickBoxes,
)
from pgmquiz.generator.jinja import template
from pgmquiz.generator.phrases import worth
from pgmquiz.grader.credit import total_points

# Players compute in floats, where 0.7 + 0.1 is less than 0.8, and the limit itself must pass.
_WIDENING = Decimal("1.0001")


class _Range(NamedTuple):
    value: str
    tolerance: str  # empty if the value must be matched exactly
    feedback: str


class _Choice(NamedTuple):
    id: str
    text: str
    share: float
    feedback: str


class _Response(NamedTuple):
    """`right` and `wrong` are the ranges of a number, or else choices."""

    id: str
    kind: Literal["number", "one", "ticks", "menu"]
    points: float
    right: list[_Range] | list[_Choice]
    wrong: list[_Range] | list[_Choice]
    choices: tuple[_Choice, ...] = ()
    label: str = ""


class _Part(NamedTuple):
    """`feedback` gives the identifier of each text, which several boxes may share."""

    letter: str
    prompt: str
    responses: list[_Response]
    columns: int
    feedback: dict[str, str]


def item_xml(name: str, title: str, question: Question, markup: Hypertext) -> str:
    return template("layouts/qti21_item.xml").render(
        id=name,
        title=title,
        question=question,
        parts=[_part(step) for step in question.steps],
        points=total_points(step.points for step in question.steps),
        open_hints=question.open_hints,
        later_hints=question.hints[len(question.open_hints) :],
        blocks=markup.blocks,
        line=markup.line,
    )


def _part(step: Step) -> _Part:
    responses = [
        _response(f"{step.letter}{place}", field, step.points / len(step.fields))
        for place, field in enumerate(step.fields, start=1)
    ]
    texts = dict.fromkeys(own.feedback for response in responses for own in response.wrong)
    feedback = {text: f"mistake_{step.letter}{index}" for index, text in enumerate(texts, start=1)}
    prompt = f"**({step.letter})** *({worth(step.points)})* {step.prompt}"
    return _Part(step.letter, prompt, responses, step.columns, feedback)


def _response(name: str, field: Field, points: float) -> _Response:
    identifier = f"RESPONSE_{name}"
    if isinstance(field, NumberBox):
        ranges = list(map(_range, field.right)), list(map(_range, field.wrong))
        return _Response(identifier, "number", points, *ranges)
    choices = _choices(name, field)
    right = [own for own in choices if own.share > 0]
    wrong = [own for own in choices if own.feedback]
    if isinstance(field, Menu):
        return _Response(identifier, "menu", points, right, wrong, choices, field.label)
    kind: Literal["one", "ticks"] = "one" if isinstance(field, OneOf) else "ticks"
    return _Response(identifier, kind, points, right, wrong, choices)


def _range(near: Near) -> _Range:
    tolerance = f"{(near.margin * _WIDENING).normalize():f}" if near.margin else ""
    return _Range(f"{near.value:f}", tolerance, near.feedback)


def _choices(name: str, field: OneOf | TickBoxes | Menu) -> tuple[_Choice, ...]:
    """They are named by their places, since a student's browser gets the identifiers."""
    options = (
        [(text, float(text == field.right), "") for text in field.options]
        if isinstance(field, Menu)
        else [(own.text, float(own.share), own.feedback) for own in field.options]
    )
    return tuple(_Choice(f"choice_{name}_{n}", *own) for n, own in enumerate(options, start=1))
