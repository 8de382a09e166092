"""Hidden Markov models, unrolled into a network on states Z1, Z2, ... and readings X1, X2, ..."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from pgmquiz.solver.errors import QueryError
from pgmquiz.solver.exact import Numeric, exact_product
from pgmquiz.solver.factor import Factor, multiply
from pgmquiz.solver.graphs.directed import Dag, Nodes, numbered
from pgmquiz.solver.inference.enumeration import no_weight
from pgmquiz.solver.inference.most_probable import MostProbable, most_probable
from pgmquiz.solver.models import BayesNet, Event
from pgmquiz.solver.tables import Rows

Terms = Mapping[str, tuple[Fraction, ...]]


@dataclass(frozen=True)
class Hmm:
    """`transition` and `emission` have one row for each state."""

    states: Sequence[str]
    symbols: Sequence[str]
    start: Sequence[Numeric]
    transition: Rows
    emission: Rows

    def unrolled(self, length: int) -> BayesNet:
        graph = hmm_graph(length)
        states = {node: self.states if node[0] == "Z" else self.symbols for node in graph.nodes}
        rows = {node: self.transition if node[0] == "Z" else self.emission for node in graph.nodes}
        return BayesNet(states, graph.parents, rows | {"Z1": [self.start]}, hmm_sharing(length))


def hmm_graph(length: int) -> Dag:
    if length < 1:
        raise QueryError("a hidden Markov model needs at least one reading")
    parents: dict[str, Nodes] = {}
    for time in range(1, length + 1):
        parents[f"Z{time}"] = (f"Z{time - 1}",) if time > 1 else ()
        parents[f"X{time}"] = (f"Z{time}",)
    return Dag(parents)


def hmm_sharing(length: int) -> list[Nodes]:
    """The nodes that share the transition table, and those that share the emission table."""
    groups = [numbered(length, "Z")[1:], numbered(length, "X")]
    return [group for group in groups if group]


class Cell(NamedTuple):
    """One state at one time in a pass along the chain, with the working behind its value.

    `terms` has the factors of each possible step, by the state at its other end. The value is their
    sum, or for Viterbi's algorithm the largest, times `emission` where there is one.
    """

    time: int
    state: str
    terms: Terms
    emission: Fraction | None
    value: Fraction

    @property
    def best(self) -> tuple[str, ...]:
        """The states whose term is the largest."""
        products = {state: exact_product(factors) for state, factors in self.terms.items()}
        largest = max(products.values(), default=0)
        return tuple(state for state, own in products.items() if own == largest)


@dataclass(frozen=True)
class ForwardBackward:
    """Times count from 1. The backward pass runs only when something needs it."""

    net: BayesNet
    given: Event
    forward: tuple[Factor, ...]  # p(Zt, X1..Xt)

    @property
    def likelihood(self) -> Fraction:
        return self.forward[-1].total

    @cached_property
    def backward(self) -> tuple[Factor, ...]:
        """p(Xt+1..XT | Zt), for each time."""
        last = self.forward[-1]
        passed = [Factor.of(last.scope, last.table.shape, [1] * last.table.size)]
        for time in range(len(self.forward), 1, -1):
            passed.append(
                multiply([passed[-1], *_slice(self.net, self.given, time)], summing=f"Z{time}")
            )
        return tuple(reversed(passed))

    def forward_cells(self, time: int) -> list[Cell]:
        before = self._by_state(self.forward[time - 2]) if time > 1 else {}
        ways, emissions = self.arrivals(time, before), self.emissions(time)
        return [
            Cell(time, state, ways[state], emissions[state], value)
            for state, value in self._by_state(self.forward[time - 1]).items()
        ]

    def backward_cells(self, time: int) -> list[Cell]:
        """For any time but the last, where every value is 1."""
        cells, after, emissions = [], self._by_state(self.backward[time]), self.emissions(time + 1)
        for state, value in self._by_state(self.backward[time - 1]).items():
            moves = self._moves[state].items()
            terms = {to: (move, emissions[to], after[to]) for to, move in moves if move}
            cells.append(Cell(time, state, terms, None, value))
        return cells

    def arrivals(self, time: int, before: Mapping[str, Fraction]) -> dict[str, Terms]:
        """Each way into each state, from the values at the time before."""
        if time == 1:
            return {state: {"start": (own,)} for state, own in self.net.row("Z1", {}).items()}
        return {
            state: {
                last: (before[last], row[state]) for last, row in self._moves.items() if row[state]
            }
            for state in before
        }

    def emissions(self, time: int) -> dict[str, Fraction]:
        """The probability of that time's reading, in each state."""
        return self._by_state(_emission(self.net, self.given, time))

    @cached_property
    def _moves(self) -> dict[str, dict[str, Fraction]]:
        return {last["Z1"]: row for last, row in self.net.rows("Z2")}

    def filtered(self, time: int) -> dict[str, Fraction]:
        """p(Zt | X1..Xt)."""
        return self._belief(time, self.forward)

    def smoothed(self, time: int) -> dict[str, Fraction]:
        """p(Zt | X1..XT)."""
        return self._belief(time, self.forward, self.backward)

    def _belief(self, time: int, *passes: tuple[Factor, ...]) -> dict[str, Fraction]:
        if not 1 <= time <= len(self.forward):
            raise QueryError(f"the time must be from 1 to {len(self.forward)}, not {time}")
        return self._by_state(multiply([own[time - 1] for own in passes]).normalised())

    def _by_state(self, factor: Factor) -> dict[str, Fraction]:
        return dict(zip(self.net.states["Z1"], factor.values, strict=True))


@dataclass(frozen=True)
class Viterbi:
    """For each time and state, the joint probability of the best path that ends there."""

    columns: tuple[Mapping[str, Cell], ...]

    @property
    def weight(self) -> Fraction:
        return max(cell.value for cell in self.columns[-1].values())

    @cached_property
    def route(self) -> tuple[Cell, ...]:
        """The cells of a best path, found from its end."""
        cells = [max(self.columns[-1].values(), key=lambda cell: cell.value)]
        for column in reversed(self.columns[:-1]):
            cells.append(column[cells[-1].best[0]])
        return tuple(reversed(cells))

    @property
    def value(self) -> tuple[str, ...]:
        return tuple(cell.state for cell in self.route)

    @property
    def is_unique(self) -> bool:
        ends = [cell.value for cell in self.columns[-1].values()]
        return ends.count(self.weight) == 1 and all(len(cell.best) == 1 for cell in self.route)


def forward_backward(hmm: Hmm, readings: Sequence[str]) -> ForwardBackward:
    net, given = _observed(hmm, readings)
    forward: list[Factor] = []
    for time in range(1, len(readings) + 1):
        forward.append(multiply([*forward[-1:], *_slice(net, given, time)], onto=(f"Z{time}",)))
    if not forward[-1].table.any():
        raise no_weight(given)
    return ForwardBackward(net, given, tuple(forward))


def best_path(hmm: Hmm, readings: Sequence[str]) -> MostProbable:
    """Viterbi's algorithm, which is maximising the states out from first to last."""
    net, given = _observed(hmm, readings)
    return most_probable(net, given, order=numbered(len(readings), "Z"))


def viterbi(passes: ForwardBackward) -> Viterbi:
    """The search of `best_path`, as the table that is filled in by hand."""
    columns: list[dict[str, Cell]] = []
    before: dict[str, Fraction] = {}
    for time in range(1, len(passes.forward) + 1):
        column, emissions = {}, passes.emissions(time)
        for state, terms in passes.arrivals(time, before).items():
            value = max(map(exact_product, terms.values()), default=0) * emissions[state]
            column[state] = Cell(time, state, terms, emissions[state], value)
        columns.append(column)
        before = {state: cell.value for state, cell in column.items()}
    return Viterbi(tuple(columns))


def _observed(hmm: Hmm, readings: Sequence[str]) -> tuple[BayesNet, Event]:
    given = dict(zip(numbered(len(readings), "X"), readings, strict=True))
    return hmm.unrolled(len(readings)), given


def _slice(net: BayesNet, given: Event, time: int) -> list[Factor]:
    return [net.tables[f"Z{time}"], _emission(net, given, time)]


def _emission(net: BayesNet, given: Event, time: int) -> Factor:
    reading = f"X{time}"
    return net.tables[reading].fix(net.indexes({reading: given[reading]}))
