"""A node's surroundings: their figure, and what comes of taking too little or too much of them."""

from fractions import Fraction

from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.independence import OMIT_CHILDREN, OMIT_COPARENTS
from pgmquiz.grader.figures import GraphFigure
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.inference.blanket import BlanketConditional
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.models import BayesNet, Event


def blanket_figure(dag: Dag, node: str) -> GraphFigure:
    """Shade the blanket, and mark the node and the arrows that bring each member in."""
    arrows = [
        (tail, head) for tail, head in dag.edges if head == node or head in dag.children[node]
    ]
    return graph_figure(dag, markov_blanket(dag, node).value, marked=[node], marked_edges=arrows)


def without(world: Event, node: str) -> Event:
    return {other: state for other, state in world.items() if other != node}


def wrong_conditionals(
    net: BayesNet, right: BlanketConditional, state: str
) -> dict[NamedMistake, Fraction]:
    """What each mistake makes of the probability of a state. Without children, none can be made."""
    node, given = right.node, right.table.given
    if not net.graph.children[node]:
        return {}
    adjacent = {other: given[other] for other in net.graph.neighbours[node]}
    wrong = {
        OMIT_CHILDREN: net.row(node, given)[state],
        SKIP_NORMALISING: right.table.rows[net.states[node].index(state)].weight,
    }
    if len(adjacent) < len(given):
        wrong[OMIT_COPARENTS] = probability(net, {node: state}, adjacent)
    return wrong
