"""Identities that stay the same when a network's nodes are renamed or listed in another order."""

from collections.abc import Hashable, Sequence

from pgmquiz.solver.models import BayesNet


def tables_by_role(net: BayesNet, order: Sequence[str]) -> Hashable:
    """The tables of these nodes, which include their parents, with each node known by its place."""
    place = {node: index for index, node in enumerate(order)}
    return tuple(
        frozenset(
            (frozenset((place[other], state) for other, state in setting.items()), value)
            for setting, value in net.entries(net.tables[node])
        )
        for node in order
    )
