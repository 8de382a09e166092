"""What every part of an exercise holds, and what its kind must supply."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any

from msgspec import Meta

from ..errors import GraderError, Unreadable
from ..formula import Formula
from ..stored import Id, Stored


class Mistake(Stored, frozen=True):
    """The answer that a known wrong procedure gives for this variant."""

    id: Id
    answer: str
    feedback: str


class Part(Stored, frozen=True, kw_only=True, tag_field="kind", dict=True):
    id: Id
    prompt: str = ""
    points: Annotated[int, Meta(ge=0)] | Annotated[float, Meta(ge=0)] = 1
    answer: str
    tolerance: str | None = None
    mistakes: tuple[Mistake, ...] = ()
    follows: Formula | None = None

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @cached_property
    def key(self) -> Any:
        return self._stored_value(self.answer)

    @cached_property
    def mistaken_values(self) -> tuple[Any, ...]:
        return tuple(self._stored_value(mistake.answer) for mistake in self.mistakes)

    def __post_init__(self) -> None:
        # Reading the keys now finds a damaged one when it is loaded, not in the middle of a class.
        key = self.key
        for mistake, value in zip(self.mistakes, self.mistaken_values, strict=True):
            if value == key:
                raise GraderError(f"the mistake '{mistake.id}' has the same answer as the key")

    @property
    def example(self) -> str:
        """How to type an answer, in words that give nothing away."""
        raise NotImplementedError

    @property
    def is_two_way(self) -> bool:
        return False

    def read(self, typed: str) -> Any:
        """The value that the text stands for. Raises Unreadable."""
        raise NotImplementedError

    def show(self, value: Any) -> str:
        return str(value)

    def accepts(self, value: Any) -> bool:
        return self.matches(value, self.key)

    def matches(self, value: Any, target: Any) -> bool:
        """Whether `value` would be accepted if `target` were the key."""
        return bool(value == target)

    def out_of_range(self, value: Any) -> str | None:
        """Why this value cannot be an answer at all, if that is so."""
        return None

    def diagnose(self, value: Any) -> tuple[str, str] | None:
        """An id and feedback for a wrong value that shows its own cause."""
        return None

    def is_rounded_early(self, value: Any, earlier_keys: Mapping[str, Any]) -> bool:
        """Whether the right method gives this value once its inputs are rounded too far."""
        return False

    def _stored_value(self, text: str) -> Any:
        try:
            return self.read(text)
        except Unreadable as cause:
            raise GraderError(f"the key '{text}' is not a valid {self.kind}. {cause}") from None
