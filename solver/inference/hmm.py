"""Hidden Markov models, unrolled into a network on states Z1, Z2, ... and readings X1, X2, ..."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from pgmquiz.solver.errors import QueryError
from pgmquiz.solver.exact import Numeric
from pgmquiz.solver.factor import Factor, multiply
from pgmquiz.solver.graphs.directed import Dag, Nodes, numbered
from pgmquiz.solver.inference.enumeration import no_weight
from pgmquiz.solver.inference.most_probable import MostProbable, most_probable
from pgmquiz.solver.models import BayesNet, Event
from pgmquiz.solver.tables import Rows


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

    def filtered(self, time: int) -> dict[str, Fraction]:
        """p(Zt | X1..Xt)."""
        return self._belief(time, self.forward)

    def smoothed(self, time: int) -> dict[str, Fraction]:
        """p(Zt | X1..XT)."""
        return self._belief(time, self.forward, self.backward)

    def _belief(self, time: int, *passes: tuple[Factor, ...]) -> dict[str, Fraction]:
        if not 1 <= time <= len(self.forward):
            raise QueryError(f"the time must be from 1 to {len(self.forward)}, not {time}")
        belief = multiply([own[time - 1] for own in passes]).normalised()
        return dict(zip(self.net.states["Z1"], belief.values, strict=True))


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


def _observed(hmm: Hmm, readings: Sequence[str]) -> tuple[BayesNet, Event]:
    given = dict(zip(numbered(len(readings), "X"), readings, strict=True))
    return hmm.unrolled(len(readings)), given


def _slice(net: BayesNet, given: Event, time: int) -> list[Factor]:
    reading = f"X{time}"
    return [net.tables[f"Z{time}"], net.tables[reading].fix(net.indexes({reading: given[reading]}))]
