"""The conditional of a node given its Markov blanket, from the few factors that mention it."""

from dataclasses import dataclass
from fractions import Fraction

from pgmquiz.solver.errors import QueryError, check_nodes
from pgmquiz.solver.factor import Factor
from pgmquiz.solver.graphs.directed import Nodes, in_order
from pgmquiz.solver.inference.elimination import check_possible
from pgmquiz.solver.inference.enumeration import WeightTable, check_apart, tabulate
from pgmquiz.solver.models import Event, Model


@dataclass(frozen=True)
class BlanketConditional:
    node: str
    blanket: Nodes
    cancelled: tuple[Factor, ...]  # the same for every state of the node
    table: WeightTable  # one row for each state, over the factors that survive

    @property
    def value(self) -> dict[str, Fraction]:
        return {row.world[self.node]: row.weight / self.table.total for row in self.table.rows}


def blanket_conditional(model: Model, node: str, given: Event) -> BlanketConditional:
    """`given` must cover the blanket. Whatever else it holds has no effect, if it is possible."""
    check_nodes([node], model.states)
    check_apart([node], given)
    surviving = tuple(factor for factor in model.factors if node in factor.scope)
    blanket = in_order({other for f in surviving for other in f.scope} - {node}, model.states)
    if missing := [other for other in blanket if other not in given]:
        raise QueryError(f"the blanket of {node} also holds {', '.join(missing)}; give its state")
    check_possible(model, given)
    cancelled = tuple(factor for factor in model.factors if node not in factor.scope)
    table = tabulate(model, surviving, {other: given[other] for other in blanket})
    return BlanketConditional(node, blanket, cancelled, table)
