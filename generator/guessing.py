"""What a student could earn by typing the same answers into every variant."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pgmquiz.grader.exercise import Exercise
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.kinds.choices import ChoicePart
from pgmquiz.grader.marking import mark

_CANDIDATES = 3


def best_fixed_score(exercises: Sequence[Exercise]) -> float:
    """The share of the points for the best guess at each place on the page, with partial credit.

    The guesses tried are the commonest right answers there. A choice is also tried by its wording.
    """
    places: dict[tuple[int, str], list[AnyPart]] = defaultdict(list)
    for exercise in exercises:
        for position, part in enumerate(exercise.parts):
            places[position, part.kind].append(part)
    earned = sum(map(_best_earnings, places.values()))
    return earned / sum(exercise.points for exercise in exercises)


def _best_earnings(parts: list[AnyPart]) -> float:
    right = Counter(text for part in parts for text in _right_answers(part))
    return max(
        sum(part.points * mark(part, guess).score for part in parts)
        for guess, _ in right.most_common(_CANDIDATES)
    )


def _right_answers(part: AnyPart) -> list[str]:
    wording = part.option_names[part.key][:1] if isinstance(part, ChoicePart) else ()
    return [part.answer, *part.also, *wording]
