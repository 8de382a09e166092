"""A part that is answered with a formula in the question's symbols."""

from functools import cached_property

from ..errors import NoValue, Unreadable
from ..reading.expressions import POINTS, Domain, Expression, read_expression, symbols_in
from ..reading.grammar import MAX_SYMBOLS
from .part import Diagnosis, Part


class ExpressionPart(Part, frozen=True, kw_only=True, tag="expression"):
    """`symbols` gives each symbol's range.

    By default they are the key's, and positive; or probabilities, if it is defined only for those.
    """

    symbols: dict[str, Domain] = {}  # noqa: RUF012 (msgspec copies the default)

    @cached_property
    def domains(self) -> dict[str, Domain]:
        names = list(self.symbols) or symbols_in(self.answer)
        if len(names) > MAX_SYMBOLS or not all(name.strip("_") for name in names):
            raise Unreadable(f"It may have up to {MAX_SYMBOLS} symbols, none of them blank.")
        if self.symbols:
            return self.symbols
        guesses: tuple[Domain, ...] = ("positive", "probability")
        return min((dict.fromkeys(names, guess) for guess in guesses), key=self._undefined_points)

    def _undefined_points(self, domains: dict[str, Domain]) -> int:
        try:
            return read_expression(self.answer, domains).values.count(None)
        except NoValue:
            return POINTS

    @property
    def example(self) -> str:
        return "Write a formula in the question's symbols, like 7u^3/(u + 13)."

    def read(self, typed: str) -> Expression:
        return read_expression(typed, self.domains)

    def show(self, value: Expression) -> str:
        return value.text

    def matches(self, value: Expression, target: Expression) -> bool:
        return value.agrees_with(target)

    def diagnose(self, value: Expression) -> Diagnosis | None:
        negated = tuple(None if own is None else -own for own in value.values)
        if self.accepts(value._replace(values=negated)):
            return Diagnosis("wrong-sign", "The sign is the wrong way round.")
        return None
