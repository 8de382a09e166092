"""Variable elimination, on networks and random fields alike.

`probability`, `distribution` and `partition_function` do the least work that gives the value.
`eliminate` does what a student would, and keeps every step.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from operator import attrgetter

from pgmquiz.solver.errors import QueryError, TooLarge, check_nodes
from pgmquiz.solver.factor import Factor, Scope, multiply
from pgmquiz.solver.graphs.directed import reachable
from pgmquiz.solver.inference.enumeration import check_apart, check_query, no_weight
from pgmquiz.solver.inference.ordering import MAX_TABLE, Heuristic, plan
from pgmquiz.solver.models import BayesNet, Event, Model

Order = Heuristic | Sequence[str] | None

# Below these sizes, planning the work takes longer than doing all of it.
_FEW_FACTORS = 6
_SMALL_PRODUCT = 400  # multiplications
_FEW_WORLDS = 48
_MOST_OPERANDS = 30  # einsum has a limit
_SCOPE = attrgetter("scope")


@dataclass(frozen=True)
class Term:
    """A factor in the working: one of the model's with the evidence fixed, or a step's result."""

    factor: Factor
    source: Factor | None = None
    step: int | None = None  # counted from 1


@dataclass(frozen=True)
class Step:
    node: str
    inputs: tuple[Term, ...]
    result: Term


@dataclass(frozen=True)
class Elimination:
    """The weights of the `keep` nodes together with the evidence, and the steps to them."""

    model: Model
    keep: Scope
    given: Event
    factors: tuple[Factor, ...]  # of a network, only those of named nodes and their ancestors
    steps: tuple[Step, ...]
    remaining: tuple[Term, ...]
    weights: Factor

    @property
    def total(self) -> Fraction:
        """p(given) in a network; Z in a random field without evidence."""
        return self.weights.total

    def weight(self, event: Event) -> Fraction:
        return self.weights.at(self.model.indexes(event))


@dataclass(frozen=True)
class WeightRatio:
    """A probability as two eliminations. `joint` is None where the query has no weight."""

    joint: Elimination | None
    evidence: Elimination


def probability(model: Model, query: Event, given: Event | None = None) -> Fraction:
    """p(query | given). Evidence of probability 0 raises ImpossibleEvidence."""
    given = given or {}
    if len(query) == 1:
        asked = model.indexes(query)
        return _posterior(model, tuple(query), given).at(asked)
    # A table over many asked nodes could be huge, so they are fixed like evidence instead.
    check_query(model, query, given)
    evidence = weight(model, given)
    if not evidence:
        raise no_weight(given)
    return weight(model, {**given, **query}) / evidence


def distribution(model: Model, nodes: Sequence[str], given: Event | None = None) -> Factor:
    """p(nodes | given), as a factor whose entries sum to 1."""
    if len(nodes) != 1 or nodes[0] not in model.states:
        _check_result(model, nodes)
    return _posterior(model, tuple(nodes), given or {})


def weight(model: Model, event: Event) -> Fraction:
    """The total weight of the worlds that agree with `event`."""
    fixed = model.indexes(event)
    return contract(model, [factor.fix(fixed) for factor in model.relevant(event)], ()).total


def partition_function(model: Model) -> Fraction:
    if z := weight(model, {}):
        return z
    raise no_weight({})


def eliminate(
    model: Model, keep: Sequence[str] = (), given: Event | None = None, order: Order = None
) -> Elimination:
    """Sum out every node but `keep`, in a given order or by a heuristic."""
    given = given or {}
    _check_result(model, keep)
    check_apart(keep, given)
    fixed = model.indexes(given)
    sources = model.relevant([*keep, *given])
    terms = {(factor := source.fix(fixed)): Term(factor, source) for source in sources}
    steps: list[Step] = []

    def record(node: str, bucket: list[Factor]) -> Factor:
        others = {other for factor in bucket for other in factor.scope} - {node}
        result = multiply(bucket, onto=tuple(sorted(others, key=position.__getitem__)))
        terms[result] = Term(result, step=len(steps) + 1)
        steps.append(Step(node, tuple(terms[factor] for factor in bucket), terms[result]))
        return result

    position = {node: index for index, node in enumerate(model.states)}
    chosen = plan([factor.scope for factor in terms], model.sizes, keep, order)
    left = through_buckets(list(terms), chosen, record)
    weights = multiply(left, onto=tuple(keep))
    if not weights.table.any():
        raise no_weight(given)
    remaining = tuple(terms[factor] for factor in left)
    return Elimination(model, tuple(keep), given, tuple(sources), tuple(steps), remaining, weights)


def ratio_of_weights(model: Model, query: Event, given: Event, order: Order = None) -> WeightRatio:
    both = {**given, **query}
    joint = eliminate(model, (), both, order) if weight(model, both) else None
    return WeightRatio(joint, eliminate(model, (), given, order))


def contract(model: Model, factors: Sequence[Factor], keep: Scope) -> Factor:
    """The product of the factors, summed over every node but `keep`."""
    scopes = [*map(_SCOPE, factors)]
    if len(scopes) < _MOST_OPERANDS:
        worlds = prod(map(model.sizes.__getitem__, set().union(*scopes)))
        if _is_small(worlds, factors):
            return multiply(factors, onto=keep, at_once=True)
    order, worlds = plan(scopes, model.sizes, keep), prod([model.sizes[node] for node in keep])
    # The last few nodes are summed out together.
    while order and worlds * model.sizes[order[-1]] <= _FEW_WORLDS:
        worlds *= max(model.sizes[order.pop()], 2)  # one state still takes an axis
    left = through_buckets(factors, order, sum_out)
    return multiply(left, onto=keep, at_once=_is_small(worlds, left))


def _is_small(worlds: int, factors: Sequence[Factor]) -> bool:
    return worlds * len(factors) <= _SMALL_PRODUCT and len(factors) < _MOST_OPERANDS


def through_buckets(
    factors: Sequence[Factor], order: Sequence[str], remove: Callable[[str, list[Factor]], Factor]
) -> list[Factor]:
    """Dechter's bucket elimination: each factor waits for the first of its nodes to go."""
    last = len(order)
    turn = dict(zip(order, range(last), strict=True))
    buckets: list[list[Factor]] = [[] for _ in range(last + 1)]

    def place(factor: Factor) -> None:
        first = last
        for node in factor.scope:
            if turn.get(node, last) < first:
                first = turn[node]
        buckets[first].append(factor)

    for factor in factors:
        place(factor)
    for node, bucket in zip(order, buckets, strict=False):
        place(remove(node, bucket))
        bucket.clear()
    return buckets[last]


def sum_out(node: str, bucket: list[Factor]) -> Factor:
    return multiply(bucket, summing=node)


def check_kept(model: Model, nodes: Sequence[str]) -> None:
    check_nodes(nodes, model.states)
    if len(set(nodes)) < len(nodes):
        twice = max(nodes, key=nodes.count)
        raise QueryError(f"{twice} is named twice; the groups of nodes must not overlap")


def check_possible(model: Model, given: Event) -> None:
    if not _has_weight(model, model.relevant(given), model.indexes(given)):
        raise no_weight(given)


def _check_result(model: Model, nodes: Sequence[str]) -> None:
    check_kept(model, nodes)
    if prod([model.sizes[node] for node in nodes]) > MAX_TABLE:
        raise TooLarge(f"a table over these nodes has more than {MAX_TABLE:,} entries")


def _posterior(model: Model, keep: Scope, given: Event) -> Factor:
    fixed = model.indexes(given)
    check_apart(keep, given)
    near = model.relevant([*keep, *given])
    # The far factors cancel, unless they make the evidence impossible.
    near, far = _split(near, keep, fixed) if len(near) > _FEW_FACTORS else (near, ())
    weights = contract(model, [factor.fix(fixed) for factor in near], keep).normalised()
    if not weights.denominator or (far and not _has_weight(model, far, fixed)):
        raise no_weight(given)
    return weights


def _split(
    factors: Sequence[Factor], keep: Scope, fixed: dict[str, int]
) -> tuple[Sequence[Factor], Sequence[Factor]]:
    """The factors that unobserved nodes link to `keep`, and the others."""
    touching: dict[str, list[Factor]] = {}
    for factor in factors:
        for node in factor.scope:
            if node in touching:
                touching[node].append(factor)
            elif node not in fixed:
                touching[node] = [factor]
    near: dict[Factor, None] = {}
    frontier = list(keep)
    for node in frontier:
        for factor in touching.pop(node, ()):
            if factor not in near:
                near[factor] = None
                frontier += factor.scope
    return list(near), [factor for factor in factors if factor not in near]


def _has_weight(model: Model, factors: Sequence[Factor], fixed: dict[str, int]) -> bool:
    """Whether some world that agrees with the evidence makes every factor positive."""
    if isinstance(model, BayesNet):
        # An unobserved node always has a possible state, so only evidence can fail, by a zero.
        risky = [f.scope[-1] for f in factors if f.scope[-1] in fixed and _has_zero(f, fixed)]
        deciding = reachable(model.graph.parents, risky, avoiding=fixed)
        factors = [factor for factor in factors if factor.scope[-1] in deciding] if risky else ()
    if _finds_witness(factors, fixed):
        return True
    return bool(contract(model, [factor.fix(fixed) for factor in factors], ()).table)


def _has_zero(factor: Factor, fixed: dict[str, int]) -> bool:
    return not all(factor.fix(fixed).table.flat)


def _finds_witness(factors: Sequence[Factor], fixed: dict[str, int]) -> bool:
    """Try for one positive world without backtracking. Failing proves nothing."""
    world = dict(fixed)
    for factor in factors:
        rest = factor.fix(world)
        entries = rest.table.ravel().tolist()
        if not (largest := max(entries)):
            return False
        index, shape = entries.index(largest), rest.table.shape
        for axis in reversed(range(len(shape))):
            index, world[rest.scope[axis]] = divmod(index, shape[axis])
    return True
