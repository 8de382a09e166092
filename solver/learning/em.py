"""Expectation-maximisation, for a network with hidden nodes and for a mixture of coins.

Exact fractions grow severalfold in length with each iteration, so exact runs are limited. With
`places`, each new table is rounded to that many decimal places, and any number of iterations can
be run; every iteration is still exact from its rounded start.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from pgmquiz.solver.errors import ModelError, QueryError, TooLarge
from pgmquiz.solver.exact import Numeric, exact
from pgmquiz.solver.graphs.directed import Nodes, numbered
from pgmquiz.solver.inference.enumeration import WeightTable, no_weight, weight_table
from pgmquiz.solver.learning.counting import Fit, check_rows, fit_weighted
from pgmquiz.solver.learning.likelihood import Likelihood, distinct, likelihood
from pgmquiz.solver.models import BINARY, BayesNet, Event

MAX_EXACT_ITERATIONS = 5
MAX_EXACT_BITS = 50_000  # a bound on the fractions that the next iteration would build

COIN = "coin"


@dataclass(frozen=True)
class Expectation:
    """The E-step for a row that occurs `count` times: a weight for each way to complete it."""

    count: int
    table: WeightTable

    @property
    def row(self) -> Event:
        return self.table.given

    @cached_property
    def completions(self) -> list[tuple[Event, Fraction]]:
        return [(row.world, row.weight / self.table.total) for row in self.table.rows]


class Contribution(NamedTuple):
    """A completion of the row with this `number`, which `uses` an entry so many times."""

    number: int
    expected: Expectation
    world: Event
    uses: int


@dataclass(frozen=True)
class EmStep:
    """One iteration. A table row with no weight is in `fit.undefined`, and stays as it was."""

    rows: Sequence[Event]
    before: BayesNet
    expectations: tuple[Expectation, ...]
    fit: Fit
    after: BayesNet

    def contributions(self, group: Nodes, states: Sequence[str]) -> list[Contribution]:
        """What adds to one entry of the table that `group` shares. The parents' states go first."""
        parents = self.before.graph.parents
        cells = [dict(zip((*parents[node], node), states, strict=True)) for node in group]
        return [
            Contribution(number, expected, row.world, uses)
            for number, expected in enumerate(self.expectations, start=1)
            for row in expected.table.rows
            if (uses := sum(map(row.agrees, cells)))
        ]

    @cached_property
    def likelihood_before(self) -> Likelihood:
        return likelihood(self.before, self.rows)

    @cached_property
    def likelihood_after(self) -> Likelihood:
        return likelihood(self.after, self.rows)


def em(
    start: BayesNet, rows: Sequence[Event], iterations: int = 1, places: int | None = None
) -> tuple[EmStep, ...]:
    """Improve `start`, keeping its shared tables shared. What a row leaves out is hidden."""
    check_rows(start, rows)
    if not rows or iterations < 1 or (places is not None and places < 1):
        raise QueryError("EM needs at least one row and one iteration, and at least one place")
    grouped = distinct(rows)
    if places is None and iterations > MAX_EXACT_ITERATIONS:
        raise _too_long(f"at most {MAX_EXACT_ITERATIONS} iterations can be exact")
    steps: list[EmStep] = []
    net = start
    for _ in range(iterations):
        bits = len(grouped) * sum(factor.denominator.bit_length() for factor in net.factors)
        if places is None and bits > MAX_EXACT_BITS:
            raise _too_long(f"only {len(steps)} iterations can be exact on this model and data")
        expectations = tuple(_expect(net, row, count) for row, count in grouped)
        weighted = [
            (world, e.count * share) for e in expectations for world, share in e.completions
        ]
        counted = fit_weighted(net.graph, net.states, weighted, shared=net.shared)
        steps.append(EmStep(rows, net, expectations, counted, _maximise(net, counted, places)))
        net = steps[-1].after
    return tuple(steps)


def coin_mixture(shares: Sequence[Numeric], heads: Sequence[Numeric], flips: int) -> BayesNet:
    """A hidden `coin`, numbered from 1, and its flips `flip1`, `flip2`, ..., where 1 is heads."""
    names = _flip_names(flips)
    states = {COIN: [str(number) for number in range(1, len(shares) + 1)]}
    table = [(1 - chance, chance) for chance in map(exact, heads)]
    return BayesNet(
        states | dict.fromkeys(names, BINARY),
        dict.fromkeys(names, (COIN,)),
        {COIN: [shares], **dict.fromkeys(names, table)},
        shared=[names],
    )


def coin_rows(heads: Sequence[int], flips: int) -> list[Event]:
    """A row for each draw, from its number of heads. Their order makes no difference to EM."""
    if not all(0 <= count <= flips for count in heads):
        raise ModelError(f"a draw of {flips} flips has from 0 to {flips} heads")
    return [dict(zip(_flip_names(flips), "1" * n + "0" * (flips - n), strict=True)) for n in heads]


def _flip_names(flips: int) -> Nodes:
    if flips < 1:
        raise ModelError("a draw needs at least one flip")
    return numbered(flips, "flip")


def _expect(net: BayesNet, row: Event, count: int) -> Expectation:
    table = weight_table(net, row)
    if not table.total:
        raise no_weight(row)
    return Expectation(count, table)


def _maximise(net: BayesNet, counted: Fit, places: int | None) -> BayesNet:
    tables = {}
    for group in counted.groups:
        rows = [
            _rounded(row.estimates, places)
            if row.is_defined
            else list(net.row(group[0], row.given).values())
            for row in counted.tables[group[0]].values()
        ]
        tables.update(dict.fromkeys(group, rows))
    return BayesNet(net.states, net.graph.parents, tables, net.shared)


def _rounded(row: list[Fraction], places: int | None) -> list[Fraction]:
    """Round a row, letting its largest entry take up the slack so that it still sums to 1."""
    if places is None:
        return row
    rounded = [round(value, places) for value in row]
    rounded[row.index(max(row))] += 1 - sum(rounded)
    return rounded


def _too_long(cause: str) -> TooLarge:
    return TooLarge(f"{cause}; pass places=30, say, to round the tables after each one")
