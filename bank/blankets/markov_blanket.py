"""The Markov blanket: a node's parents, its children, and its children's other parents."""

from dataclasses import dataclass
from typing import NamedTuple

from pgmquiz.bank.blankets.local import blanket_figure, children_of
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import node_names
from pgmquiz.bank.mistakes.independence import (
    ADD_GRANDCHILDREN,
    OMIT_COPARENTS,
    SIBLINGS_AS_COPARENTS,
)
from pgmquiz.bank.parts import NodeSet
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.paths import all_but, candidate_graphs
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.blankets import Blanket, markov_blanket
from pgmquiz.solver.graphs.directed import Dag, Edge
from pgmquiz.solver.graphs.separation import is_separated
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
    blankets = (markov_blanket(dag, other) for other in all_but(dag, node))
    others = [b.node for b in blankets if _pure_coparents(dag, b) and len(b.value) <= _MAX_SECOND]
    require(others, "a second node must have a co-parent, and a blanket that leaves something out")
    if level == "medium":
        return Scene(dag, node, rng.pick(others))
    arrows = [edge for edge in dag.edges if node in edge and _changes_blanket(dag, node, edge)]
    require(arrows, "reversing some arrow must change the blanket")
    return Scene(dag, node, rng.pick(others), rng.pick(arrows))


def _pure_coparents(dag: Dag, blanket: Blanket) -> list[str]:
    return [other for other in blanket.coparents if other not in dag.neighbours[blanket.node]]


def _has_every_role(dag: Dag, node: str, shape: _Shape) -> bool:
    blanket = markov_blanket(dag, node)
    pure = _pure_coparents(dag, blanket)
    beyond = children_of(dag, blanket.children).difference(blanket.value)
    two_roles = len(pure) < len(blanket.coparents)
    return bool(blanket.parents and pure and beyond) and two_roles == shape.two_roles


def _reversed(dag: Dag, arrow: Edge) -> Dag:
    return Dag.from_edges((edge[::-1] if edge == arrow else edge for edge in dag.edges), dag.nodes)


def _changes_blanket(dag: Dag, node: str, arrow: Edge) -> bool:
    tail, head = arrow
    if any(head in dag.descendants(child) for child in dag.children[tail]):
        return False  # reversing it would make a cycle
    return markov_blanket(_reversed(dag, arrow), node).value != markov_blanket(dag, node).value


def _blankets(scene: Scene) -> dict[str, tuple[Dag, str]]:
    """The graph and the node of each part that asks for a whole blanket."""
    asked = {"blanket": (scene.dag, scene.node)}
    if scene.second:
        asked["second"] = scene.dag, scene.second
    if scene.turned:
        asked["turned"] = _reversed(scene.dag, scene.turned), scene.node
    return asked


def _whole(name: str, dag: Dag, node: str) -> NodeSet:
    blanket = markov_blanket(dag, node)
    roles = {"co-parent": blanket.coparents, "child": blanket.children, "parent": blanket.parents}
    return NodeSet(
        name,
        blanket.value,
        nodes=dag.nodes,
        excluded=(node,),
        roles={member: role for role, members in roles.items() for member in members},
        points=2,
        slips={
            OMIT_COPARENTS: dag.neighbours[node],
            ADD_GRANDCHILDREN: {*blanket.value, *children_of(dag, blanket.children)},
            SIBLINGS_AS_COPARENTS: {*blanket.value, *children_of(dag, blanket.parents)} - {node},
        },
        facts={"blanket": blanket},
    )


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


def _inseparable(dag: Dag, node: str) -> list[str]:
    """The nodes that still bear on `node` when all the rest are observed."""
    others = all_but(dag, node)
    return [n for n in others if not is_separated(dag, [node], [n], all_but(dag, node, n))]


def recompute(scene: Scene) -> dict[str, object]:
    node, edges = scene.node, scene.dag.edges
    return {
        "parents": [tail for tail, head in edges if head == node],
        "children": [head for tail, head in edges if tail == node],
        "coparents": [tail for tail, head in edges if tail != node and (node, head) in edges],
        **{name: _inseparable(*own) for name, own in _blankets(scene).items()},
    }


FAMILY = Family(draw, pose, recompute, counts_relabellings=True)
