"""A node given all the others: every factor that does not mention it cancels."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from operator import ne

from pgmquiz.bank.blankets.local import blanket_figure, children_of, wrong_conditionals
from pgmquiz.bank.family import Family, Problem
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import node_names, positions
from pgmquiz.bank.mistakes.independence import (
    ADD_GRANDCHILDREN,
    KEEP_BLANKET_TABLES,
    OBSERVED_COLLIDER_BLOCKS,
    OMIT_CHILDREN,
)
from pgmquiz.bank.networks import numbers_of, random_network, story_network
from pgmquiz.bank.parts import NodeSet, Probability, Vector
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.paths import all_but, candidate_graphs
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.inference.blanket import BlanketConditional, blanket_conditional
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.inference.enumeration import weight_table
from pgmquiz.solver.models import BINARY, BayesNet, Event


@dataclass(frozen=True)
class Scene:
    """A binary network, in which every node but `node` is given."""

    net: BayesNet
    node: str
    given: Event
    changed: str  # has its other value in the last part
    story: TwoCauses | None = None

    @property
    def revised(self) -> Event:
        return {**self.given, self.changed: "1" if self.given[self.changed] == "0" else "0"}


_ROLES = ("cause", "rival", "effect", "sign")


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
    blanket = markov_blanket(net.graph, node)
    outside = [other for other in given if other not in blanket.value]
    inside = [n for n in blanket.coparents if n not in net.graph.neighbours[node]]
    changed = rng.pick(outside if rng.chance(0.35) else inside or blanket.children)
    return Scene(net, node, given, changed, story)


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


def _revised(scene: Scene, again: BlanketConditional, first: Probability) -> Probability:
    slips = wrong_conditionals(scene.net, again)
    if scene.changed not in again.blanket:
        return Probability("revised", again.value["1"], points=2, slips=slips, follows=first)
    if scene.changed not in scene.net.graph.neighbours[scene.node]:
        slips = {OBSERVED_COLLIDER_BLOCKS: as_fraction(first.value), **slips}
    return Probability("revised", again.value["1"], points=2, slips=slips)


def _aims(scene: Scene, local: BlanketConditional, again: BlanketConditional) -> dict[str, bool]:
    chance, entries = local.value["1"], [row.entries for row in local.table.rows]
    return {
        "the answer must not be an even chance": chance != Fraction(1, 2),
        "no factor may cancel by coincidence": all(map(ne, *entries)),
        "a change in the blanket must be easy to see": scene.changed not in local.blanket
        or abs(again.value["1"] - chance) >= Fraction(1, 25),
    }


def pose(scene: Scene) -> Problem:
    net, node, dag = scene.net, scene.node, scene.net.graph
    local, again = (blanket_conditional(net, node, own) for own in (scene.given, scene.revised))
    weights = Vector(
        "weights", [row.weight for row in local.table.rows], labels=("w0", "w1"), decimal=True
    )
    conditional = Probability(
        "conditional",
        local.value["1"],
        points=2,
        mistakes=wrong_conditionals(net, local),
        follows=weights.entry(1) / (weights.entry(0) + weights.entry(1)),
    )
    asked = positions(dag, [node, scene.changed]), tuple(scene.given.values())
    return Problem(
        [_factors(dag, local), weights, conditional, _revised(scene, again, conditional)],
        identity=(numbers_of(net), *asked),
        facts={
            "local": local,
            "again": again,
            "revised": scene.revised,
            "blanket": markov_blanket(dag, node),
            "whole": weight_table(net, scene.given),
        },
        figures={"graph": graph_figure(dag, scene.given), "blanket": blanket_figure(dag, node)},
        aims=_aims(scene, local, again),
    )


def recompute(scene: Scene) -> dict[str, object]:
    net, node = scene.net, scene.node
    kept = (node, *net.graph.children[node])
    worlds = [{**scene.given, node: state} for state in BINARY]
    return {
        "factors": kept,
        "weights": [prod(net.entry(own, world) for own in kept) for world in worlds],
        "conditional": probability(net, {node: "1"}, scene.given),
        "revised": probability(net, {node: "1"}, scene.revised),
    }


FAMILY = Family(draw, pose, recompute)
