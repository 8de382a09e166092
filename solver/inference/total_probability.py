"""The law of total probability: a probability as an average over the states of one node."""

from dataclasses import dataclass
from fractions import Fraction

from pgmquiz.solver.inference.elimination import distribution, probability
from pgmquiz.solver.inference.enumeration import check_apart
from pgmquiz.solver.models import Event, Model


@dataclass(frozen=True)
class TotalProbability:
    """For each possible state of `over`: its probability, and the query's probability under it."""

    query: Event
    given: Event
    over: str
    terms: tuple[tuple[Fraction, Fraction], ...]

    @property
    def value(self) -> Fraction:
        return sum((share * chance for share, chance in self.terms), Fraction(0))


def total_probability(model: Model, query: Event, given: Event, over: str) -> TotalProbability:
    """p(query | given), as the sum of p(over | given) p(query | over, given)."""
    check_apart([over], query)
    terms = tuple(
        (share, probability(model, query, {**given, **case}))
        for case, share in model.entries(distribution(model, [over], given))
        if share
    )
    return TotalProbability(query, given, over, terms)
