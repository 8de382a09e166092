"""What every family promises, at every level, over many seeds."""

import re
from collections import Counter
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from itertools import pairwise

import pytest
from support import FAMILY_LEVELS, variants

from pgmquiz.bank import mistakes
from pgmquiz.grader.errors import Unreadable
from pgmquiz.grader.reading.arithmetic import evaluate

MATHS = re.compile(r"\$\$.+?\$\$|\$.+?\$")
FIGURE = re.compile(r"!\[.*?\]\(figure:[\w-]+\)")
PROSE_BLEMISHES = {
    "a plural after one": r"\b(1|one) (time|row|point|path|value|number|entrie|node|case)s\b",
    "a wrong article": r"\b[Aa] [aeiou][a-z]|\b[Aa]n [b-df-hj-np-tv-z][a-z]",
    "an empty list": r"\(\)|\[\]| [,.;:]|,,|\.\.|\b(are|and|or|of)\.|\S  +\S",
    "a raw identifier": r"\w_\w|\b[a-z]\d\b|\b(None|True|False|Fraction)\b|<[<%]|[%>]>|\\",
    "a repeated word": r"\b([a-z]+) \1\b",
    "a stray dollar": r"\$",
}
MATHS_BLEMISHES = {
    "a doubled sign": r"[-+=] [-+=]",
    "floating-point noise": r"\.\d{9}",
    "an unfinished formula": r"(=|\+|\\cdot|\\mid|\\approx) *[.,)]*\$",
    "a unit denominator": r"/1\b(?!\.)|\}\{1\}",
    "a raw identifier": r"Fraction|None|\b[a-z]\d",
}


def texts(exercise):
    yield from (exercise.title, exercise.statement, exercise.notice, exercise.solution)
    yield from exercise.hints
    for part in exercise.parts:
        yield part.prompt
        yield from (mistake.feedback for mistake in part.mistakes)
        yield from (option.text for option in getattr(part, "options", ()))


def blemishes(text):
    text = FIGURE.sub("FIGURE", text)
    formulas = MATHS.findall(text)
    prose = MATHS.sub(lambda m: m[0][1:-1] if m[0][1:-1].isdecimal() else "MATHS", text)
    found = [name for name, pattern in PROSE_BLEMISHES.items() if re.search(pattern, prose)]
    for formula in formulas:
        found += [name for name, pattern in MATHS_BLEMISHES.items() if re.search(pattern, formula)]
        if not equations_hold(formula):
            found.append("a false equation")
    return found


def equations_hold(formula):
    """Between numbers, = must join equal things, and ≈ a value and its rounding."""
    plain = re.sub(r"\\mathbf\{(.*?)\}", r"\1", formula.strip("$.,")).replace(r"\cdot", "*")
    pieces = re.split(r" (=|\\approx) ", plain)
    values = list(map(value_of, pieces[::2]))
    for sign, (left, right) in zip(pieces[1::2], pairwise(values), strict=True):
        if left is None or right is None:
            continue
        gap = abs(left.number - right.number)
        if not (gap == 0 if sign == "=" else 0 < gap <= right.last_place / 2):
            return False
    return True


def value_of(text):
    try:
        return evaluate(text)
    except Unreadable:
        return None


def three_figures(text):
    value = Fraction(text)
    return f"{Context(3, ROUND_HALF_UP).divide(value.numerator, value.denominator):f}"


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
    ],
)
def test_the_blemish_detector_detects(text):
    assert blemishes(text)


@pytest.mark.parametrize(("family", "level"), FAMILY_LEVELS)
def test_contract(family, level):
    exercises = variants(family, level).exercises
    assert len({(e.statement, tuple(p.prompt for p in e.parts)) for e in exercises}) == 400
    for exercise in exercises:
        check_marking(exercise)
        check_safety(exercise)
        check_teaching(exercise)
    for text in {text for exercise in exercises for text in texts(exercise)}:
        assert not blemishes(text), text
    assert best_fixed_score(exercises) <= 0.6


def check_marking(exercise):
    keys = {part.id: part.answer for part in exercise.parts}
    assert exercise.grade(keys).score == 1
    assert any(part.mistakes for part in exercise.parts)
    for part in exercise.parts:
        typings = three_figures if getattr(part, "probability", False) else str
        assert exercise.grade({part.id: typings(part.answer)}).parts[part.id].verdict == "correct"
        for mistake in part.mistakes:
            for typed in {mistake.answer, typings(mistake.answer)}:
                result = exercise.grade(keys | {part.id: typed}).parts[part.id]
                assert (result.verdict, result.score) == ("incorrect", 0)
                assert (result.diagnosis, result.feedback) == (mistake.id, mistake.feedback)


def check_safety(exercise):
    """Feedback that may be shown early is never about a key, nor about a choice."""
    keys = [part.key for part in exercise.parts]
    for part in exercise.parts:
        for mistake, value in zip(part.mistakes, part.mistaken_values, strict=True):
            if value in keys or part.kind in ("boolean", "choice"):
                assert (
                    not exercise.grade({part.id: mistake.answer})
                    .parts[part.id]
                    .while_open()
                    .feedback
                )
            if mistake.safe:
                assert not re.search(r"[2-9]|\d[./]\d", mistake.feedback)


def check_teaching(exercise):
    assert len(exercise.hints) == 4
    assert all(exercise.hints)
    assert "=" not in exercise.hints[0]
    # Marked work shows the first two hints, so they must hold no number of this variant.
    assert not re.search(r"[2-9]|\d[./]\d|\d\d", " ".join(exercise.hints[:2]))
    assert FIGURE.search(exercise.statement)
    headings = re.findall(r"^\*\*(.+?)\*\*", exercise.solution, re.MULTILINE)
    letters = [f"({letter})" for letter in "abcdefghij"[: len(exercise.parts)]]
    assert headings == ["Plan.", *letters, "Check.", "Takeaway."]
    for part in exercise.parts:
        assert part.answer in exercise.hints[3]
        assert rf"\mathbf{{{part.answer}}}" in exercise.solution or (
            f"**{part.answer}**" in exercise.solution
        )
        options = [option.text for option in getattr(part, "options", ())]
        assert len(set(options)) == len(options)


def best_fixed_score(exercises):
    earned = Counter()
    for exercise in exercises:
        for position, part in enumerate(exercise.parts):
            earned[position, part.answer] += part.points
    best = {}
    for (position, _), points in earned.items():
        best[position] = max(best.get(position, 0), points)
    return sum(best.values()) / earned.total()


def test_every_named_mistake_is_used_by_some_family():
    named = {m.id for m in vars(mistakes).values() if isinstance(m, mistakes.NamedMistake)}
    exercises = (e for case in FAMILY_LEVELS for e in variants(*case, count=40).exercises)
    assert {m.id for e in exercises for part in e.parts for m in part.mistakes} == named


@pytest.mark.parametrize("family", ["explaining-away", "naive-bayes"])
def test_story_families_draw_on_eight_stories(family):
    assert len({exercise.title for exercise in variants(family, "medium").exercises}) >= 8


def test_descendants_decide_a_quarter_of_hard_verdicts():
    parts = [part for e in variants("d-separation", "hard").exercises for part in e.parts]
    assert sum(part.mistakes[0].id == "ignore-descendants" for part in parts) >= len(parts) / 4
