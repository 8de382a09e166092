"""Taking logarithms in another base than the course's."""

from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import (
    COMMON_FOR_BINARY,
    COMMON_LOGARITHM,
    NATURAL_LOGARITHM,
)
from pgmquiz.solver.closed_forms import Real, in_base


def left_natural(natural: Real) -> dict[NamedMistake, Real]:
    """A natural logarithm is a mistake where the course has another base."""
    return {} if log_base().is_natural else {NATURAL_LOGARITHM: natural}


def wrong_bases(natural: Real) -> dict[NamedMistake, Real]:
    """What a calculator's two keys make of a natural logarithm, where they are the wrong ones."""
    wrong, base = left_natural(natural), log_base()
    if base.name != "10":
        wrong[COMMON_LOGARITHM if base.is_natural else COMMON_FOR_BINARY] = in_base(natural, 10)
    return wrong
