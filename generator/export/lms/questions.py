"""A quiz in the few forms that every LMS can mark. All text is Markdown, as in a manifest."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from pgmquiz.grader.credit import total_points
from pgmquiz.grader.exercise import HINTS_WITHOUT_RESULTS
from pgmquiz.grader.figures import Figure


class Target(NamedTuple):
    """What a system can do. Without `weighs_ticks`, a wrong tick costs what a right one earns."""

    weighs_ticks: bool = True
    has_menus: bool = True
    places: int | None = None  # the decimal places that it keeps, if it rounds


class Near(NamedTuple):
    """The numbers within `margin` of `value`, the limits included."""

    value: Decimal
    margin: Decimal
    feedback: str = ""

    @property
    def lowest(self) -> Decimal:
        return self.value - self.margin

    @property
    def highest(self) -> Decimal:
        return self.value + self.margin


class NumberBox(NamedTuple):
    """Any of `right` earns the points. `wrong` are named mistakes, to be tried after them."""

    right: tuple[Near, ...]
    wrong: tuple[Near, ...]


class Option(NamedTuple):
    """`share` of the points is earned by picking it. It is negative for a wrong tick box."""

    text: str
    share: Fraction
    feedback: str = ""


class OneOf(NamedTuple):
    """Exactly one option has the share 1, and the others 0. Their order is not to be shuffled."""

    options: tuple[Option, ...]


class TickBoxes(NamedTuple):
    """The shares of the ticked options add up, to at least 0. The last is "none of these"."""

    options: tuple[Option, ...]


class Menu(NamedTuple):
    """A drop-down list of plain words. `label` says what it is for, unless its place does."""

    label: str
    options: tuple[str, ...]
    right: str


Field = NumberBox | OneOf | TickBoxes | Menu


class Step(NamedTuple):
    """One part. Several `fields` are all boxes or all menus, in rows, and share the points equally.

    `context` is how it reads when a later part is asked alone and has to repeat it.
    """

    id: str
    letter: str
    points: float
    prompt: str
    context: str
    fields: tuple[Field, ...]
    columns: int = 1


class Question(NamedTuple):
    """One variant. Unless it `is_practice`, its hints hold no result and may be shown at once."""

    id: str
    title: str
    statement: str
    notice: str
    steps: tuple[Step, ...]
    hints: tuple[str, ...]
    is_practice: bool
    solution: str
    figures: Mapping[str, Figure]
    owner: str | None  # the version or the student that it was drawn for

    @property
    def open_hints(self) -> tuple[str, ...]:
        """Those that may stand in the question even in practice."""
        return self.hints[:HINTS_WITHOUT_RESULTS]


class Pool(NamedTuple):
    """The variants of one problem, of which a student is to get one."""

    id: str
    questions: tuple[Question, ...]

    @property
    def points(self) -> float:
        return total_points(step.points for step in self.questions[0].steps)


class Quiz(NamedTuple):
    """`losses` are clauses, each on one way in which it marks or asks otherwise than pgmquiz."""

    title: str
    pools: tuple[Pool, ...]
    losses: tuple[str, ...]

    def summary(self, system: str, *more_losses: str) -> tuple[str, ...]:
        """The one notice of an export."""
        losses = (*self.losses, *more_losses)
        return (f"in {system}, {'; '.join(losses)}",) if losses else ()
