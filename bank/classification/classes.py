"""What every classifier has: numbered classes, and a decision between them."""

from collections.abc import Mapping, Sequence

from pgmquiz.bank.formulas import Operand
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.parts import Choice
from pgmquiz.bank.reals import Real, as_fraction

CLASS = "y"


def class_labels(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))


def class_names(names: Sequence[str], count: int) -> dict[str, str]:
    """A story's names for its first `count` classes, by label."""
    return dict(zip(class_labels(count), names, strict=False))


def class_aliases(
    names: Mapping[str, str], kind: str = "class", node: str = CLASS
) -> dict[str, list[str]]:
    """What a student may call each class. The first word will do, as in "light" traffic."""
    return {
        label: [
            *dict.fromkeys([name, name.split()[0]]),
            *(f"{prefix}{label}" for prefix in (f"{kind} ", kind, "c", f"{node} = ")),
        ]
        for label, name in names.items()
    }


def rival_winners(wrong: Mapping[NamedMistake, Mapping[str, Real]]) -> dict[NamedMistake, str]:
    """The class that each wrong procedure scores highest, unless it gives a tie."""
    winners = {}
    for mistake, scores in wrong.items():
        *_, second, first = sorted((as_fraction(score), label) for label, score in scores.items())
        if first[0] > second[0]:
            winners[mistake] = first[1]
    return winners


def class_choice(
    names: Sequence[str],
    winner: str,
    scores: Mapping[str, Operand],
    slips: Mapping[NamedMistake, str] | None = None,
) -> Choice:
    """The most probable class, which follows from the student's own `scores`."""
    aliases = class_aliases(class_names(names, len(scores)))
    return Choice(
        "class", winner, options=tuple(scores), aliases=aliases, highest=scores, slips=slips or {}
    )
