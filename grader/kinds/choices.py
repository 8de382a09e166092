"""Parts that are answered by choosing: yes or no, or one option of several."""

from typing import Literal

from ..errors import GraderError
from ..reading.words import read_boolean, read_choice
from ..stored import Stored
from .part import Part


class BooleanPart(Part, frozen=True, kw_only=True, tag="boolean"):
    """Yes or no. About independence, "independent" also means yes, and "dependent" no."""

    about: Literal["independence"] | None = None

    @property
    def example(self) -> str:
        return "Answer yes or no."

    @property
    def is_two_way(self) -> bool:
        return True

    def read(self, typed: str) -> bool:
        return read_boolean(typed, about_independence=self.about == "independence")

    def show(self, value: bool) -> str:
        return "yes" if value else "no"


class Option(Stored, frozen=True):
    """An option, which may be typed as its label, its text or any of its aliases."""

    label: str
    text: str
    aliases: tuple[str, ...] = ()


class ChoicePart(Part, frozen=True, kw_only=True, tag="choice"):
    options: tuple[Option, ...]

    def __post_init__(self) -> None:
        labels = {option.label.casefold() for option in self.options}
        if len(labels) < max(len(self.options), 2):
            raise GraderError("a choice needs two options or more, each with its own label")
        super().__post_init__()

    @property
    def example(self) -> str:
        return f"Give one of {', '.join(option.label for option in self.options)}."

    @property
    def is_two_way(self) -> bool:
        return len(self.options) == 2

    def read(self, typed: str) -> str:
        return read_choice(typed, {o.label: (o.text, *o.aliases) for o in self.options})
