"""The Markov blanket: a node's parents, its children, and its children's other parents."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pgmquiz.bank.blankets.local import blanket_figure
from pgmquiz.bank.blankets.sets import blanket_part, children_of, inseparable, wrong_blankets
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import (
    all_but,
    can_reverse,
    candidate_graphs,
    node_names,
    with_reversed,
)
from pgmquiz.bank.mistakes.independence import (
    ADD_GRANDCHILDREN,
    OMIT_COPARENTS,
    SIBLINGS_AS_COPARENTS,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import NODE, Key, pair
from pgmquiz.bank.own.preferences import favoured
from pgmquiz.bank.parts import NodeSet
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.blankets import Blanket, markov_blanket
from pgmquiz.solver.graphs.directed import Dag, Edge
from pgmquiz.solver.graphs.undirected import moral_graph


@dataclass(frozen=True)
class Scene:
    dag: Dag
    node: str
    second: str | None = None  # a node whose blanket is asked for with no steps towards it
    turned: Edge | None = None  # an arrow that the last part reverses


class _Shape(NamedTuple):
    nodes: int
    edges: int
    max_parents: int
    children: int  # of the first node
    two_roles: bool  # whether a co-parent is also a parent or a child


_SHAPES = {
    "easy": _Shape(7, 6, 2, 1, False),
    "medium": _Shape(7, 7, 2, 2, False),
    "hard": _Shape(8, 10, 3, 2, True),
}
_MAX_SECOND = 5
_SECOND, _TURNED = Key("second_node", NODE.read), Key("reversed_arrow", pair)


def draw(rng: Rng, level: Level) -> Scene:
    shape = _SHAPES[level]
    nodes = node_names(rng, shape.nodes)
    dag, node = next(
        (dag, node)
        for dag in candidate_graphs(rng, nodes, shape.edges, shape.max_parents)
        for node in rng.shuffled(nodes)
        if len(dag.children[node]) == shape.children and _has_every_role(dag, node, shape)
    )
    if level == "easy":
        return Scene(dag, node)
    others = [other for other in all_but(dag, node) if _suits_second(dag, other)]
    require(others, "a second node must have a co-parent, and a blanket that leaves something out")
    if level == "medium":
        return Scene(dag, node, rng.pick(others))
    arrows = _arrows_to_turn(dag, node)
    require(arrows, "reversing some arrow must change the blanket")
    return Scene(dag, node, rng.pick(others), rng.pick(arrows))


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    dag, node, second, turned = own.dag, own.asked(NODE), own.asked(_SECOND), own.asked(_TURNED)
    require(dag.edges, "the graph must have an arrow, or every blanket is empty")
    if turned:
        arrow = "->".join(turned)
        require(turned in dag.edges, f"the reversed arrow must be in the graph, and {arrow} is not")
        require(can_reverse(dag, turned), f"reversing {arrow} must not make a directed cycle")
        require(node in (None, *turned), f"the reversed arrow must start or end at {node}")
    if node:
        require(node != second, "the second node must differ from the first")
        return Scene(dag, node, second, turned)
    joined = [other for other in dag.nodes if dag.neighbours[other] and other != second]
    node = _own_node(rng, dag, [n for n in joined if n in (turned or joined)], level)
    if second is None and level != "easy":
        second = favoured(rng, [n for n in joined if n != node], partial(_suits_second, dag))
    if turned is None and level == "hard" and (arrows := _arrows_to_turn(dag, node)):
        turned = rng.pick(arrows)
    return Scene(dag, node, second, turned)


def _own_node(rng: Rng, dag: Dag, candidates: list[str], level: Level) -> str:
    return favoured(
        rng,
        candidates,
        lambda node: dag.children[node],
        lambda node: _pure_coparents(dag, markov_blanket(dag, node)),
        lambda node: level != "hard" or _arrows_to_turn(dag, node),
        lambda node: level == "easy" or dag.parents[node],
    )


def _suits_second(dag: Dag, node: str) -> bool:
    blanket = markov_blanket(dag, node)
    return bool(_pure_coparents(dag, blanket)) and len(blanket.value) <= _MAX_SECOND


def _pure_coparents(dag: Dag, blanket: Blanket) -> list[str]:
    return [other for other in blanket.coparents if other not in dag.neighbours[blanket.node]]


def _has_every_role(dag: Dag, node: str, shape: _Shape) -> bool:
    blanket = markov_blanket(dag, node)
    pure = _pure_coparents(dag, blanket)
    beyond = children_of(dag, blanket.children).difference(blanket.value)
    two_roles = len(pure) < len(blanket.coparents)
    return bool(blanket.parents and pure and beyond) and two_roles == shape.two_roles


def _arrows_to_turn(dag: Dag, node: str) -> list[Edge]:
    """Those whose reversal changes the node's blanket."""
    blanket = markov_blanket(dag, node).value
    arrows = (edge for edge in dag.edges if node in edge and can_reverse(dag, edge))
    return [own for own in arrows if markov_blanket(with_reversed(dag, own), node).value != blanket]


def _blankets(scene: Scene) -> dict[str, tuple[Dag, str]]:
    """The graph and the node of each part that asks for a whole blanket."""
    asked = {"blanket": (scene.dag, scene.node)}
    if scene.second:
        asked["second"] = scene.dag, scene.second
    if scene.turned:
        asked["turned"] = with_reversed(scene.dag, scene.turned), scene.node
    return asked


def _whole(name: str, dag: Dag, node: str) -> NodeSet:
    slips = wrong_blankets(dag, node, OMIT_COPARENTS, ADD_GRANDCHILDREN, SIBLINGS_AS_COPARENTS)
    return blanket_part(dag, node, slips, name)


def pose(scene: Scene) -> Problem:
    dag, node, asked = scene.dag, scene.node, _blankets(scene)
    blanket = markov_blanket(dag, node)
    siblings = children_of(dag, blanket.parents) - {node}
    mixed_up = {SIBLINGS_AS_COPARENTS: siblings} if siblings else {}
    steps = [
        NodeSet("parents", blanket.parents, nodes=dag.nodes),
        NodeSet("children", blanket.children, nodes=dag.nodes),
        NodeSet("coparents", blanket.coparents, nodes=dag.nodes, excluded=(node,), slips=mixed_up),
    ]
    return Problem(
        [*steps, *(_whole(name, *own) for name, own in asked.items())],
        identity=(
            frozenset(dag.edges),
            node,
            frozenset(filter(None, (scene.second, scene.turned))),
        ),
        facts={
            "blanket": blanket,
            "pure": _pure_coparents(dag, blanket),
            "moral": moral_graph(dag),
        },
        figures={
            "graph": graph_figure(dag),
            **{name: blanket_figure(*own) for name, own in asked.items()},
        },
    )


def recompute(scene: Scene) -> dict[str, object]:
    node, edges = scene.node, scene.dag.edges
    return {
        "parents": [tail for tail, head in edges if head == node],
        "children": [head for tail, head in edges if tail == node],
        "coparents": [tail for tail, head in edges if tail != node and (node, head) in edges],
        **{name: inseparable(*own) for name, own in _blankets(scene).items()},
    }


_OWN = Adapter(draw_own, ["dag"], settled_by=[NODE], extras=[_SECOND, _TURNED])
FAMILY = Family(draw, pose, recompute, counts_relabellings=True, own=_OWN)
