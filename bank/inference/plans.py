"""What to eliminate from an instructor's network, and in which order."""

from collections.abc import Iterable, Sequence
from math import prod

from pgmquiz.bank.family import Rejected, require
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.excerpts import upstream
from pgmquiz.bank.own.inference import MOST_WORLDS, nearest
from pgmquiz.bank.own.keys import GIVEN, ORDER, QUERY
from pgmquiz.bank.own.questions import require_apart
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.factor import Factor
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order
from pgmquiz.solver.inference.ordering import OrderCost, order_cost
from pgmquiz.solver.models import BayesNet, Event

# Work is counted in the entries of all the products together.
_WORK = {"easy": 12, "medium": 14, "hard": 22}
_MOST_WORK, _MOST_ENTRIES = 160, 18


class _Unpruned(BayesNet):
    """Its tables all take part, since an order may name a node whose table only sums to 1."""

    def relevant(self, nodes: Iterable[str]) -> Sequence[Factor]:
        return self.factors


def draw_plan(rng: Rng, level: Level, own: Own) -> tuple[str, Nodes, Nodes]:
    return nearest(rng, lambda: _any_plan(rng, level, own), lambda p: _work(own, *p), _WORK[level])


def _any_plan(rng: Rng, level: Level, own: Own) -> tuple[str, Nodes, Nodes]:
    """The query, the observed nodes and the order, as far as the file leaves them open."""
    given, order = own.asked(GIVEN), own.asked(ORDER)
    free = [node for node in own.states if node not in (*(given or ()), *(order or ()))]
    require(free, "the evidence and the order must leave a node to ask about")
    [query] = own.asked(QUERY) or [rng.pick(free)]
    others = [node for node in free if node != query]
    if given is not None:
        seen = list(given)
    elif order is not None:
        needed = own.dag.ancestral([query, *order]).nodes
        seen = [node for node in others if node in needed or set(own.dag.parents[node]) & {*order}]
    else:
        is_deep = len(_hidden(own.dag, [query])) > 1
        is_marginal = is_deep and (level == "easy" or rng.chance(0.1))
        seen = [] if is_marginal or len(others) < 2 else [rng.pick(others)]
    if order is None:
        order = tuple(rng.shuffled(_hidden(own.dag, [query, *seen])))
    return query, tuple(seen), order


def _hidden(dag: Dag, named: Sequence[str]) -> list[str]:
    return [node for node in dag.ancestral(named).nodes if node not in named]


def _work(own: Own, query: str, seen: Nodes, order: Nodes) -> int:
    """A plan without a step, or with one that leaves only a number, counts as the worst."""
    if query in seen or not order or not {query, *seen}.isdisjoint(order):
        return _MOST_WORK
    dag = own.dag.ancestral([query, *seen, *order])
    cost = _cost(dag, own.net.sizes, seen, order)
    return cost.value if all(step.scope for step in cost.steps) else _MOST_WORK


def _cost(dag: Dag, sizes: dict[str, int], seen: Iterable[str], order: Nodes) -> OrderCost:
    free = [node for node in dag.nodes if node not in seen]
    scopes = [in_order([node, *parents], free) for node, parents in dag.parents.items()]
    return order_cost(scopes, sizes, order)


def needed_part(net: BayesNet, query: str, given: Event, order: Nodes) -> BayesNet:
    """The part of the network that the elimination runs on, if that can be worked by hand."""
    named = [query, *given]
    require_apart([query], given)
    require(set(order).isdisjoint(named), "the order must not name the query or the evidence")
    if missing := _hidden(net.graph, [*named, *order]):
        raise Rejected(f"the order must also name {', '.join(missing)}, as the answer needs it")
    require(order, "the question must leave an unobserved ancestor to eliminate")
    if len(net.graph.ancestral(named).nodes) < len(net.states):
        net = upstream(net, [*named, *order], _Unpruned)
    cost = _cost(net.graph, net.sizes, given, order)
    require(
        cost.value <= _MOST_WORK and all(own.result_size <= _MOST_ENTRIES for own in cost.steps),
        f"the order must make no factor of over {_MOST_ENTRIES} entries, and at most {_MOST_WORK} "
        "products in all, as they are worked by hand",
    )
    require(
        prod(net.sizes[node] for node in (query, *order)) <= MOST_WORLDS,
        f"the query and the order must have at most {MOST_WORLDS:,} cases, for keys to be checked",
    )
    return net
