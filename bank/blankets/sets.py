"""Asking for a Markov blanket, and finding it a second way."""

from collections.abc import Collection, Iterable, Mapping

from pgmquiz.bank.graphs import all_but
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.independence import (
    ADD_GRANDCHILDREN,
    OMIT_CHILDREN,
    OMIT_COPARENTS,
    SIBLINGS_AS_COPARENTS,
)
from pgmquiz.bank.mistakes.undirected import UNDIRECTED_COPARENTS
from pgmquiz.bank.parts import NodeSet
from pgmquiz.solver.graphs.blankets import Blanket, markov_blanket
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.separation import Graph, is_separated

Slips = Mapping[NamedMistake, Collection[str]]


def children_of(dag: Dag, nodes: Iterable[str]) -> set[str]:
    return {child for node in nodes for child in dag.children[node]}


def wrong_blankets(graph: Graph, node: str, *mistakes: NamedMistake) -> Slips:
    """What each of these mistakes takes for the blanket."""
    blanket, near = markov_blanket(graph, node), graph.neighbours[node]
    wrong: dict[NamedMistake, Iterable[str]] = {OMIT_COPARENTS: near}
    if isinstance(graph, Dag):
        wrong[OMIT_CHILDREN] = blanket.parents
        wrong[ADD_GRANDCHILDREN] = children_of(graph, blanket.children).union(blanket.value)
        wrong[SIBLINGS_AS_COPARENTS] = children_of(graph, blanket.parents).union(blanket.value)
    else:
        wrong[UNDIRECTED_COPARENTS] = set(near).union(*(graph.neighbours[own] for own in near))
    return {mistake: {*wrong[mistake]} - {node} for mistake in mistakes}


def blanket_part(
    graph: Graph,
    node: str,
    slips: Slips,
    name: str = "blanket",
    points: int = 2,
    names_roles: bool = True,
) -> NodeSet:
    """If it `names_roles`, feedback says what kind of member is missing."""
    blanket = markov_blanket(graph, node)
    return NodeSet(
        name,
        blanket.value,
        nodes=graph.nodes,
        excluded=(node,),
        roles=_roles(blanket) if names_roles else {},
        points=points,
        slips=slips,
        facts={"blanket": blanket},
    )


def _roles(blanket: Blanket) -> dict[str, str]:
    if not blanket.directed:
        return dict.fromkeys(blanket.value, "neighbour")
    roles = {"co-parent": blanket.coparents, "child": blanket.children, "parent": blanket.parents}
    return {member: role for role, members in roles.items() for member in members}


def inseparable(graph: Graph, node: str) -> list[str]:
    """The blanket by its definition: the nodes that bear on `node` when all others are observed."""
    others = all_but(graph, node)
    return [n for n in others if not is_separated(graph, [node], [n], all_but(graph, node, n))]
