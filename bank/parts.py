"""The parts that a family asks, before they are worded."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import cached_property
from string import ascii_uppercase
from typing import Any, Generic, Literal, TypeVar

from pgmquiz.bank.formulas import Operand, Term
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.grader.formula import Formula
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.kinds.choices import BooleanPart, ChoicePart, Option
from pgmquiz.grader.kinds.numeric import IntegerPart, NumberPart
from pgmquiz.grader.numerals import Rational, exact_decimal, fraction_text
from pgmquiz.grader.tolerance import default_tolerance

V = TypeVar("V")


@dataclass(frozen=True, eq=False)
class Ask(Term, Generic[V]):
    """A part, worded by the template's blocks `ask_NAME` and `solve_NAME`.

    NAME is `block`, for parts that share their wording, or else the id. `facts` reach those blocks.

    `mistakes` are those that this part tests: a draw in which one is harmless is rejected.
    `slips` are diagnosed too, in the variants where they happen to change the answer.
    """

    id: str
    value: V
    _: KW_ONLY
    points: int = 1
    mistakes: Mapping[NamedMistake, V] = field(default_factory=dict)
    slips: Mapping[NamedMistake, V] = field(default_factory=dict)
    follows: "Operand | None" = None  # a plain number draws on no part, and is ignored
    block: str | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)

    def formula(self) -> Formula:
        return Formula("part", (self.id,))

    def undetectable(self) -> list[NamedMistake]:
        return [m for m, wrong in self.mistakes.items() if self.confusable(wrong, self.value)]

    def diagnosable(self) -> dict[NamedMistake, V]:
        """The wrong answers that stand apart from the key. Of two alike, the first is kept."""
        kept: dict[NamedMistake, V] = {}
        for mistake, wrong in (*self.mistakes.items(), *self.slips.items()):
            if not any(self.confusable(wrong, other) for other in (self.value, *kept.values())):
                kept[mistake] = wrong
        return kept

    def confusable(self, one: V, other: V) -> bool:
        return one == other

    def typed(self, value: V) -> str:
        """A value as a student could type it."""
        raise NotImplementedError

    def stored(self, **fields: Any) -> AnyPart:
        """The grader's part, given the fields that all kinds have."""
        raise NotImplementedError


class Count(Ask[Rational]):
    """A whole number."""

    def typed(self, value: Rational) -> str:
        return fraction_text(value)

    def stored(self, **fields: Any) -> AnyPart:
        return IntegerPart(**fields, tolerance="0")


class Exact(Count):
    """A short result that need not be whole, and must be matched exactly."""

    def stored(self, **fields: Any) -> AnyPart:
        return NumberPart(**fields, tolerance="0")


@dataclass(frozen=True, eq=False)
class Probability(Ask[Fraction]):
    """Marked to three significant figures. `decimal` prints a terminating key as a decimal."""

    decimal: bool = field(default=False, kw_only=True)

    @cached_property
    def tolerance(self) -> Fraction:
        return default_tolerance(self.value)

    def confusable(self, one: Fraction, other: Fraction) -> bool:
        # Each tolerance is at most 1% of its value, so this keeps the two ranges apart.
        gap = abs(one.numerator * other.denominator - other.numerator * one.denominator)
        if 100 * gap > one.numerator * other.denominator + other.numerator * one.denominator:
            return False
        return abs(one - other) <= default_tolerance(one) + default_tolerance(other)

    def typed(self, value: Fraction) -> str:
        return (self.decimal and exact_decimal(value)) or fraction_text(value)

    def stored(self, **fields: Any) -> AnyPart:
        return NumberPart(**fields, tolerance=fraction_text(self.tolerance), probability=True)


@dataclass(frozen=True, eq=False)
class YesNo(Ask[bool]):
    about: Literal["independence"] | None = field(default=None, kw_only=True)

    def typed(self, value: bool) -> str:
        return "yes" if value else "no"

    def stored(self, **fields: Any) -> AnyPart:
        return BooleanPart(**fields, about=self.about)


@dataclass(frozen=True, eq=False)
class Choice(Ask[str]):
    """One of `options`, each worded by the block `option_NAME`.

    Options are labelled A, B, ... in order, unless they are numbers, which label themselves.
    `aliases` are further words that a student may type for an option.
    """

    _: KW_ONLY
    options: Sequence[str]
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def typed(self, value: str) -> str:
        if all(option.isdecimal() for option in self.options):
            return value
        return ascii_uppercase[self.options.index(value)]

    def stored(self, **fields: Any) -> AnyPart:
        options = tuple(
            Option(self.typed(option), text, tuple(self.aliases.get(option, ())))
            for option, text in zip(self.options, fields.pop("option_texts"), strict=True)
        )
        return ChoicePart(**fields, options=options)
