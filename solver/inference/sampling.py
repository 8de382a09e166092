"""Sampling from uniform numbers that are given, so that a sample can be worked by hand.

A node with the states 0 and 1 is 1 when u < p(1). Any other node's states take consecutive
intervals of [0, 1) in the order listed, each including its lower end.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from pgmquiz.solver.errors import QueryError, Undefined, show_event
from pgmquiz.solver.exact import Numeric, exact, exact_product
from pgmquiz.solver.graphs.orders import check_order
from pgmquiz.solver.inference.blanket import BlanketConditional, blanket_conditional
from pgmquiz.solver.inference.elimination import check_possible
from pgmquiz.solver.inference.enumeration import check_query
from pgmquiz.solver.models import BINARY, BayesNet, Event, Model


@dataclass(frozen=True)
class Draw:
    """One node's state: the one whose interval [low, high) holds `uniform`."""

    node: str
    given: Event
    uniform: Fraction
    state: str
    low: Fraction
    high: Fraction

    @property
    def probability(self) -> Fraction:
        return self.high - self.low


@dataclass(frozen=True)
class AncestralSample:
    draws: tuple[Draw, ...]

    @property
    def value(self) -> Event:
        return {draw.node: draw.state for draw in self.draws}

    @property
    def probability(self) -> Fraction:
        return exact_product(draw.probability for draw in self.draws)


@dataclass(frozen=True)
class RejectionEstimate:
    query: Event
    given: Event
    samples: tuple[Event, ...]
    accepted: tuple[int, ...]  # positions in `samples`
    hits: tuple[int, ...]

    @property
    def acceptance_rate(self) -> Fraction:
        return Fraction(len(self.accepted), len(self.samples))

    @property
    def value(self) -> Fraction:
        if not self.accepted:
            raise Undefined(f"no sample has {show_event(self.given)}, so the estimate is 0/0")
        return Fraction(len(self.hits), len(self.accepted))


@dataclass(frozen=True)
class GibbsStep:
    conditional: BlanketConditional
    draw: Draw
    world: Event  # after the step


def draw(node: str, given: Event, chances: Mapping[str, Fraction], uniform: Numeric) -> Draw:
    point, low = exact(uniform), Fraction(0)
    for state in BINARY[::-1] if set(chances) == set(BINARY) else chances:
        high = low + chances[state] if low else chances[state]
        if point < high and point.numerator >= 0:
            return Draw(node, given, point, state, low, high)
        low = high
    raise QueryError(f"the uniform number for {node} must be at least 0 and below 1, not {uniform}")


def ancestral_sample(
    net: BayesNet, uniforms: Sequence[Numeric], order: Sequence[str] | None = None
) -> AncestralSample:
    """Draw each node from the row that its parents select, using one uniform for each."""
    if order is not None and (backward := check_order(net.graph, order).backward):
        raise QueryError(f"{backward[0][1]} cannot be drawn before its parent {backward[0][0]}")
    draws: dict[str, Draw] = {}
    for node, uniform in _paired(order or net.graph.order, uniforms):
        given = {parent: draws[parent].state for parent in net.graph.parents[node]}
        draws[node] = draw(node, given, net.row(node, given), uniform)
    return AncestralSample(tuple(draws.values()))


def rejection_sample(
    net: BayesNet, query: Event, given: Event, uniforms: Iterable[Sequence[Numeric]]
) -> RejectionEstimate:
    """Draw one whole sample for each list of uniforms, and keep those that fit the evidence."""
    return rejection_estimate(net, query, given, [ancestral_sample(net, u).value for u in uniforms])


def rejection_estimate(
    model: Model, query: Event, given: Event, samples: Sequence[Event]
) -> RejectionEstimate:
    check_query(model, query, given)
    check_possible(model, given)
    if not samples or any(not sample.keys() >= {*query, *given} for sample in samples):
        raise QueryError("there must be samples, each with a state for every node of the question")
    for sample in samples:
        model.indexes(sample)
    accepted = tuple(i for i, sample in enumerate(samples) if given.items() <= sample.items())
    hits = tuple(i for i in accepted if query.items() <= samples[i].items())
    return RejectionEstimate(query, given, tuple(samples), accepted, hits)


def gibbs_steps(
    model: Model, start: Event, nodes: Sequence[str], uniforms: Sequence[Numeric]
) -> tuple[GibbsStep, ...]:
    """Resample `nodes` in turn, each given the latest states. Nodes not named stay as evidence."""
    model.indexes(start)
    if missing := [node for node in model.states if node not in start]:
        raise QueryError(f"the starting world has no state for {', '.join(missing)}")
    world, steps = dict(start), []
    for node, uniform in _paired(nodes, uniforms):
        rest = {other: state for other, state in world.items() if other != node}
        conditional = blanket_conditional(model, node, rest)
        drawn = draw(node, conditional.table.given, conditional.value, uniform)
        world = world | {node: drawn.state}
        steps.append(GibbsStep(conditional, drawn, world))
    return tuple(steps)


def _paired(nodes: Sequence[str], uniforms: Sequence[Numeric]) -> Iterable[tuple[str, Numeric]]:
    if len(nodes) != len(uniforms):
        raise QueryError(f"{len(nodes)} draws need as many uniform numbers, not {len(uniforms)}")
    return zip(nodes, uniforms, strict=True)
