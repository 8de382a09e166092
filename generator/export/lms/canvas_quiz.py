"""Items arranged for Canvas: in groups that draw at random, or as one quiz for each version."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.export.lms.canvas_items import Item, items
from pgmquiz.generator.export.lms.lowering import lower
from pgmquiz.generator.export.lms.pictures import Pictures
from pgmquiz.generator.export.lms.questions import NumberBox, Pool, Question, Target, TickBoxes
from pgmquiz.generator.export.sheet import Request, sheet_title
from pgmquiz.generator.phrases import listed
from pgmquiz.grader.course import Student
from pgmquiz.grader.credit import total_points
from pgmquiz.grader.exercise import part_letter
from pgmquiz.grader.figures import Figure

_CANVAS = Target(weighs_ticks=False, places=4)
_LONGEST_TITLE = 255
_STANDS_ALONE = "<p>Each question repeats all that you need to answer it.</p>"
_DIFFERS = "<p><em>Read this afresh: its details may differ from the previous question’s.</em></p>"


class Group(NamedTuple):
    """A student gets one of the items."""

    name: str
    points: float
    items: tuple[Item, ...]


class CanvasQuiz(NamedTuple):
    """Unless it `is_practice`, it has one attempt and keeps its keys and feedback hidden."""

    title: str
    is_practice: bool
    groups: tuple[Group, ...]
    description: str = _STANDS_ALONE

    @property
    def points(self) -> float:
        return total_points(group.points for group in self.groups)

    @property
    def items(self) -> list[Item]:
        return [item for group in self.groups for item in group.items]


class Conversion:
    """All that a manifest becomes in Canvas. Each variant is converted once, however it is used."""

    def __init__(self, request: Request) -> None:
        self.manifest, self.lowered = request.manifest, lower(request, _CANVAS)
        self.pools, self.title = self.lowered.pools, self.lowered.title.strip() or "Quiz"
        self.questions = [own for pool in self.pools for own in pool.questions]
        self.is_practice = all(own.is_practice for own in self.questions)
        self.pictures = Pictures(own for one in self.questions for own in self._shown(one))
        self.items = {own.id: items(own, self.pictures) for own in self.questions}

    def _shown(self, question: Question) -> Iterator[Figure]:
        exercise = self.manifest.exercise(question.id)
        yield from exercise.student_view().figures.values()
        yield from exercise.figures_in(question.open_hints).values()

    def drawn(self) -> CanvasQuiz:
        """One quiz for everybody."""
        groups = [own for pool in self.pools for own in self._groups(pool, pool.questions)]
        return self._quiz(self.title, groups)

    def versions(self) -> list[CanvasQuiz]:
        """A quiz for each version, with one item in each group."""
        return [
            self._quiz(
                sheet_title(self.title, Student(name), is_version=True) if name else self.title,
                [group for pool, own in chosen for group in self._groups(pool, [own])],
            )
            for name, chosen in self._variants_by_version().items()
        ]

    def _variants_by_version(self) -> dict[str, list[tuple[Pool, Question]]]:
        """Unless the manifest has versions they are numbered, so that no title names a student."""
        if self.manifest.assignment and self.manifest.assignment.versions:
            named: dict[str, list[tuple[Pool, Question]]] = {}
            for pool in self.pools:
                for own in pool.questions:
                    named.setdefault(own.owner or "", []).append((pool, own))
            return named
        count = max(len(pool.questions) for pool in self.pools)
        return {
            str(place + 1) if count > 1 else "": [
                (pool, pool.questions[place % len(pool.questions)]) for pool in self.pools
            ]
            for place in range(count)
        }

    def _quiz(self, title: str, groups: Sequence[Group]) -> CanvasQuiz:
        if len(title) > _LONGEST_TITLE:
            raise GeneratorError(f"a title in Canvas has {_LONGEST_TITLE} characters; shorten it")
        return CanvasQuiz(title, self.is_practice, tuple(own for own in groups if own.points))

    def _groups(self, pool: Pool, variants: Sequence[Question]) -> Iterator[Group]:
        """One for each position of a part. Whatever is drawn, they add up to the pool's points."""
        weights = [sum(own) for own in zip_longest(*map(_points, variants), fillvalue=0)]
        parts = zip_longest(*(self.items[own.id] for own in variants), fillvalue=())
        for index, (points, part) in enumerate(
            zip(_split(pool.points, weights), parts, strict=True)
        ):
            name, every = f"{pool.id} ({part_letter(index)})", [own for one in part for own in one]
            if len(variants) > 1:
                yield Group(name, points, tuple(i._replace(text=_DIFFERS + i.text) for i in every))
            else:
                yield from _each_asked(name, points, every)

    def notices(self, *more_losses: str) -> tuple[str, ...]:
        return self.lowered.summary("Canvas", *self._losses(), *self.pictures.losses, *more_losses)

    def _losses(self) -> Iterator[str]:
        if self.is_practice:
            yield "the quiz is for practice, and shows its solutions after each attempt"
        fields = [step.fields[0] for own in self.questions for step in own.steps]
        if any(isinstance(own, TickBoxes) for own in fields):
            yield "a wrong tick costs as much as a right one earns"
        if any(isinstance(own, NumberBox) and own.wrong for own in fields):
            yield "the feedback on wrong numbers is listed with the solution"
        if any(set(own.figures.values()) - set(self._shown(own)) for own in self.questions):
            yield "the figures of solutions are given in words, since no file can be kept private"
        if any(0 in _points(own) for own in self.questions):
            yield "parts without points are left out"
        if uneven := [own.id for own in self.pools if len(set(map(_points, own.questions))) > 1]:
            yield (
                f"the variants of {listed(uneven)} differ in their parts or points, so the points "
                "are spread anew, to the same total for everyone"
            )


def losses_by_drawing(conversion: Conversion) -> Iterator[str]:
    variants = [
        own for pool in conversion.pools if len(pool.questions) > 1 for own in pool.questions
    ]
    if variants:
        yield "a classic quiz draws each part from any variant"
    if any(len(part) > 1 for own in variants for part in conversion.items[own.id]):
        yield "it asks for one entry of a list or table, for all the part's points"


def _each_asked(name: str, points: float, entries: Sequence[Item]) -> Iterator[Group]:
    shares = _split(points, [1] * len(entries))
    for number, (share, item) in enumerate(zip(shares, entries, strict=True), start=1):
        yield Group(f"{name} {number}" if len(entries) > 1 else name, share, (item,))


def _points(question: Question) -> tuple[float, ...]:
    return tuple(step.points for step in question.steps)


def _split(total: float, weights: Sequence[float]) -> list[float]:
    """The running totals are rounded and not the shares, so that three thirds make a whole."""
    running = [round(total * own / (sum(weights) or 1), 6) for own in accumulate([0, *weights])]
    return [round(after - before, 6) for before, after in pairwise(running)]
