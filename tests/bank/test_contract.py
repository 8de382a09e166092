"""What every family promises, at every level, over many seeds.

PGMQUIZ_VARIANTS sets how many variants of each level are read closely.
"""

import pkgutil
import re
from fractions import Fraction
from importlib import import_module
from math import dist

import pytest
from blemishes import FIGURE, blemishes, texts
from support import FAMILIES, FAMILY_LEVELS, variants

import pgmquiz
from pgmquiz.bank import mistakes
from pgmquiz.generator.figures.layout import RADIUS, lay_out
from pgmquiz.generator.guessing import best_fixed_score
from pgmquiz.grader.figures import GraphFigure
from pgmquiz.grader.numerals import rounded_text, to_figures


@pytest.mark.parametrize(
    "text",
    [
        "It is seen $1$ times.",
        "Take a umbrella.",
        "The parents are .",
        "The node x1 and table_size.",
        "$3 + -3$",
        "$0.30000000000000004$",
        "$1/3 = 0.333$",
        r"$1/4 \approx 0.25$",
        r"$$x = 0.2 \cdot 0.3 = \mathbf{0.6}.$$",
        r"$2/3 \approx 0.666$",
        r"$e^{2} \approx 7.398$",
        r"$p = 2/3 = \mathbf{2/3}$",
        "$a < b$",
    ],
)
def test_the_blemish_detector_detects(text):
    assert blemishes(text)


@pytest.mark.parametrize(("family", "level"), FAMILY_LEVELS)
def test_contract(family, level):
    exercises = variants(family, level).exercises
    for exercise in exercises:
        check_marking(exercise)
        check_four_figures_suffice(exercise)
        check_safety(exercise)
        check_teaching(exercise)
        for figure in exercise.figures.values():
            if isinstance(figure, GraphFigure):
                check_layout(figure)
    for text in {text for exercise in exercises for text in texts(exercise)}:
        assert not blemishes(text), text
    # Marked work shows these, so they must hold no number of the variant.
    assert len({numbers_in(" ".join(e.hints[:2])) - {"0", "1", "2"} for e in exercises}) == 1


@pytest.mark.parametrize("family", FAMILIES)
def test_a_class_of_400_gets_different_problems_that_guessing_does_not_pass(family):
    exercises = pgmquiz.generate(family, 400, seed="class").exercises
    assert len({exercise.id for exercise in exercises}) == 400
    assert best_fixed_score(exercises[:150]) <= 0.6
    titles = {exercise.title for exercise in exercises}
    assert len(titles) == 1 or len(titles) >= 8, "a family with stories needs eight"


def numbers_in(text):
    return frozenset(re.findall(r"\d+(?:[./]\d+)?", re.sub(r"_\d|_\{[^{}]*\}", "", text)))


def three_figures(value):
    if not isinstance(value, tuple):
        return rounded_text(value)
    return ("; " if isinstance(value[0], tuple) else ", ").join(map(three_figures, value))


def typings(part, text, value):
    is_rounded = part.kind in ("number", "vector", "table") and part.tolerance != "0"
    return {text, three_figures(value)} if is_rounded else {text}


def check_marking(exercise):
    keys = {part.id: part.answer for part in exercise.parts}
    assert exercise.grade(keys).score == 1
    assert any(part.mistakes for part in exercise.parts), "no mistake is diagnosed"
    for part in exercise.parts:
        for typed in {*typings(part, part.answer, part.key), *part.also}:
            assert exercise.grade({part.id: typed}).parts[part.id].verdict == "correct"
        for mistake, value in zip(part.mistakes, part.mistaken_values, strict=True):
            for typed in typings(part, mistake.answer, value):
                result = exercise.grade(keys | {part.id: typed}).parts[part.id]
                assert (result.verdict, result.diagnosis) == ("incorrect", mistake.id)
                assert result.feedback == mistake.feedback
                assert result.score < 1


def check_four_figures_suffice(exercise):
    """The notice says to keep four figures, so working on from them must be right by itself."""

    def kept(key):
        if isinstance(key, tuple):
            return tuple(map(kept, key))
        return Fraction(to_figures(key, 4)) if isinstance(key, Fraction) else key

    inputs = {p.id: p.key if p.tolerance == "0" else kept(p.key) for p in exercise.parts}
    for part in exercise.parts:
        if part.follows and part.kind in ("number", "vector", "table") and part.tolerance != "0":
            typed = three_figures(part.follows.evaluate(inputs))
            assert exercise.grade({part.id: typed}).parts[part.id].verdict == "correct", part.id


def check_safety(exercise):
    """Feedback that may be shown early is never about a key, nor about a choice."""
    keys = [part.key for part in exercise.parts]
    for part in exercise.parts:
        for mistake, value in zip(part.mistakes, part.mistaken_values, strict=True):
            if value in keys or part.kind in ("boolean", "choice"):
                result = exercise.grade({part.id: mistake.answer}).parts[part.id]
                assert not result.while_open().feedback
            if mistake.safe:
                assert numbers_in(mistake.feedback) <= {"0", "1", "2"}
    hidden = set(exercise.figures) - set(exercise.student_view().figures)
    assert hidden.isdisjoint(exercise.figures_in(exercise.hints[:2]))


def check_teaching(exercise):
    assert len(exercise.hints) == 4
    assert all(exercise.hints)
    assert "=" not in exercise.hints[0]
    sections = re.split(r"(?m)^\*\*(Plan\.|\(\w\)|Check\.|Takeaway\.)\*\*", exercise.solution)
    letters = [f"({letter})" for letter in "abcdefghij"[: len(exercise.parts)]]
    assert sections[1::2] == ["Plan.", *letters, "Check.", "Takeaway."]
    assert all(map(str.strip, sections[2::2]))
    for part, step in zip(exercise.parts, sections[4::2], strict=False):
        assert re.search(r"\\mathbf\{|\\boldsymbol\{|\*\*", step), f"{part.id} has no bold answer"
        assert "\n" not in part.prompt
        assert not FIGURE.search(part.prompt)
        options = [option.text for option in getattr(part, "options", ())]
        assert len(set(options)) == len(options)


def check_layout(figure):
    centres, bends, boxes = lay_out(figure)
    at = dict(zip([node.name for node in figure.nodes], centres, strict=True))
    for name, centre in at.items():
        assert all(dist(centre, at[other]) > 2.2 * RADIUS for other in at.keys() - {name})
    for edge, own in zip(figure.edges, bends, strict=True):
        tail, head = at[edge.tail], at[edge.head]
        points = list(curve([tail, *(own or (tail, head)), head]))
        for name in at.keys() - {edge.tail, edge.head}:
            assert min(dist(at[name], point) for point in points) > RADIUS, (edge, name)
    for plate, ((left, top), (right, bottom)) in zip(figure.plates, boxes, strict=True):
        touching = {
            name
            for name, (x, y) in at.items()
            if left - RADIUS < x < right + RADIUS and top - RADIUS < y < bottom + RADIUS
        }
        assert touching == set(plate.nodes)


def curve(points):
    for start in range(0, len(points) - 1, 3):
        for step in range(21):
            t = step / 20
            weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3]
            pairs = list(zip(weights, points[start : start + 4], strict=True))
            yield tuple(sum(w * point[axis] for w, point in pairs) for axis in (0, 1))


def test_every_named_mistake_is_used_by_some_family():
    modules = [f"{mistakes.__name__}.{own.name}" for own in pkgutil.iter_modules(mistakes.__path__)]
    values = [value for name in modules for value in vars(import_module(name)).values()]
    named = [value.id for value in set(filter(is_mistake, values))]
    exercises = [e for case in FAMILY_LEVELS for e in variants(*case, count=15).exercises]
    planted = pgmquiz.generate("all", 12, seed="tests", mode="find-error").exercises
    shown = "".join(exercise.solution for exercise in planted)
    used = {m.id for e in (*exercises, *planted) for part in e.parts for m in part.mistakes}
    used |= {value.id for value in filter(is_mistake, values) if value.feedback in shown}
    assert sorted(named) == sorted(used)


def is_mistake(value):
    return isinstance(value, mistakes.NamedMistake)


def test_descendants_decide_a_quarter_of_hard_verdicts():
    parts = [part for e in variants("d-separation", "hard", 200).exercises for part in e.parts]
    assert sum(part.mistakes[0].id == "ignore-descendants" for part in parts) >= len(parts) / 4
