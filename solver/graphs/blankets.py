"""The Markov blanket: the nodes that, once observed, separate one node from all the others."""

from dataclasses import dataclass

from pgmquiz.solver.errors import check_nodes
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order
from pgmquiz.solver.graphs.separation import Graph


@dataclass(frozen=True)
class Blanket:
    """In an undirected graph the blanket is the neighbours, and the three roles are empty."""

    node: str
    directed: bool
    value: Nodes
    parents: Nodes = ()
    children: Nodes = ()
    coparents: Nodes = ()  # the children's other parents, which may be parents or children too


def markov_blanket(graph: Graph, node: str) -> Blanket:
    check_nodes([node], graph.neighbours)
    if not isinstance(graph, Dag):
        return Blanket(node, False, graph.neighbours[node])
    parents, children = graph.parents[node], graph.children[node]
    coparents = {other for child in children for other in graph.parents[child]} - {node}
    members = in_order({*parents, *children, *coparents}, graph.nodes)
    return Blanket(node, True, members, parents, children, in_order(coparents, graph.nodes))
