"""Elimination orders: all give the same answer, but they build tables of very different sizes."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations, permutations
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import node_names, random_dag
from pgmquiz.bank.inference.costing import Task
from pgmquiz.bank.mistakes.inference import (
    COST_AFTER_SUMMING,
    GREEDY_IS_BEST,
    IGNORE_FILL_IN,
    ORDER_IRRELEVANT,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.fields import written_scopes
from pgmquiz.bank.own.keys import NODE, OBSERVED, ORDER, Key
from pgmquiz.bank.parts import Ask, Count, NodeSet, Ordering, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.inference.ordering import OrderCost

_TRIES, _OWN_TRIES = 30, 5
_MOST_STEPS = 6
_SECOND_ORDER = Key("second_order", ORDER.read)
# On a ring, no edge can run through a node, however many are filled in.
_RING = ((0, 0.55), (0.75, 0), (1.5, 0.55), (1.22, 1.43), (0.28, 1.43))


@dataclass(frozen=True)
class Scene:
    task: Task
    first: Nodes
    second: Nodes
    is_plain: bool = False  # the model has no two poor orders that show the effect of a step


def draw(rng: Rng, level: Level) -> Scene:
    scene = _draw_orders(rng, _draw_task(rng, level))
    require(not scene.is_plain, "two poor orders must differ in cost, and one must fill in")
    return scene


def _draw_orders(rng: Rng, task: Task, first: Nodes = (), second: Nodes = ()) -> Scene:
    """Those not given are poor and differ in cost, and the first step affects the second."""
    costs = [task.cost(order) for order in permutations(task.search.nodes)]
    poor = rng.shuffled([cost for cost in costs if cost.value > task.search.value])
    filled = [own for own in poor if own.steps[1].scope != task.without_fill(own.order, 1)]
    first = first or next(own.order for own in (*filled, *poor, *costs) if own.order != second)
    value = task.cost(first).value
    others = [own for own in poor if own.value != value and own.order[0] != first[0]]
    second = second or next(own.order for own in (*others, *poor, *costs) if own.order != first)
    return Scene(task, first, second, is_plain=not (others and task.cost(first) in filled))


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    first, second = own.asked(ORDER) or (), own.asked(_SECOND_ORDER) or ()
    for _ in range(_OWN_TRIES):
        task = _own_task(rng, level, own, first or second)
        steps = task.search.nodes
        require(
            all({*order} == {*steps} for order in (first, second) if order),
            "an order must name every node but the one asked about and those observed",
        )
        if first and second:
            require(first != second, "the two orders must differ")
            return Scene(task, first, second)
        if not (scene := _draw_orders(rng, task, first, second)).is_plain:
            break
    return scene


def _own_task(rng: Rng, level: Level, own: Own, order: Nodes) -> Task:
    """A large model is cut down to size by observing some of its nodes."""
    query, observed = own.asked(NODE), own.asked(OBSERVED)
    left = [node for node in own.states if node not in (*order, *(observed or ()))]
    require(left and query in (None, *left), "one node must be neither eliminated nor observed")
    # A network's leaves come first, since one that is left to eliminate could simply be dropped.
    left = sorted(
        rng.shuffled(left), key=lambda n: isinstance(own.graph, Dag) and bool(own.dag.children[n])
    )
    spare = (
        0 if order or observed is not None else max(len(left) - (6 if level == "hard" else 5), 0)
    )
    query = query or left[spare]
    observed = observed or tuple([node for node in left if node != query][:spare])
    require(
        2 <= len(own.states) - len(observed) - 1 <= _MOST_STEPS,
        f"the question must leave 2 to {_MOST_STEPS} nodes to eliminate, as their orders are "
        "compared by hand",
    )
    sizes = {node: len(states) for node, states in own.states.items()}
    return Task(own.graph, sizes, query, in_order(observed, sizes), _potentials(own))


def _potentials(own: Own) -> tuple[Nodes, ...]:
    """Nothing, unless a field has other factors than one on each edge."""
    if isinstance(graph := own.graph, Dag):
        return ()
    lone = [(node,) for node, around in graph.neighbours.items() if not around]
    scopes = written_scopes(own) or (*graph.edges, *lone)
    return () if Counter(map(frozenset, scopes)) == Counter(map(frozenset, graph.edges)) else scopes


def _draw_task(rng: Rng, level: Level) -> Task:
    """Taking the cheapest step each time is sure to fail at hard, and to work below it."""
    nodes = node_names(rng, 6 if level == "hard" else 5)
    for _ in range(_TRIES):
        if level == "easy":
            edges = random_dag(rng, tuple(rng.shuffled(nodes)), rng.pick([4, 5, 5, 6])).edges
            task = Task(UndirectedGraph(edges, nodes), dict.fromkeys(nodes, 2), rng.pick(nodes))
        elif level == "medium":
            sizes = dict(zip(nodes, rng.sample([2, 2, 2, 3, 3, 3, 4], 5), strict=True))
            task = Task(_funnel(rng, nodes), sizes, nodes[-1])
        else:
            sizes = dict(zip(nodes, [*rng.sample([2, 2, 3, 3, 4, 5, 5], 5), 2], strict=True))
            task = Task(_funnel(rng, nodes), sizes, rng.pick(nodes[:-1]), nodes[-1:])
        best = task.search.orders
        greed_works = {order in best for order in task.search.greedy_orders}
        # Going by the names is the first thing that anyone would guess.
        if greed_works == {level != "hard"} and task.search.nodes not in best:
            return task
    raise Rejected("greed must do as the level intends")


def _funnel(rng: Rng, nodes: Nodes) -> Dag:
    """Every node is an ancestor of the last, so that no table could simply be dropped."""
    parents: dict[str, list[str]] = {node: [] for node in nodes}
    for place in reversed(range(len(nodes) - 1)):
        with_room = [node for node in nodes[place + 1 :] if len(parents[node]) < 2]
        for child in rng.sample(with_room, min(len(with_room), rng.pick([1, 1, 2]))):
            parents[child].insert(0, nodes[place])
    return Dag(parents)


def _cost_parts(task: Task, first: OrderCost, second: OrderCost) -> list[Ask[Any]]:
    scope = NodeSet(
        "scope",
        first.steps[1].scope,
        nodes=task.graph.nodes,
        slips={IGNORE_FILL_IN: task.without_fill(first.order, 1)},
    )
    steps = Vector(
        "steps",
        [step.product_size for step in first.steps],
        exact=True,
        labels=first.order,
        points=2,
        mistakes={COST_AFTER_SUMMING: [step.result_size for step in first.steps]},
        slips={IGNORE_FILL_IN: task.costs_without_fill(first.order)},
    )
    total = Count(
        "second",
        second.value,
        slips={
            ORDER_IRRELEVANT: first.value,
            COST_AFTER_SUMMING: sum(step.result_size for step in second.steps),
            IGNORE_FILL_IN: sum(task.costs_without_fill(second.order)),
        },
    )
    return [scope, steps, total]


def _best_parts(task: Task, first: OrderCost, greedy: OrderCost) -> list[Ask[Any]]:
    best, *others = sorted(task.search.orders, key=lambda order: order != greedy.order)
    nodes = task.graph.nodes
    after = sum(step.result_size for step in task.cost(best).steps)
    slips = {ORDER_IRRELEVANT: first.value, GREEDY_IS_BEST: greedy.value, COST_AFTER_SUMMING: after}
    return [
        Ordering(
            "best", best, also=others, nodes=nodes, points=2, slips={GREEDY_IS_BEST: greedy.order}
        ),
        Count("least", task.search.value, slips=slips),
    ]


def _identity(scene: Scene) -> Hashable:
    """Each node goes by its place in the question, so that renaming makes no new problem."""
    task = scene.task
    nodes = (*scene.first, task.query, *task.observed)
    edge = tuple if isinstance(task.graph, Dag) else frozenset
    edges = frozenset(edge(map(nodes.index, own)) for own in task.graph.edges)
    return edges, tuple(map(nodes.index, scene.second)), tuple(task.sizes[n] for n in nodes)


def pose(scene: Scene) -> Problem:
    task = scene.task
    first, second = task.cost(scene.first), task.cost(scene.second)
    greedy = task.cost(task.search.greedy_orders[0])
    best, least = _best_parts(task, first, greedy)
    made = (pair for step in first.steps for pair in combinations(step.scope, 2))
    fill = [pair for pair in dict.fromkeys(made) if pair not in task.joined.edges]
    filled = UndirectedGraph([*task.joined.edges, *fill], task.free)
    ring = dict(zip(task.free, _RING, strict=False)) if len(task.free) <= len(_RING) else None
    return Problem(
        [*_cost_parts(task, first, second), best, least],
        identity=_identity(scene),
        facts={
            "costs": {"first": first, "second": second, "greedy": greedy},
            "best": task.cost(best.value),
            "fill": fill,
            "directed": isinstance(task.graph, Dag),
        },
        figures={
            "graph": graph_figure(task.graph, task.observed),
            "filled": graph_figure(filled, at=ring, marked_edges=fill),
        },
        aims={} if scene.is_plain else _aims(task, first, second),
    )


def _aims(task: Task, first: OrderCost, second: OrderCost) -> dict[str, bool]:
    return {
        "no order shown may be a best one": min(first.value, second.value) > task.search.value,
        "the two orders must differ in cost": first.value != second.value,
        "the order's first step must add a variable to its second": (
            first.steps[1].scope != task.without_fill(first.order, 1)
        ),
    }


def recompute(scene: Scene) -> dict[str, object]:
    """Carry the factors' scopes through every order, with no graph and no search."""
    task = scene.task
    tables = {
        order: [set().union(*bucket.values()) for bucket in task.buckets(order)]
        for order in permutations(scene.first)
    }
    steps = {o: [prod(task.sizes[n] for n in table) for table in own] for o, own in tables.items()}
    least = min(map(sum, steps.values()))
    best = [order for order, own in steps.items() if sum(own) == least]
    return {
        "scope": tables[scene.first][1] - {scene.first[1]},
        "steps": steps[scene.first],
        "second": sum(steps[scene.second]),
        "best": best if len(best) > 1 else best[0],
        "least": least,
    }


_OWN = Adapter(
    draw_own, ["dag", "undirected"], settled_by=[ORDER, _SECOND_ORDER], extras=[NODE, OBSERVED]
)
FAMILY = Family(draw, pose, recompute, own=_OWN)
