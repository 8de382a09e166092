"""Elimination orders: choosing one, and what it costs. No table is touched here."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from math import prod
from typing import Literal

from pgmquiz.solver.errors import QueryError, TooLarge, check_nodes
from pgmquiz.solver.factor import Scope
from pgmquiz.solver.graphs.directed import Nodes, in_order

Heuristic = Literal["min-degree", "min-fill"]
Sizes = Mapping[str, int]
_Joined = dict[str, set[str]]
_Removal = tuple[str, set[str]]  # a node, and its neighbours at the moment it goes

MAX_TABLE = 5_000_000
MAX_WORK = 50_000_000
# Below so many products, in all or for each step, a better order costs more to find than it saves.
_CHEAP, _CHEAP_STEP = 6_000, 400
# With this many nodes left when min-degree hits the limit, min-fill will not get through either.
_HOPELESS = 200


@dataclass(frozen=True)
class PlannedStep:
    node: str
    scope: Scope  # of the factor that the step leaves
    product_size: int  # entries before summing
    result_size: int  # entries after summing


@dataclass(frozen=True)
class OrderCost:
    steps: tuple[PlannedStep, ...]

    @property
    def order(self) -> Nodes:
        return tuple(step.node for step in self.steps)

    @property
    def largest(self) -> int:
        return max((step.product_size for step in self.steps), default=1)

    @property
    def value(self) -> int:
        """The entries of all the products together."""
        return sum(step.product_size for step in self.steps)


def order_cost(scopes: Iterable[Scope], sizes: Sizes, order: Sequence[str]) -> OrderCost:
    """The size of each table that eliminating in this order would build."""
    steps, position = [], {node: index for index, node in enumerate(sizes)}
    for node, others in _in_turn(_joined(scopes), order):
        size = prod(sizes[other] for other in others)
        scope = tuple(sorted(others, key=position.__getitem__))
        steps.append(PlannedStep(node, scope, size * sizes[node], size))
    return OrderCost(tuple(steps))


def heuristic_order(scopes: Iterable[Scope], keep: Collection[str], heuristic: Heuristic) -> Nodes:
    """Eliminate greedily. Of equally good nodes, the one that the scopes name first goes first."""
    return tuple(node for node, _ in _HEURISTICS[heuristic](_joined(scopes), keep))


def plan(
    scopes: Sequence[Scope],
    sizes: Sizes,
    keep: Collection[str] = (),
    order: Heuristic | Sequence[str] | None = None,
) -> list[str]:
    """An order for every node outside `keep`. Raises TooLarge before any table is built."""
    if order is None:
        joined = _joined(scopes)
        work, chosen = _priced(_min_degree(joined, keep), sizes)
        is_costly = work > max(_CHEAP, _CHEAP_STEP * len(chosen))
        if is_costly and len(joined) - len(keep) < _HOPELESS:
            work, chosen = min((work, chosen), _priced(_min_fill(_joined(scopes), keep), sizes))
    elif isinstance(order, str):
        if order not in _HEURISTICS:
            raise QueryError(f"the order must be min-degree, min-fill or a list, not '{order}'")
        work, chosen = _priced(_HEURISTICS[order](_joined(scopes), keep), sizes)
    else:
        joined = _joined(scopes)
        work, chosen = _priced(_in_turn(joined, _needed(order, joined, sizes, keep)), sizes)
    if work > MAX_WORK:
        raise TooLarge(
            f"the model is too wide to solve exactly: the plan needs a table of more than "
            f"{MAX_TABLE:,} entries, or more than {MAX_WORK:,} in all"
        )
    return chosen


def _needed(order: Sequence[str], joined: _Joined, sizes: Sizes, keep: Collection[str]) -> Nodes:
    check_nodes(order, sizes)
    if kept := [node for node in order if node in keep]:
        raise QueryError(f"the order eliminates {kept[0]}, which the question is about")
    named = {*keep, *order}
    if missing := [node for node in joined if node not in named]:
        raise QueryError(f"the order must also eliminate {', '.join(missing)}")
    return in_order(joined, order)


def _priced(removals: Iterable[_Removal], sizes: Sizes) -> tuple[int, list[str]]:
    work, order = 0, []
    for node, others in removals:
        size = sizes[node]
        for other in others:
            size *= sizes[other]
        if size > MAX_TABLE:
            return MAX_WORK + 1, []
        work += size
        order.append(node)
    return work, order


def _joined(scopes: Iterable[Scope]) -> _Joined:
    joined: _Joined = {}
    for scope in scopes:
        for node in scope:
            if node in joined:
                joined[node].update(scope)
            else:
                joined[node] = set(scope)
    for node, others in joined.items():
        others.remove(node)
    return joined


def _remove(joined: _Joined, node: str) -> set[str]:
    others = joined.pop(node)
    for other in others:
        own = joined[other]
        own |= others
        own.remove(other)
        own.remove(node)
    return others


def _in_turn(joined: _Joined, order: Sequence[str]) -> Iterator[_Removal]:
    check_nodes(order, joined)
    if len(set(order)) < len(order):
        raise QueryError("the order names a node twice")
    for node in order:
        yield node, _remove(joined, node)


def _min_degree(joined: _Joined, keep: Collection[str]) -> Iterator[_Removal]:
    return _greedy(joined, keep, len, lambda others: others)


def _min_fill(joined: _Joined, keep: Collection[str]) -> Iterator[_Removal]:
    def missing_edges(others: set[str]) -> int:
        present = sum([len(others & joined[other]) for other in others])
        return (len(others) * (len(others) - 1) - present) // 2

    def second_neighbours(others: set[str]) -> set[str]:
        # Edges are added only where the removed node had two neighbours or more.
        return others.union(*[joined[other] for other in others]) if len(others) > 1 else others

    return _greedy(joined, keep, missing_edges, second_neighbours)


def _greedy(
    joined: _Joined,
    keep: Collection[str],
    score: Callable[[set[str]], int],
    affected: Callable[[set[str]], set[str]],
) -> Iterator[_Removal]:
    current = {
        node: (score(others), position, node)
        for position, (node, others) in enumerate(joined.items())
        if node not in keep
    }
    queue = list(current.values())
    heapify(queue)
    while current:
        entry = heappop(queue)
        node = entry[2]
        if current.get(node) is not entry:
            continue
        del current[node]
        others = _remove(joined, node)
        yield node, others
        for other in affected(others):
            if (old := current.get(other)) and (new := score(joined[other])) != old[0]:
                current[other] = entry = (new, old[1], other)
                heappush(queue, entry)


_HEURISTICS = {"min-degree": _min_degree, "min-fill": _min_fill}
