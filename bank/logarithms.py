"""Logarithms in a course's own base. The solver's are natural, and are converted here."""

from math import log
from typing import Literal, NamedTuple

from pgmquiz.bank.conventions import conventions
from pgmquiz.bank.formulas import Term, ln
from pgmquiz.solver.closed_forms import Real, in_base


class LogBase(NamedTuple):
    """Among a problem's facts, it gives a template the function's name and the base to raise."""

    name: Literal["e", "2", "10"]

    @property
    def is_natural(self) -> bool:
        return self.name == "e"

    @property
    def adjective(self) -> str:
        return "natural" if self.is_natural else f"base-{self.name}"

    @property
    def latex(self) -> str:
        """The name of the function, which the grader reads too."""
        return r"\ln" if self.is_natural else rf"\log_{{{self.name}}}"

    @property
    def unit(self) -> float:
        """The natural logarithm of the base, for a check in floating point."""
        return 1 if self.is_natural else log(int(self.name))

    def of(self, natural: Real) -> Real:
        """A natural logarithm, or a sum of them, in this base."""
        return natural if self.is_natural else in_base(natural, int(self.name))

    def from_natural(self, natural: Term) -> Term:
        """As `of`, for a follow-through formula."""
        return natural if self.is_natural else natural / ln(int(self.name))

    def to_natural(self, own: Term) -> Term:
        """A follow-through formula in this base, as a natural logarithm."""
        return own if self.is_natural else own * ln(int(self.name))


NATURAL = LogBase("e")


def log_base() -> LogBase:
    """The base in force, which is e where the course names none."""
    return LogBase(conventions().log_base or "e")
