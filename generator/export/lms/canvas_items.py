"""A question as Canvas holds it: one answer, in HTML. The zip and both APIs are written from it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.export.lms.canvas_feedback import Passage, Solution, numbered
from pgmquiz.generator.export.lms.canvas_markup import TABLE, CanvasHypertext
from pgmquiz.generator.export.lms.markup import as_typed
from pgmquiz.generator.export.lms.pictures import Pictures
from pgmquiz.generator.export.lms.questions import Menu, Near, NumberBox, OneOf, Question, TickBoxes
from pgmquiz.generator.export.lms.singles import Single, singles

Kind = Literal["numerical", "multiple_choice", "multiple_answers", "multiple_dropdowns"]

# Canvas allows 16,384 characters, counted after it has lengthened the addresses of pictures.
_LONGEST_TEXT = 15_000


class Choice(NamedTuple):
    html: str
    is_right: bool
    feedback: str


class Blank(NamedTuple):
    """A drop-down list, which stands where the item's text has its `mark`."""

    id: str
    options: tuple[str, ...]
    right: str

    @property
    def mark(self) -> str:
        return f"[{self.id}]"


class Item(NamedTuple):
    """Its kind says which one it has of `numbers` (all of them right), `choices` and `blanks`."""

    name: str
    kind: Kind
    text: str
    feedback: tuple[Passage, ...]
    numbers: tuple[Near, ...] = ()
    choices: tuple[Choice, ...] = ()
    blanks: tuple[Blank, ...] = ()

    @property
    def shown(self) -> list[str]:
        """All the HTML that a student sees before answering."""
        return [self.text, *(own.html for own in self.choices)]


def items(question: Question, pictures: Pictures) -> list[list[Item]]:
    """For each part, its item, or one for each of its numbers."""
    variant = _Variant(question, pictures)
    parts = range(len(question.steps))
    return [[variant.item(own) for own in singles(question, index)] for index in parts]


class _Variant:
    """What all the items of one variant repeat is converted once."""

    def __init__(self, question: Question, pictures: Pictures) -> None:
        self.question, self.solution = question, Solution(question)
        self.html = CanvasHypertext(question.figures, pictures.tag)
        self.heading = f"<h3>{as_typed(question.title)}</h3>" if question.title else ""
        self.statement = self.html.blocks(question.statement)
        hints = self.html.blocks(numbered(question.open_hints))
        self.hints = f"<hr>{hints}" if hints else ""

    def item(self, single: Single) -> Item:
        field, feedback = single.fields[0], self.solution.passages(single)
        if isinstance(field, NumberBox):
            return Item(single.id, "numerical", self._text(single), feedback, field.right)
        if isinstance(field, OneOf | TickBoxes):
            kind: Kind = "multiple_choice" if isinstance(field, OneOf) else "multiple_answers"
            return Item(single.id, kind, self._text(single), feedback, choices=self._choices(field))
        menus = [own for own in single.fields if isinstance(own, Menu)]
        blanks = tuple(Blank(f"menu_{n}", own.options, own.right) for n, own in enumerate(menus, 1))
        text = self._text(single, self._menu_table(menus, blanks, single.step.columns))
        return Item(single.id, "multiple_dropdowns", text, feedback, blanks=blanks)

    def _text(self, single: Single, menus: str = "") -> str:
        rest = self.html.blocks(single.text.removeprefix(self.question.statement))
        text = "".join([self.heading, self.statement, rest, menus, self.hints])
        if len(text) > _LONGEST_TEXT:
            raise GeneratorError(
                f"{single.id} takes {len(text)} characters, and Canvas has room for "
                f"{_LONGEST_TEXT}; use a smaller problem, or fewer hints"
            )
        return text

    def _choices(self, field: OneOf | TickBoxes) -> tuple[Choice, ...]:
        return tuple(
            Choice(self.html.line(own.text), own.share > 0, self.solution.html.blocks(own.feedback))
            for own in field.options
        )

    def _menu_table(self, menus: Sequence[Menu], blanks: Sequence[Blank], columns: int) -> str:
        cells = [
            f'<th scope="row">{self.html.line(menu.label)}</th>' * bool(menu.label)
            + f"<td>{blank.mark}</td>"
            for menu, blank in zip(menus, blanks, strict=True)
        ]
        rows = ("".join(cells[start : start + columns]) for start in range(0, len(cells), columns))
        return f"<table{TABLE}><tbody><tr>{'</tr><tr>'.join(rows)}</tr></tbody></table>"
