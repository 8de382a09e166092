"""What a careful reader would stumble over in a printed exercise."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from operator import add
from typing import Any

from pgmquiz.generator.escaping import markdown_text
from pgmquiz.generator.markup import split_formulas
from pgmquiz.grader.errors import Unreadable
from pgmquiz.grader.exercise import Exercise
from pgmquiz.grader.reading.arithmetic import evaluate

FIGURE = re.compile(r"!\[.*?\]\(figure:[\w-]+\)")
NOUNS = (
    "time|row|point|path|value|number|entrie|node|case|pixel|arrow|edge|sample|sweep|step|flip"
    "|head|clique|factor|parent|neighbour|table|draw|pair|variable|state|message|set"
)
PROSE_BLEMISHES = {
    "a plural after one": rf"(?<![\d.])\b(1|[Oo]ne) ({NOUNS})s\b",
    "a missing n": r"\b[Aa] (?!uni|us[eu]|one\b)[aeiou][a-z]",
    "a spare n": r"\b[Aa]n (?!hour)[b-df-hj-np-tv-z][a-z]",
    "an empty list": r"\(\)|\[\]| [,.;:]|,,|\.\.|\b(and|or|of)\.|\S  +\S",
    "a raw identifier": r"\w_\w|\b[a-z]\d\b|\b(None|True|False)[.,]|Fraction\(|<[<%]|[%>]>|\\",
    "a repeated word": r"\b([a-z]+) \1\b",
    "an unresolved term": r"<\w[^<>]*>",
    "a stray dollar": r"\$",
}
MATHS_BLEMISHES = {
    "a stray dollar": r"\n",  # which has paired with one on a later line
    "a doubled sign": r"[-+] [-+=]|= =|\\cdot -",
    "floating-point noise": r"\.\d{16}",
    "an unfinished formula": r"(=|\+|\\cdot|\\mid|\\approx) *[.,)]*\$",
    # A count out of one case, or a ratio of two probabilities, may rightly have one.
    "a unit denominator": r"(?<![^\d.][01])/1\b(?!\.)|frac\{(?![01]\})[^{}/]*\}\{1\}",
    "a raw identifier": r"Fraction|(?<!\\text\{)None|(?<![\\\w])(?<!_\{)[a-z]\d",
    "a sign that Markdown or HTML would take": r"[<>|*&]|\\[;:! \\%#]",
    "an echo": r"(?:\$|= )(-?[\d./]+) = (?:\\mathbf\{)?\1\}?(?:[.,]?\$| =| \\approx)",
}
# Signs in an instructor's own words, as generator/escaping.py has made them safe.
_ESCAPED_IN_PROSE = re.compile(r"\\[\\`*_\[\]<>|$~&#]")
_ESCAPED_IN_MATHS = re.compile(r"\{[<>]\}|\\[&%$#]")
_STATE_LIKE_PYTHON = re.compile(r"\\text\{(True|False|None)\}")


def texts(exercise: Exercise) -> Iterator[str]:
    yield markdown_text(exercise.title)  # which alone is stored as plain text
    yield from (exercise.statement, exercise.notice, exercise.solution)
    yield from exercise.hints
    for part in exercise.parts:
        yield part.prompt
        yield from (mistake.feedback for mistake in part.mistakes)
        yield from (option.text for option in getattr(part, "options", ()))


def states_like_python(exercise: Exercise) -> set[str]:
    """Those of True, False and None that a formula shows to be states of the model."""
    return {state for text in texts(exercise) for state in _STATE_LIKE_PYTHON.findall(text)}


def blemishes(text: str, states: Collection[str] = ()) -> list[str]:
    pieces, formulas = split_formulas(FIGURE.sub("FIGURE", text))
    masks = [own[1:-1] if own[1:-1].isdecimal() else "MATHS" for own in formulas]
    prose = _ESCAPED_IN_PROSE.sub("SIGN", "".join(map(add, pieces, [*masks, ""], strict=True)))
    for state in states:
        prose = prose.replace(state, "STATE")
    found = [
        f"{name}: {match[0]}"
        for name, pattern in PROSE_BLEMISHES.items()
        if (match := re.search(pattern, prose))
    ]
    for formula in formulas:
        plain = _ESCAPED_IN_MATHS.sub("SIGN", formula)
        found += [f"{n}: {formula}" for n, own in MATHS_BLEMISHES.items() if re.search(own, plain)]
        if not equations_hold(formula):
            found.append(f"a false equation: {formula}")
    return found


def equations_hold(formula: str) -> bool:
    """Between numbers, = must join equal things, and ≈ a value and its rounding."""
    plain = re.sub(r"\\mathbf\{(.*?)\}", r"\1", formula.strip("$.,")).replace(r"\cdot", "*")
    pieces = re.split(r" (=|\\approx) ", plain)
    if len(pieces) == 1:
        return True
    values = list(map(_value_of, pieces[::2]))
    for sign, (left, right) in zip(pieces[1::2], pairwise(values), strict=True):
        if left is None or right is None:
            continue
        gap = abs(left.number - right.number)
        # Working from rounded inputs may be out by a little more than the last rounding.
        from_rounded = left.approximate or (right.approximate and not right.last_place)
        slack = right.last_place / 2 + abs(right.number) * from_rounded / 1000
        if not (gap * 10**40 < 1 if sign == "=" else gap <= slack and (gap or left.approximate)):
            return False
    return True


def _value_of(text: str) -> Any:
    try:
        return evaluate(text)
    except Unreadable:
        return None
