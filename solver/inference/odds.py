"""Bayes' rule in odds form, in which every factor that the two states share cancels."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod

from pgmquiz.solver.errors import QueryError
from pgmquiz.solver.factor import Factor
from pgmquiz.solver.inference.enumeration import check_apart
from pgmquiz.solver.models import Event, Model


@dataclass(frozen=True)
class Odds:
    """The odds of one state of a node against another: one ratio for each factor it is in."""

    node: str
    state: str
    against: str
    given: Event
    factors: tuple[Factor, ...]
    ratios: tuple[tuple[Fraction, Fraction], ...]

    @property
    def value(self) -> Fraction:
        return prod((top / bottom for top, bottom in self.ratios), start=Fraction(1))

    @property
    def share(self) -> Fraction:
        """The probability of `state`, given that the node is in one of the two states."""
        return self.value / (1 + self.value)


def posterior_odds(
    model: Model, node: str, given: Event, state: str = "1", against: str = "0"
) -> Odds:
    """The odds of `node`, when all the nodes that share a relevant factor with it are given."""
    check_apart([node], given)
    top, bottom = (model.indexes({**given, node: own}) for own in (state, against))
    factors = tuple(factor for factor in model.relevant(top) if node in factor.scope)
    if missing := [other for factor in factors for other in factor.scope if other not in top]:
        raise QueryError(f"the odds of {node} need the state of {missing[0]}")
    ratios = tuple((factor.at(top), factor.at(bottom)) for factor in factors)
    if not all(denominator for _, denominator in ratios):
        raise QueryError(f"{node}={against} is impossible here, so there are no odds against it")
    return Odds(node, state, against, given, factors, ratios)
