"""What every part of an exercise holds, and what its kind must supply."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from msgspec import Meta
from msgspec.structs import asdict

from ..errors import GraderError, Unreadable
from ..formula import Formula
from ..stored import Id, Stored

# Not np.log, which is natural, nor one with a base, nor the word in "log odds = ...".
_BARE_LOG = re.compile(r"(?<!\.)log(?=\s*[\d.([{\\])(?!(?:2|10) ?(?:[([{]|\\left))", re.IGNORECASE)


class Mistake(Stored, frozen=True):
    """The answer that a known wrong procedure gives. It is `safe` if no key follows from it."""

    id: Id
    answer: str
    feedback: str
    safe: bool = False


class Diagnosis(NamedTuple):
    id: str
    feedback: str
    safe: bool = False  # true of what can be said without looking at the key


class Part(Stored, frozen=True, kw_only=True, tag_field="kind", dict=True):
    id: Id
    prompt: str = ""
    points: Annotated[int, Meta(ge=0)] | Annotated[float, Meta(ge=0)] = 1
    answer: str
    also: tuple[str, ...] = ()  # the other right answers, where there are several
    tolerance: str | None = None
    mistakes: tuple[Mistake, ...] = ()
    follows: Formula | None = None
    log_base: Literal["e", "2", "10"] = "e"  # of a "log" that a student types without one

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @cached_property
    def key(self) -> Any:
        return self._stored_value(self.answer)

    @cached_property
    def other_keys(self) -> tuple[Any, ...]:
        return tuple(map(self._stored_value, self.also))

    @cached_property
    def mistaken_values(self) -> tuple[Any, ...]:
        return tuple(self._stored_value(mistake.answer) for mistake in self.mistakes)

    def __post_init__(self) -> None:
        # Reading the keys now finds a damaged one when it is loaded, not in the middle of a class.
        keys = (self.key, *self.other_keys)
        if not self.accepts(self.key):
            raise GraderError(f"the key '{self.answer}' is not a valid {self.kind}")
        for mistake, value in zip(self.mistakes, self.mistaken_values, strict=True):
            if value in keys:
                raise GraderError(f"the mistake '{mistake.id}' has the same answer as the key")

    @property
    def example(self) -> str:
        """How to type an answer, in words that give nothing away."""
        raise NotImplementedError

    @property
    def is_two_way(self) -> bool:
        return False

    @property
    def figures(self) -> int | None:
        """The significant figures that it is marked to, if its tolerance is of that form."""
        return None

    def read(self, typed: str) -> Any:
        """The value that the text stands for. Raises Unreadable."""
        raise NotImplementedError

    def read_response(self, typed: str) -> Any:
        """As `read`, for what a student typed below the problem's own words."""
        return self.read(self.with_bases(typed))

    def with_bases(self, text: str) -> str:
        return text if self.log_base == "e" else _BARE_LOG.sub(f"log_{self.log_base} ", text)

    def show(self, value: Any) -> str:
        return str(value)

    def accepts(self, value: Any) -> bool:
        return any(self.matches(value, key) for key in (self.key, *self.other_keys))

    def matches(self, value: Any, target: Any) -> bool:
        """Whether `value` would be accepted if `target` were the key."""
        return bool(value == target)

    def out_of_range(self, value: Any) -> Diagnosis | None:
        """Why this value cannot be an answer at all, if that is so."""
        return None

    def diagnose(self, value: Any) -> Diagnosis | None:
        """What is wrong with a wrong value, where that shows."""
        return None

    def credit(self, value: Any) -> float:
        """The share of the points that a wrong value still earns."""
        return 0.0

    def is_rounded_early(self, value: Any, earlier_keys: Mapping[str, Any]) -> bool:
        """Whether the right method gives this value once its inputs are rounded too far."""
        return False

    def _stored_value(self, text: str) -> Any:
        try:
            return self.read_key(self.with_bases(text))
        except Unreadable as cause:
            raise GraderError(f"the key '{text}' is not a valid {self.kind}. {cause}") from None

    def read_key(self, text: str) -> Any:
        """The same as `read`, except for kinds that learn their shape from the key."""
        return self.read(text)


P = TypeVar("P", bound=Part)


def revised(part: P, **changes: Any) -> P:
    """A part with some fields changed, whose keys are read and checked afresh."""
    return type(part)(**(asdict(part) | changes))
