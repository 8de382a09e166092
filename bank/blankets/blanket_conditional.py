"""A node given all the others: every factor that does not mention it cancels."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from pgmquiz.bank.blankets.local import blanket_figure, without, wrong_conditionals
from pgmquiz.bank.blankets.sets import children_of
from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import all_but, candidate_graphs, node_names, positions
from pgmquiz.bank.mistakes.independence import (
    ADD_GRANDCHILDREN,
    KEEP_BLANKET_TABLES,
    OBSERVED_COLLIDER_BLOCKS,
    OMIT_CHILDREN,
)
from pgmquiz.bank.networks import numbers_of, random_network, story_network
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.inference import nearest, possible_states
from pgmquiz.bank.own.keys import GIVEN, QUERY, Key, event
from pgmquiz.bank.own.letters import spare_letter
from pgmquiz.bank.own.questions import asked_about, require_apart
from pgmquiz.bank.parts import NodeSet, Probability, Vector
from pgmquiz.bank.parts.assignments import setting_labels
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.directed import Dag, in_order
from pgmquiz.solver.inference.blanket import BlanketConditional, blanket_conditional
from pgmquiz.solver.inference.elimination import probability, weight
from pgmquiz.solver.inference.enumeration import weight_table
from pgmquiz.solver.models import BINARY, BayesNet, Event


@dataclass(frozen=True)
class Scene:
    """A network, in which every node but `node` is given. Its `state` is asked about."""

    net: BayesNet
    node: str
    given: Event
    changed: str | None  # has another state in a last part
    story: TwoCauses | None = None
    state: str = "1"
    becomes: str | None = None  # by default, the first of its other states

    @property
    def revised(self) -> Event:
        if self.changed is None:
            return self.given
        others = (own for own in self.net.states[self.changed] if own != self.given[self.changed])
        return {**self.given, self.changed: self.becomes or next(others)}


_ROLES = ("cause", "rival", "effect", "sign")
_BLANKET_SIZES = {"easy": 2, "medium": 3, "hard": 5}
_CORRECTION = Key("correction", event)


def draw(rng: Rng, level: Level) -> Scene:
    story = None if level == "hard" else rng.pick(STORIES)
    if story is None:
        net, node = _with_two_children(rng)
    elif level == "easy":
        net, node = story_network(rng, story, _ROLES), rng.pick([story.cause, story.rival]).node
    else:
        net = story_network(rng, story, ("risk", *_ROLES))
        node = (story.cause if rng.chance(0.7) else story.effect).node
    given = {other: rng.pick(BINARY) for other in all_but(net.graph, node)}
    if story:  # its title asks why something happened, so there must be news of it
        given[(story.sign if node == story.effect.node else story.effect).node] = "1"
    return Scene(net, node, given, _draw_changed(rng, net.graph, node, [*given]), story)


def _draw_changed(rng: Rng, dag: Dag, node: str, free: Sequence[str]) -> str:
    """Of those that are `free` to change, one outside the blanket, or its least obvious member."""
    blanket = markov_blanket(dag, node)
    outside = [other for other in free if other not in blanket.value]
    unjoined = [own for own in blanket.coparents if own not in dag.neighbours[node]]
    inside = in_order(free, unjoined) or in_order(free, blanket.children)
    return rng.pick((outside if rng.chance(0.35) else inside) or inside or free)


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    net, fixed, correction = own.net, own.asked(GIVEN), own.asked(_CORRECTION)
    world = possible_states(rng, net, net.states, fixed or {})
    query = own.asked(QUERY) or asked_about(rng, own, _draw_node(rng, level, own, world))
    require(len(query) == 1, "the query must be about one node")
    [(node, state)] = query.items()
    require_apart(query, fixed or ())
    blanket = markov_blanket(own.dag, node).value
    require(blanket, "the query must have a parent or a child, or its blanket is empty")
    if fixed is not None and (missing := [other for other in blanket if other not in fixed]):
        raise Rejected(f"the evidence must also name {', '.join(missing)}, to cover the blanket")
    given = without(world, node)
    if correction is None:
        correction = _draw_correction(rng, net, node, given)
    require(
        len(correction) < 2 and all(given.get(n, s) != s for n, s in correction.items()),
        "the correction must give one observed node another state",
    )
    changed, becomes = next(iter(correction.items()), (None, None))
    return Scene(net, node, given, changed, state=state, becomes=becomes)


def _draw_node(rng: Rng, level: Level, own: Own, world: Event) -> str:
    """If possible, one that is left uncertain, and whose conditional is not just a table's row."""
    dag, fixed = own.dag, own.asked(GIVEN)
    blankets = {n: markov_blanket(dag, n).value for n in dag.nodes if n not in (fixed or ())}
    require(blankets, "the evidence must leave a node to ask about")
    covered = [n for n, own in blankets.items() if fixed is None or set(own) <= set(fixed)]
    chances = {n: blanket_conditional(own.net, n, without(world, n)).value for n in covered}
    parents = [node for node in covered if dag.children[node]]
    pool = [n for n in parents if 1 not in chances[n].values()] or parents or covered or [*blankets]
    return nearest(rng, lambda: rng.pick(pool), lambda n: len(blankets[n]), _BLANKET_SIZES[level])


def _draw_correction(rng: Rng, net: BayesNet, node: str, given: Event) -> Event:
    """One that keeps the evidence possible, if there is any."""
    choices = {
        other: [s for s in net.states[other] if s != state and weight(net, {**given, other: s})]
        for other, state in given.items()
    }
    if not (free := [other for other in given if choices[other]]):
        return {}
    changed = _draw_changed(rng, net.graph, node, free)
    return {changed: rng.pick(choices[changed])}


def _with_two_children(rng: Rng) -> tuple[BayesNet, str]:
    """A node with a parent, two children and a co-parent, which leaves one node outside."""

    def fits(dag: Dag, node: str) -> bool:
        family = len(dag.parents[node]), len(dag.children[node])
        return family == (1, 2) and len(markov_blanket(dag, node).value) == 4

    graphs = candidate_graphs(rng, node_names(rng, 6), 6)
    dag, node = next((g, n) for g in graphs for n in rng.shuffled(g.nodes) if fits(g, n))
    return random_network(rng, dag), node


def _factors(dag: Dag, local: BlanketConditional) -> NodeSet:
    kept = [factor.scope[-1] for factor in local.table.factors]
    return NodeSet(
        "factors",
        kept,
        nodes=dag.nodes,
        roles=dict.fromkeys(kept, "factor"),
        slips={
            OMIT_CHILDREN: [local.node],
            KEEP_BLANKET_TABLES: [local.node, *local.blanket],
            ADD_GRANDCHILDREN: {*kept, *children_of(dag, kept)},
        },
    )


def _revised(scene: Scene, again: BlanketConditional, first: Probability) -> list[Probability]:
    if scene.changed is None:
        return []
    chance, slips = again.value[scene.state], wrong_conditionals(scene.net, again, scene.state)
    if scene.changed not in again.blanket:
        return [Probability("revised", chance, points=2, slips=slips, follows=first)]
    if scene.changed not in scene.net.graph.neighbours[scene.node]:
        slips = {OBSERVED_COLLIDER_BLOCKS: as_fraction(first.value), **slips}
    return [Probability("revised", chance, points=2, slips=slips)]


def _aims(scene: Scene, local: BlanketConditional, again: BlanketConditional) -> dict[str, bool]:
    chance, entries = local.value[scene.state], [row.entries for row in local.table.rows]
    return {
        "the answer must not be 0, 1/2 or 1, which could be guessed": 2 * chance not in (0, 1, 2),
        "no factor may cancel by coincidence, being the same for every state of the query": all(
            len(set(column)) > 1 for column in zip(*entries, strict=True)
        ),
        "a correction inside the blanket must move the answer by 0.04": (
            scene.changed not in local.blanket
            or abs(again.value[scene.state] - chance) >= Fraction(1, 25)
        ),
    }


def _weighing(scene: Scene, local: BlanketConditional, letter: str) -> tuple[Vector, Probability]:
    net, states = scene.net, scene.net.states[scene.node]
    labels = [letter + own for own in states] if states == BINARY else None
    weights = Vector(
        "weights",
        [row.weight for row in local.table.rows],
        labels=labels or setting_labels(net, [scene.node]),
        decimal=True,
    )
    total = sum(map(weights.entry, range(len(states))))
    conditional = Probability(
        "conditional",
        local.value[scene.state],
        points=2,
        mistakes=wrong_conditionals(net, local, scene.state),
        follows=weights.entry(states.index(scene.state)) / total,
    )
    return weights, conditional


def pose(scene: Scene) -> Problem:
    net, node, dag = scene.net, scene.node, scene.net.graph
    local, again = (blanket_conditional(net, node, own) for own in (scene.given, scene.revised))
    letter = spare_letter("wvq", dag.nodes)
    weights, conditional = _weighing(scene, local, letter)
    asked = positions(dag, [node, scene.changed or node]), tuple(scene.given.values())
    states = (scene.state, scene.becomes) if scene.becomes else ()
    return Problem(
        [_factors(dag, local), weights, conditional, *_revised(scene, again, conditional)],
        identity=(numbers_of(net), *asked, *states),
        facts={
            "local": local,
            "again": again,
            "revised": scene.revised,
            "blanket": markov_blanket(dag, node),
            "whole": weight_table(net, scene.given),
            "asked": {node: scene.state},
            "is_binary": net.states[node] == BINARY,
            "w": letter,
        },
        figures={"graph": graph_figure(dag, scene.given), "blanket": blanket_figure(dag, node)},
        aims=_aims(scene, local, again),
    )


def recompute(scene: Scene) -> dict[str, object]:
    net, node = scene.net, scene.node
    kept = (node, *net.graph.children[node])
    worlds = [{**scene.given, node: state} for state in net.states[node]]
    return {
        "factors": kept,
        "weights": [prod(net.entry(own, world) for own in kept) for world in worlds],
        "conditional": probability(net, {node: scene.state}, scene.given),
        "revised": probability(net, {node: scene.state}, scene.revised),
    }


_OWN = Adapter(draw_own, ["network"], settled_by=[QUERY, GIVEN], extras=[_CORRECTION])
FAMILY = Family(draw, pose, recompute, own=_OWN)
