"""What every classifier has: classes, and a decision between them."""

from collections.abc import Mapping, Sequence

from pgmquiz.bank.family import Rejected
from pgmquiz.bank.formulas import Operand
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.parts import Choice
from pgmquiz.bank.reals import as_fraction
from pgmquiz.grader.reading.options import spoken_form
from pgmquiz.solver.closed_forms import Real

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


class _Numbered(Choice):
    """Its options are numbered, since some are called by letters that would label others."""

    def label(self, option: str) -> str:
        return str(self.options.index(option) + 1)


def class_choice(
    names: Sequence[str],
    winner: str,
    scores: Mapping[str, Operand],
    slips: Mapping[NamedMistake, str] | None = None,
    node: str = CLASS,
) -> Choice:
    """The most probable class, which follows from the student's own `scores`.

    Without `names`, the classes are an instructor's, and their labels are their names.
    """
    if names:
        kind, aliases = Choice, class_aliases(class_names(names, len(scores)))
    else:
        kind = _choice_among(list(scores))
        aliases = {own: [own, f"class {own}", f"{node} = {own}"] for own in scores}
    return kind(
        "class", winner, options=tuple(scores), aliases=aliases, highest=scores, slips=slips or {}
    )


def _choice_among(labels: Sequence[str]) -> type[Choice]:
    """One in which a class's name, as it is typed, is not the label of another option."""
    spoken = list(map(spoken_form, labels))
    for kind in (Choice, _Numbered):
        marks = [kind("class", own, options=labels).label(own).casefold() for own in labels]
        if all(own == mark or own not in marks for own, mark in zip(spoken, marks, strict=True)):
            return kind
    raise Rejected("the classes must not mix letters and numbers that could be taken for options")
