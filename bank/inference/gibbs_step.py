"""Gibbs sampling: redraw one node at a time, given the latest values of its blanket."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pgmquiz.bank.blankets.local import blanket_figure, wrong_conditionals
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import positions
from pgmquiz.bank.mistakes.gibbs import STALE_STATE, TAKE_LIKELIER_VALUE
from pgmquiz.bank.networks import numbers_of, story_network
from pgmquiz.bank.parts import Probability, Vector
from pgmquiz.bank.reals import Real
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.inference.enumeration import weight_table
from pgmquiz.solver.inference.odds import posterior_odds
from pgmquiz.solver.inference.sampling import GibbsStep, gibbs_steps
from pgmquiz.solver.models import BINARY, BayesNet, Event


@dataclass(frozen=True)
class Scene:
    """One sweep of a binary network. The nodes that are not in `order` are the evidence."""

    story: TwoCauses
    net: BayesNet
    start: Event
    order: Nodes
    uniforms: tuple[Fraction, ...]


# The roles that are resampled, and those that are observed.
_ROLES = {
    "easy": (("cause", "rival"), ("effect",)),
    "medium": (("cause", "rival", "effect"), ("sign",)),
    "hard": (("risk", "cause", "rival", "effect"), ("sign", "second_sign")),
}
_MARGIN = Fraction(1, 50)
_HALF = Fraction(1, 2)


def draw(rng: Rng, level: Level) -> Scene:
    story, (hidden, seen) = rng.pick(STORIES), _ROLES[level]
    net = story_network(rng, story, (*hidden, *seen))
    order = tuple(story.happenings[role].node for role in rng.shuffled(hidden))
    start = {node: rng.pick(BINARY) for node in net.states}
    start[story.happenings[seen[0]].node] = "1"
    uniforms = tuple(rng.percent(3, 97, 1) for _ in order)
    return Scene(story, net, start, order, uniforms)


def _without(world: Event, node: str) -> Event:
    return {other: state for other, state in world.items() if other != node}


def _chance(scene: Scene, node: str, world: Event) -> Fraction:
    return posterior_odds(scene.net, node, _without(world, node)).share


def _greedy(scene: Scene) -> list[int]:
    world = dict(scene.start)
    for node in scene.order:
        world[node] = "1" if _chance(scene, node, world) > _HALF else "0"
    return [int(world[node]) for node in scene.order]


def _step(net: BayesNet, number: int, step: GibbsStep, stale: Fraction) -> Probability:
    return Probability(
        f"step-{number}",
        step.conditional.value["1"],
        slips={STALE_STATE: stale, **wrong_conditionals(net, step.conditional)},
        block="step",
        facts={"step": step, "number": number},
    )


def _aims(start: Event, steps: Sequence[GibbsStep], stale_error: Real) -> dict[str, bool]:
    draws = [(step.conditional.value["1"], step.draw.uniform) for step in steps]
    # With two steps, insisting on a change would give away the first draw.
    may_rest = len(steps) == 2 and steps[0].draw.state == start[steps[0].draw.node]
    return {
        "a new value must visibly change a later step": may_rest or stale_error >= 2 * _MARGIN,
        "no step may be an even chance": all(chance != _HALF for chance, _ in draws),
        "rounding must not decide a draw": all(abs(chance - u) >= _MARGIN for chance, u in draws),
    }


def _state(scene: Scene, steps: Sequence[GibbsStep], stale: Sequence[Fraction]) -> Vector:
    return Vector(
        "state",
        [int(step.draw.state) for step in steps],
        labels=scene.order,
        exact=True,
        slips={
            TAKE_LIKELIER_VALUE: _greedy(scene),
            STALE_STATE: [int(u < own) for u, own in zip(scene.uniforms, stale, strict=True)],
        },
    )


def pose(scene: Scene) -> Problem:
    net, order = scene.net, scene.order
    require(len(set(order)) == len(order), "a sweep must visit each node once")
    steps = gibbs_steps(net, scene.start, order, scene.uniforms)
    stale = [_chance(scene, node, scene.start) for node in order]
    parts = [_step(net, n, *own) for n, own in enumerate(zip(steps, stale, strict=True), start=1)]
    # The step that the starting values would mislead most gets the figure and the takeaway.
    featured, old = max(zip(parts, stale, strict=True), key=lambda own: abs(own[0].value - own[1]))
    step = featured.facts["step"]
    return Problem(
        [*parts, _state(scene, steps, stale)],
        identity=(numbers_of(net), positions(net.graph, order), tuple(scene.start.values())),
        facts={
            "steps": steps,
            "evidence": {node: own for node, own in scene.start.items() if node not in order},
            "featured": featured,
            "stale": old,
            "whole": weight_table(net, _without(step.world, step.draw.node)),
        },
        figures={
            "graph": graph_figure(net.graph, observed=scene.start.keys() - set(order)),
            "blanket": blanket_figure(net.graph, step.draw.node),
        },
        aims=_aims(scene.start, steps, abs(featured.value - old)),
    )


def recompute(scene: Scene) -> dict[str, object]:
    world, chances = dict(scene.start), {}
    for number, (node, u) in enumerate(zip(scene.order, scene.uniforms, strict=True), start=1):
        chances[f"step-{number}"] = own = probability(scene.net, {node: "1"}, _without(world, node))
        world[node] = "1" if u < own else "0"
    return {**chances, "state": [int(world[node]) for node in scene.order]}


FAMILY = Family(draw, pose, recompute)
