"""The mutual information of two nodes in floating point, and the units that it is given in."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import log, log2
from typing import NamedTuple

from pgmquiz.bank.conventions import conventions
from pgmquiz.bank.logarithms import NATURAL, LogBase
from pgmquiz.solver.exact import exact_sum
from pgmquiz.solver.inference.enumeration import WeightTable
from pgmquiz.solver.models import Event


class Unit(NamedTuple):
    name: str
    log: LogBase

    def of(self, bits: float) -> float:
        return bits * (log(2) / self.log.unit)


BITS, NATS = Unit("bits", LogBase("2")), Unit("nats", NATURAL)
_BY_BASE = {None: BITS, "2": BITS, "e": NATS, "10": Unit("hartleys", LogBase("10"))}


def course_unit() -> Unit:
    return _BY_BASE[conventions().log_base]


def marginal(table: WeightTable, nodes: Sequence[str]) -> dict[tuple[str, ...], Fraction]:
    weights = defaultdict(list)
    for row in table.rows:
        weights[tuple([row.world[node] for node in nodes])].append(row.weight)
    return {case: exact_sum(own) for case, own in weights.items()}


def entropy(table: WeightTable, *nodes: str) -> float:
    return -sum(own * log2(own) for own in map(float, marginal(table, nodes).values()) if own)


def shared_bits(table: WeightTable, pair: Sequence[str], *given: str) -> float:
    """By way of entropies."""
    apart = sum(entropy(table, node, *given) for node in pair)
    return apart - entropy(table, *pair, *given) - entropy(table, *given)


def pointwise_bits(table: WeightTable, cell: Event) -> float:
    apart = sum(log2(marginal(table, [node])[state,]) for node, state in cell.items())
    return log2(marginal(table, list(cell))[tuple(cell.values())]) - apart
