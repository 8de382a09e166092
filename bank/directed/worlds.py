"""A misreading of the table entries behind one world of a network."""

from fractions import Fraction
from math import prod

from pgmquiz.solver.models import BINARY, BayesNet, Event


def ones_only(net: BayesNet, world: Event) -> Fraction:
    """The product from the right rows, with no complement taken for a binary node at 0."""
    read = {node: "1" if own == BINARY else world[node] for node, own in net.states.items()}
    return prod((net.row(node, world)[state] for node, state in read.items()), start=Fraction(1))
