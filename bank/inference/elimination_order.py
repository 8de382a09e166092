"""Elimination orders: all give the same answer, but they build tables of very different sizes."""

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
from pgmquiz.bank.parts import Ask, Count, NodeSet, Ordering, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Nodes
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.inference.ordering import OrderCost

_TRIES = 30
# On a ring, no edge can run through a node, however many are filled in.
_RING = ((0, 0.55), (0.75, 0), (1.5, 0.55), (1.22, 1.43), (0.28, 1.43))


@dataclass(frozen=True)
class Scene:
    task: Task
    first: Nodes
    second: Nodes


def draw(rng: Rng, level: Level) -> Scene:
    task = _draw_task(rng, level)
    costs = [task.cost(order) for order in permutations(task.search.nodes)]
    poor = rng.shuffled([cost for cost in costs if cost.value > task.search.value])
    filled = [own for own in poor if own.steps[1].scope != task.without_fill(own.order, 1)]
    require(filled, "the first step of some order must affect its second")
    first = filled[0]
    others = [own for own in poor if own.value != first.value and own.order[0] != first.order[0]]
    require(others, "two poor orders must differ in cost")
    return Scene(task, first.order, others[0].order)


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
        mistakes={IGNORE_FILL_IN: task.without_fill(first.order, 1)},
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
        mistakes={ORDER_IRRELEVANT: first.value},
        slips={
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
        aims={"no order shown may be a best one": min(first.value, second.value) > least.value},
    )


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


FAMILY = Family(draw, pose, recompute)
