"""What every family promises of its variants. Each check yields the faults that it finds."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import dist
from typing import Any

from pgmquiz.generator.blemishes import FIGURE, blemishes, states_like_python, texts
from pgmquiz.generator.figures.layout import RADIUS, lay_out, trace
from pgmquiz.generator.own.written import unprintable
from pgmquiz.grader.exercise import HINTS_WITHOUT_RESULTS, Exercise, part_letter
from pgmquiz.grader.figures import GraphFigure
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.numerals import each_number, rounded_text, to_figures
from pgmquiz.grader.tolerance import figures_to_print

MOST_FOR_GUESSING = 0.6

_ROUNDED_KINDS = ("number", "vector", "table")
_EVERYDAY_NUMBERS = {"0", "1", "2"}
_SECTION = re.compile(r"(?m)^\*\*(Plan\.|\(\w+\)|Check\.|Takeaway\.)\*\*")
_BOLD = re.compile(r"\\mathbf\{|\\boldsymbol\{|\*\*")


def faults(exercises: Sequence[Exercise]) -> list[str]:
    """Of variants of one family at one level. Each fault is given once."""
    checks = (_marking, _working_figures, _safety, _teaching, _figures)
    found = [fault for own in exercises for check in checks for fault in check(own)]
    states = set().union(*map(states_like_python, exercises))
    for text in dict.fromkeys(text for own in exercises for text in texts(own)):
        found += [*unprintable(text), *(f"the text has {own}" for own in blemishes(text, states))]
    if len({_numbers_in(" ".join(own.hints[:HINTS_WITHOUT_RESULTS])) for own in exercises}) > 1:
        found.append("hints 1 and 2 are shown on marked work, so they must hold no drawn number")
    return list(dict.fromkeys(found))


def _numbers_in(text: str) -> frozenset[str]:
    unscripted = re.sub(r"_\d|_\{[^{}]*\}", "", text)
    return frozenset(re.findall(r"\d+(?:[./]\d+)?", unscripted)) - _EVERYDAY_NUMBERS


def _as_asked(part: AnyPart, value: Any) -> str:
    """Rounded as far as the notice allows."""
    if not isinstance(value, tuple):
        return rounded_text(value, part.figures or figures_to_print(value, part.tolerance))
    return ("; " if isinstance(value[0], tuple) else ", ").join(_as_asked(part, v) for v in value)


def _may_be_rounded(part: AnyPart) -> bool:
    return part.kind in _ROUNDED_KINDS and part.tolerance != "0"


def _typings(part: AnyPart, text: str, value: Any) -> list[str]:
    return [text, _as_asked(part, value)] if _may_be_rounded(part) else [text]


def _marking(exercise: Exercise) -> Iterator[str]:
    keys = {part.id: part.answer for part in exercise.parts}
    if exercise.grade(keys).score != 1:
        yield "the keys together do not earn full marks"
    if not any(part.mistakes for part in exercise.parts):
        yield "no mistake is diagnosed; give some part `mistakes`"
    for part in exercise.parts:
        for typed in (*_typings(part, part.answer, part.key), *part.also):
            if exercise.grade({part.id: typed}).parts[part.id].verdict != "correct":
                yield f"part '{part.id}' does not accept the right answer {typed}"
        for mistake, value in zip(part.mistakes, part.mistaken_values, strict=True):
            for typed in _typings(part, mistake.answer, value):
                own = exercise.grade(keys | {part.id: typed}).parts[part.id]
                told = (own.verdict, own.diagnosis, own.feedback, own.score < 1)
                if told != ("incorrect", mistake.id, mistake.feedback, True):
                    yield f"part '{part.id}' does not recognise the mistake {mistake.id}"


def _working_figures(exercise: Exercise) -> Iterator[str]:
    """The notice says how many figures to keep, so working on from them must be right."""

    def kept(part: AnyPart) -> Any:
        if not (figures := part.figures):
            return part.key
        return each_number(lambda value: Fraction(to_figures(value, figures + 1)), part.key)

    inputs = {part.id: kept(part) for part in exercise.parts}
    for part in exercise.parts:
        if part.follows and _may_be_rounded(part):
            typed = _as_asked(part, part.follows.evaluate(inputs))
            if exercise.grade({part.id: typed}).parts[part.id].verdict != "correct":
                yield f"part '{part.id}' comes out wrong from the figures that students keep"


def _safety(exercise: Exercise) -> Iterator[str]:
    """Feedback that may be shown early is never about a key, nor about a choice."""
    keys = [part.key for part in exercise.parts]
    for part in exercise.parts:
        for mistake, value in zip(part.mistakes, part.mistaken_values, strict=True):
            if value in keys or part.kind in ("boolean", "choice"):
                result = exercise.grade({part.id: mistake.answer}).parts[part.id]
                if result.while_open().feedback:
                    yield f"early feedback on {mistake.id} would give a key away"
            if mistake.safe and _numbers_in(mistake.feedback):
                yield f"the mistake {mistake.id} is called safe, but its feedback holds a number"
    hidden = exercise.figures.keys() - exercise.student_view().figures.keys()
    for name in sorted(hidden & exercise.figures_in(exercise.hints[:HINTS_WITHOUT_RESULTS]).keys()):
        yield f"hints 1 and 2 must not show the solution's figure '{name}'"


def _teaching(exercise: Exercise) -> Iterator[str]:
    if len(exercise.hints) != 4 or not all(exercise.hints):
        yield "a hint is empty"
    elif "=" in exercise.hints[0]:
        yield "hint 1 is a nudge, and must hold no formula"
    sections = _SECTION.split(exercise.solution)
    letters = [f"({part_letter(index)})" for index in range(len(exercise.parts))]
    is_whole = sections[1::2] == ["Plan.", *letters, "Check.", "Takeaway."]
    if not is_whole or not all(map(str.strip, sections[2::2])):
        yield "the solution needs a plan, a step for each part, a check and a takeaway"
    for part, step in zip(exercise.parts, sections[4::2], strict=False):
        if not _BOLD.search(step):
            yield f"the solution of '{part.id}' does not print its answer; use << answer >>"
        if "\n" in part.prompt or FIGURE.search(part.prompt):
            yield f"the prompt of '{part.id}' must be one paragraph, without a figure"
        options = [option.text for option in getattr(part, "options", ())]
        if len(set(options)) < len(options):
            yield f"part '{part.id}' offers one option twice"


def _figures(exercise: Exercise) -> Iterator[str]:
    for name, figure in exercise.figures.items():
        if isinstance(figure, GraphFigure):
            yield from (f"in the figure '{name}', {own}" for own in _layout(figure))


def _layout(figure: GraphFigure) -> Iterator[str]:
    centres, bends, boxes, scale = lay_out(figure)
    at = dict(zip([node.name for node in figure.nodes], centres, strict=True))
    radius = RADIUS * scale
    for name, centre in at.items():
        if any(dist(centre, at[other]) <= 2.2 * radius for other in at.keys() - {name}):
            yield f"{name} touches another node"
    for edge, own in zip(figure.edges, bends, strict=True):
        tail, head = at[edge.tail], at[edge.head]
        points = trace([tail, *(own or (tail, head)), head], steps=20)
        for name in sorted(at.keys() - {edge.tail, edge.head}):
            if min(dist(at[name], point) for point in points) <= radius:
                yield f"the edge from {edge.tail} to {edge.head} passes through {name}"
    for plate, ((left, top), (right, bottom)) in zip(figure.plates, boxes, strict=True):
        touching = {
            name
            for name, (x, y) in at.items()
            if left - radius < x < right + radius and top - radius < y < bottom + radius
        }
        if touching != set(plate.nodes):
            yield f"the plate {plate.label} does not hold just its own nodes"
