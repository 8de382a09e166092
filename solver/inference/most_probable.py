"""The most probable assignment: of every unobserved node, or of some with the rest summed out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np

from pgmquiz.solver.factor import Factor, multiply
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.inference.elimination import Order, check_kept, sum_out, through_buckets, weight
from pgmquiz.solver.inference.enumeration import check_apart, no_weight
from pgmquiz.solver.inference.ordering import plan
from pgmquiz.solver.models import Event, Model

MAX_TIES = 100


@dataclass(frozen=True)
class Maximisation:
    """One step: `product`, whose first node is maximised over, leaves `best`."""

    product: Factor
    best: Factor

    @property
    def node(self) -> str:
        return self.product.scope[0]


@dataclass(frozen=True)
class MostProbable:
    model: Model
    nodes: Nodes
    given: Event
    summed: Nodes
    steps: tuple[Maximisation, ...]
    weight: Fraction  # of a best assignment together with the evidence

    @cached_property
    def assignments(self) -> tuple[Event, ...]:
        """The best assignment and any that tie with it, up to MAX_TIES of them."""
        states = self.model.states
        best = islice(_trace_back(self.steps), MAX_TIES)
        return tuple({node: states[node][own[node]] for node in self.nodes} for own in best)

    @property
    def value(self) -> Event:
        return self.assignments[0]

    @property
    def is_unique(self) -> bool:
        return len(self.assignments) == 1

    @cached_property
    def probability(self) -> Fraction:
        return self.weight / weight(self.model, self.given)


def most_probable(
    model: Model,
    given: Event | None = None,
    nodes: Sequence[str] | None = None,
    order: Order = None,
) -> MostProbable:
    """Maximise over `nodes`, by default all that are not given. `order` is for maximising."""
    given = given or {}
    fixed = model.indexes(given)
    asked = tuple(n for n in model.states if n not in given) if nodes is None else tuple(nodes)
    check_kept(model, asked)
    check_apart(asked, given)
    factors = [factor.fix(fixed) for factor in model.relevant([*asked, *given])]
    # Sums and maxima do not commute, so every sum comes first.
    summed = plan([factor.scope for factor in factors], model.sizes, keep=set(asked))
    factors = through_buckets(factors, summed, sum_out)
    steps = []

    def maximise(node: str, bucket: list[Factor]) -> Factor:
        scope = dict.fromkeys([node, *(other for factor in bucket for other in factor.scope)])
        product = multiply(bucket, onto=tuple(scope))
        highest = np.asarray(product.table.max(axis=0), object)
        steps.append(Maximisation(product, Factor(product.scope[1:], highest, product.denominator)))
        return steps[-1].best

    chosen = plan([factor.scope for factor in factors], model.sizes, order=order)
    best = multiply(through_buckets(factors, chosen, maximise)).total
    if not best:
        raise no_weight(given)
    return MostProbable(model, asked, given, tuple(summed), tuple(steps), best)


def _trace_back(steps: Sequence[Maximisation]) -> Iterator[dict[str, int]]:
    """Undo the steps, the last first, taking each state that reaches the maximum."""
    chosen: dict[str, int] = {}
    untried: list[list[int]] = []
    while True:
        if len(untried) == len(steps):
            yield dict(chosen)
            while untried and not untried[-1]:
                untried.pop()
            if not untried:
                return
        else:
            step = steps[-1 - len(untried)]
            weights = step.product.fix({n: chosen[n] for n in step.best.scope}).table.tolist()
            untried.append([i for i, own in enumerate(weights) if own == max(weights)])
        chosen[steps[-len(untried)].node] = untried[-1].pop(0)
