"""The probability of rows of data under a network."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from pgmquiz.solver.closed_forms import Real, sum_of_logs
from pgmquiz.solver.inference.elimination import weight
from pgmquiz.solver.learning.counting import check_rows
from pgmquiz.solver.models import BayesNet, Event


@dataclass(frozen=True)
class Observation:
    """A row, how often it occurs, and the probability of each occurrence."""

    row: Event
    count: int
    probability: Fraction


@dataclass(frozen=True)
class Likelihood:
    observations: tuple[Observation, ...]

    @property
    def value(self) -> Fraction:
        return prod((own.probability**own.count for own in self.observations), start=Fraction(1))

    @property
    def powers(self) -> list[tuple[Fraction, int]]:
        """Each different probability, the smallest first, and how often it is a factor."""
        counts: Counter[Fraction] = Counter()
        for own in self.observations:
            counts[own.probability] += own.count
        return sorted(counts.items())

    @property
    def log(self) -> Real:
        """The natural logarithm, which is minus infinity if a row is impossible."""
        return sum_of_logs((own.count, own.probability) for own in self.observations)


def likelihood(net: BayesNet, rows: Sequence[Event]) -> Likelihood:
    """A node that a row leaves out is summed over."""
    check_rows(net, rows)
    return Likelihood(tuple(Observation(row, n, weight(net, row)) for row, n in distinct(rows)))


def distinct(rows: Sequence[Event]) -> list[tuple[Event, int]]:
    counts = Counter(tuple(sorted(row.items())) for row in rows)
    return [(dict(row), count) for row, count in counts.items()]
