"""Ancestral sampling: draw the parents first, and let them select each child's row."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import prod
from typing import Any

from pgmquiz.bank.directed.worlds import ones_only
from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import (
    CHILD_FIRST,
    ONE_ABOVE_THRESHOLD,
    ONE_FOR_ZERO,
    STALE_DESCENDANTS,
)
from pgmquiz.bank.networks import numbers_of, story_network
from pgmquiz.bank.parts import Ask, Choices, Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories import graded, two_causes
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Nodes
from pgmquiz.solver.graphs.orders import check_order, topological_orders
from pgmquiz.solver.inference import sampling
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.models import BINARY, BayesNet, Event

Uniforms = Mapping[str, Fraction]


@dataclass(frozen=True)
class Scene:
    """The states are whole numbers. With `grades`, the story's cause has the states 1, 2 and 3."""

    story: two_causes.TwoCauses
    net: BayesNet
    uniforms: Uniforms  # in the order of the printed table and of the answers
    orders: tuple[Nodes, ...] = ()  # to be judged
    changed: tuple[str, Fraction] | None = None  # a node, and another uniform for it
    grades: tuple[str, ...] = ()


_CASTS = {
    "easy": ("cause rival effect sign", "risk cause rival effect", "cause effect sign second_sign"),
    "medium": ("risk cause rival effect sign", "cause rival effect sign second_sign"),
}
# No multiple of 0.05, so that none falls on the end of an interval.
_UNIFORMS = [Fraction(percent, 100) for percent in range(1, 100) if percent % 5]
_TRIES = 10


def draw(rng: Rng, level: Level) -> Scene:
    grades: tuple[str, ...] = ()
    if level == "hard":
        story, grades = rng.pick(graded.STORIES)
        net = _graded_network(rng, story)
    else:
        story = rng.pick(two_causes.STORIES)
        net = story_network(rng, story, rng.pick(_CASTS[level]).split())
    uniforms = _draw_uniforms(rng, net)
    changed = None if level == "easy" else _draw_change(rng, net, uniforms)
    orders = () if level == "hard" else _draw_orders(rng, net.graph)
    return Scene(story, net, uniforms, orders, changed, grades)


def _graded_network(rng: Rng, story: two_causes.TwoCauses) -> BayesNet:
    risk, cause, rival, effect, sign = (own.node for own in story.happenings.values())

    def binary(*ranges: tuple[int, int]) -> list[tuple[Fraction, Fraction]]:
        return [(1 - one, one) for one in (rng.percent(*own, 10) for own in ranges)]

    usual, risky = (rng.percent(50, 70, 10), rng.percent(10, 20, 10)), rng.percent(40, 60, 10)
    ends = [usual, (rng.percent(10, 20, 10), risky)]
    return BayesNet(
        {n: ("1", "2", "3") if n == cause else BINARY for n in (risk, cause, rival, effect, sign)},
        {cause: [risk], effect: [cause, rival], sign: [effect]},
        {
            risk: binary((20, 40)),
            cause: [(low, 1 - low - high, high) for low, high in ends],
            rival: binary((10, 40)),
            effect: binary((10, 10), (40, 60), (20, 40), (70, 80), (50, 70), (90, 90)),
            sign: binary((10, 30), (60, 90)),
        },
    )


def _draw_uniforms(rng: Rng, net: BayesNet) -> Uniforms:
    """Listed by name, so that working from left to right meets a child before its parent."""
    nodes = sorted(net.states)
    require(not check_order(net.graph, nodes).value, "the listed order must not be parents first")
    for _ in range(_TRIES):
        uniforms = dict(zip(nodes, rng.sample(_UNIFORMS, len(nodes)), strict=True))
        if _as_listed(net, uniforms) != _sample(net, uniforms).value:
            return uniforms
    raise Rejected("drawing in the listed order must go wrong")


def _draw_change(rng: Rng, net: BayesNet, uniforms: Uniforms) -> tuple[str, Fraction]:
    """A new uniform whose effect reaches beyond its own node."""
    before = _sample(net, uniforms).value
    upstream = [node for node in net.states if len(net.graph.descendants(node)) > 1]
    for _ in range(_TRIES):
        node, uniform = rng.pick(upstream), rng.pick(_UNIFORMS)
        after = _sample(net, {**uniforms, node: uniform}).value
        if len(after.items() - before.items()) > 1:
            return node, uniform
    raise Rejected("a changed uniform must reach a child")


def _draw_orders(rng: Rng, dag: Dag) -> tuple[Nodes, ...]:
    """Four orders. Each one that fails is a single swap away from one that works."""
    good = list(topological_orders(dag))
    swaps = range(len(dag.nodes) - 1)
    near = dict.fromkeys((*o[:i], o[i + 1], o[i], *o[i + 2 :]) for o in good for i in swaps)
    count = rng.between(1, min(len(good), 3))
    bad = rng.sample([order for order in near if order not in good], 4 - count)
    return tuple(rng.shuffled(rng.sample(good, count) + bad))


def _sample(net: BayesNet, uniforms: Uniforms) -> sampling.AncestralSample:
    return sampling.ancestral_sample(net, [uniforms[node] for node in net.graph.order])


def _as_listed(net: BayesNet, uniforms: Uniforms) -> Event:
    """Drawn in the printed order, with the first state standing in for a parent not yet drawn."""
    world = {node: states[0] for node, states in net.states.items()}
    for node, uniform in uniforms.items():
        world[node] = sampling.draw(node, {}, net.row(node, world), uniform).state
    return world


def _upside_down(net: BayesNet, uniforms: Uniforms) -> Event:
    world: dict[str, str] = {}
    for node in net.graph.order:
        state = sampling.draw(node, {}, net.row(node, world), uniforms[node]).state
        world[node] = str(1 - int(state)) if net.states[node] == BINARY else state
    return world


def pose(scene: Scene) -> Problem:
    net, uniforms = scene.net, scene.uniforms
    first = _sample(net, uniforms)
    sample = _vector("sample", scene, first, {CHILD_FIRST: _as_listed(net, uniforms)})
    chance = Probability(
        "chance",
        first.probability,
        points=2,
        decimal=True,
        slips={ONE_FOR_ZERO: ones_only(net, first.value)},
        follows=_chance_of(scene, sample),
    )
    parts: list[Ask[Any]] = [sample, chance]
    if scene.orders:
        parts.insert(0, _orders(net.graph, scene.orders))
    if scene.changed:
        node, uniform = scene.changed
        second = _sample(net, {**uniforms, node: uniform})
        stale = {**first.value, node: second.value[node]}
        parts.append(_vector("again", scene, second, {STALE_DESCENDANTS: stale}))
    return Problem(
        parts,
        identity=(numbers_of(net), tuple(uniforms[node] for node in net.states)),
        facts={"first": first},
        figures={"graph": graph_figure(net.graph)},
        aims={"the sample must not be one value throughout": len(set(sample.value)) > 1},
    )


def _orders(dag: Dag, orders: tuple[Nodes, ...]) -> Choices:
    checks = {str(n): check_order(dag, own) for n, own in enumerate(orders, start=1)}
    usable = [label for label, check in checks.items() if check.value]
    return Choices("orders", usable, options=list(checks), facts={"checks": checks})


def _vector(
    name: str, scene: Scene, trace: sampling.AncestralSample, wrong: Mapping[NamedMistake, Event]
) -> Vector:
    def listed(world: Event) -> list[int]:
        return [int(world[node]) for node in scene.uniforms]

    uniforms = {own.node: own.uniform for own in trace.draws}
    return Vector(
        name,
        listed(trace.value),
        points=2,
        exact=True,
        labels=list(scene.uniforms),
        mistakes={mistake: listed(world) for mistake, world in wrong.items()},
        slips={ONE_ABOVE_THRESHOLD: listed(_upside_down(scene.net, uniforms))},
        facts={"trace": trace},
    )


def _chance_of(scene: Scene, sample: Vector) -> Any:
    """The probability of whichever sample the student drew, as a polynomial in its entries."""
    net, place = scene.net, list(scene.uniforms).index

    def indicator(node: str, state: str) -> Any:
        drawn, states = sample.entry(place(node)), net.states[node]
        if states == BINARY:
            return drawn if state == "1" else 1 - drawn
        return prod((drawn - int(own)) / (int(state) - int(own)) for own in states if own != state)

    def entry(node: str, fixed: Event) -> Any:
        # Nested, so that the rows that share a parent's value share its indicator too.
        for own in (*net.graph.parents[node], node):
            if own not in fixed:
                return sum(
                    indicator(own, s) * entry(node, {**fixed, own: s}) for s in net.states[own]
                )
        return net.entry(node, fixed)

    return prod(entry(node, {}) for node in net.states)


def recompute(scene: Scene) -> dict[str, object]:
    """Sweep over the nodes in any order until the values settle, and count thresholds."""
    net = scene.net

    def settled(uniforms: Uniforms) -> Event:
        world = {node: net.states[node][0] for node in uniforms}
        for node in list(uniforms) * len(uniforms):
            row = net.row(node, world)
            states = ["1", "0"] if tuple(row) == BINARY else list(row)
            ends = accumulate(row[state] for state in states)
            world[node] = states[sum(end <= uniforms[node] for end in ends)]
        return world

    world, good = settled(scene.uniforms), set(topological_orders(net.graph))
    keys: dict[str, object] = {
        "orders": [str(n) for n, order in enumerate(scene.orders, start=1) if order in good],
        "sample": list(map(int, world.values())),
        "chance": probability(net, world),
    }
    if scene.changed:
        node, uniform = scene.changed
        keys["again"] = list(map(int, settled({**scene.uniforms, node: uniform}).values()))
    return keys


FAMILY = Family(draw, pose, recompute)
