"""A numeric answer as students write it: perhaps labelled, perhaps with its working."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from ..errors import Unreadable
from ..numerals import describe
from .arithmetic import Value, evaluate
from .characters import plain_text
from .dates import DATE
from .literals import read_literal
from .pieces import split_outside
from .remarks import without_introduction, without_reason
from .rules import compiled, rewritten

MAX_CHAIN = 8

_BARE = re.compile(r"(-?)(?:(\d{1,40})/([1-9]\d{0,40})|(\d{0,40}\.?\d{1,40}))", re.ASCII)
_FRAC = re.compile(r"^\\[dt]?frac\{(\d{1,40})\}\{(\d{1,40})\}$")
_DOT_BETWEEN = re.compile(r"\s*-?([1-9]\d{0,40})·(\d{1,40})\s*%?\s*")
_HEDGE = re.compile(r"\b(?:or|between|to)\b|±|\+/-|[<>≤≥;]")
_FUNCTIONS = re.compile(r"exp|ln|log|sqrt|cosh|sinh|tanh|pi|frac|e")
_LABEL = re.compile(r"\\?[^\W\d](?:[\w\\{}^'* -]|(?<=\w),(?=\w\}| ?\d\}?$))*(?:[([].*[)\]])?")

UNITS = re.compile(
    r" (?:(?:free|independent|open|blocked|maximal|more|new) )?(?:entries|(?:param|parameter|number"
    r"|bit|nat|node|variable|arrow|edge|path|clique|factor|table|row|cell|pixel|sweep|step|sample"
    r"|product|term)s?)\.?$"
)

# What people write around a number.
_WORDINGS = compiled(
    (r"^['\"](.*?)['\"]?$", r"\1"),
    (r",? ?\(?(?:to )?\d (?:s\.? ?f\.?|d\.? ?p\.?|sig[a-z. ]*|decimal[a-z ]*)\)?\.?$", ""),
    (r"\b(?:about|approx(?:imately|\.)?|roughly|around|ca\.)|~=?|≈|==|[-=]>", "="),
    (r"\b(?:is|are|equals|needs?|gets?|gives?)\b", "="),
    (r"^# ?", ""),
    (r"\bminus ", "-"),
    (r"^([^\W\d][^:]*):", r"\1="),
    (r"(?<=\d) ?e(?: ?([-+])|([-+]) )(?=\d)", r"e\1\2"),
    (r"(\d[.,]\d+)[ .](?=10\^)", r"\1*"),
    (r"(?<=[\d)}%])\.+(?![\d\\(])", ""),
    (UNITS.pattern, ""),
    (r" ?per ?cent\b", "%"),
    (r"(^|= ?)% ?([\d.,]+)", r"\1\2%"),
    (r"\b(?:out of|over|in)\b", "/"),
    (r"(?<=[\d)]) ?x ?(?=[\d(])", "*"),
)
# Other ways to write what the grammar has.
_SHORTHANDS = compiled(
    (r"\*\*", "^"),
    (r"(?<=\d[.,])\((\d+)\)", r"\\overline{\1}"),
    (r"\{([^{}]*)\\over(?![a-z])([^{}]*)\}", r"\\frac{\1}{\2}"),
    (r"\\binom\{([^{}]*)\}\{2\}", r"((\1)((\1)-1)/2)"),
    (r" ?/ ?", "/"),
    (r"(?<![\d.,])(\d),(?=\d+(?: ?\* ?10\^|e[-+]?\d))", r"\1."),  # a mantissa has no groups
    (r"\\frac ?([^\s{])", r"\\frac{\1}"),
    (r"(\\frac ?\{[^{}]*\}) ?([^\s{])", r"\1{\2}"),
    (r"(?<![\w.,^/])(\d+) ?\\frac\{(\d+)\}\{(\d+)\}", r"(\1+\2/\3)"),
)
_TWO_READINGS = compiled(
    (r"(?<!\d)\d+[.,]\d+\(\d+\)", "a recurring decimal or a product"),
    (r"(?<![\d.,])\d[.,]\d+ ?[* ] ?10-\d+$", "a power of ten that lost its ^, or a subtraction"),
    (r"(?<!\d)\d+/\d+ \d+/\d+", "a product or two answers"),
)
_REPEATING = re.compile(r"(?<![\d.])(\d*)[.,](\d*)\\(?:overline|bar) ?\{(\d+)\}")
_NUMBER_WORDS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
).split()
_WORD = re.compile(rf"(?:^|(?<== ))({'|'.join(_NUMBER_WORDS)})\.?$")
_REMARK = re.compile(r"(.*[\d)%}]) \((?=[^()]*\b(?!exp|log|sqrt|frac)[a-z]{3})[^()]*\)")
_ASIDE = re.compile(r"(.+) \(=? ?([^()]+)\)")


@lru_cache(maxsize=1024)  # a key is read several times
def read_number(typed: str, counting: bool = False) -> Fraction:
    """The value of typed text, or Unreadable. `counting` says that it is meant to be whole."""
    if bare := _BARE.fullmatch(_FRAC.sub(r"\1/\2", typed) if typed[:1] == "\\" else typed):
        sign, top, bottom, decimal = bare.groups()
        value = read_literal(decimal, counting)[0] if decimal else Fraction(int(top), int(bottom))
        return -value if sign else value
    if not counting and (dotted := _DOT_BETWEEN.fullmatch(typed)):
        raise Unreadable(
            f"This could mean {dotted[1]}.{dotted[2]} or {dotted[1]} times {dotted[2]}."
        )
    text = without_reason(plain_text(typed)).lower()
    if DATE.fullmatch(text):
        raise Unreadable("This looks like a date. A spreadsheet may have changed a fraction.")
    text = rewritten(without_introduction(text), _WORDINGS)
    if counting and text.rstrip(".") == "none":
        return Fraction(0)
    text = _WORD.sub(lambda word: str(_NUMBER_WORDS.index(word[1])), text)
    for pattern, readings in _TWO_READINGS:
        if unclear := pattern.search(text):
            raise Unreadable(f"{unclear[0].strip()} could be {readings}.")
    members = _members(in_grammar_terms(text))
    return _settle([value for member in members for value in _values(member, counting)])


def in_grammar_terms(text: str) -> str:
    return _REPEATING.sub(_repeating_decimal, rewritten(text, _SHORTHANDS))


def _repeating_decimal(match: re.Match[str]) -> str:
    whole, fixed, repeated = match.groups()
    start = int(whole + fixed or 0)
    return f"(({start}+{repeated}/{'9' * len(repeated)})/{10 ** len(fixed)})"


def _members(text: str) -> list[str]:
    """The pieces between equals signs, without the labels that lead them."""
    members = split_outside(text, "=") if "=" in text else [text] * bool(text)
    while len(members) > 1 and _is_label(members[0]):
        del members[0]
    if not members:
        raise Unreadable("No number was given.")
    if len(members) > MAX_CHAIN:
        raise Unreadable(f"There are more than {MAX_CHAIN} steps joined by '='.")
    if any(_HEDGE.search(member) for member in members):
        raise Unreadable("Give one value, not a range or a choice of values.")
    return members


def _is_label(piece: str) -> bool:
    names = re.search(r"[^\W\d_]", _FUNCTIONS.sub("", piece)) or re.fullmatch(r"e|pi[\w{}]*", piece)
    return bool(names and _LABEL.fullmatch(piece) and not _HEDGE.search(piece.partition("(")[0]))


def _values(member: str, counting: bool) -> list[Value]:
    """One value, or two where the second restates the first, as in 0.455 (5/11)."""
    if remarked := _REMARK.fullmatch(member):  # as in 84 (12 more than before)
        member = remarked[1]
    if (aside := _ASIDE.fullmatch(member)) and aside[1] != aside[2]:
        with suppress(Unreadable):
            pair = [evaluate(side, counting) for side in aside.groups()]
            if _agree(*pair):
                return pair
        if re.fullmatch(r"[\d.,]+ \([\d.,]+\)", member):
            raise Unreadable(f"{member} could be a product or a number with a note.")
    return [evaluate(member, counting)]


def _settle(chain: list[Value]) -> Fraction:
    """The value of a chain: its last member, unless that only rounds an earlier one."""
    for one, other in combinations(chain, 2):
        if not _agree(one, other):
            raise Unreadable(
                f"The answer contradicts itself: {describe(one.number)} is not "
                f"{describe(other.number)}."
            )
    value = chain[-1]
    for earlier in reversed(chain[:-1]):
        if earlier.last_place < value.last_place > abs(earlier.number - value.number):
            value = earlier
    return value.number


def _agree(one: Value, other: Value) -> bool:
    gap = abs(one.number - other.number)
    if gap == 0 or gap < max(one.last_place, other.last_place):
        return True
    # Working that is written with rounded decimals need not come out exactly.
    rounded_working = any(value.approximate and not value.last_place for value in (one, other))
    return rounded_working and gap <= abs(other.number) / 100
