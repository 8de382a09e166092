"""Telling a new question about a graph from an old one whose nodes have swapped names."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import chain, permutations, product

from pgmquiz.solver.graphs.directed import Dag

_REFINEMENTS = 2


def up_to_names(dag: Dag, asked: Hashable) -> Hashable:
    """A value that two questions share just when renaming nodes turns one into the other.

    `asked` holds node names, nested in tuples where order matters and frozensets where it does not.
    """
    whole = frozenset(dag.edges), asked
    return frozenset(_renamed(whole, places) for places in _numberings(dag))


def _numberings(dag: Dag) -> Iterator[dict[str, int]]:
    """Rank the nodes by their surroundings alone, and break the ties in every way."""
    rank = dict.fromkeys(dag.nodes, 0)
    for _ in range(_REFINEMENTS):
        looks = {
            node: [
                sorted(rank[other] for other in own[node]) for own in (dag.parents, dag.children)
            ]
            for node in dag.nodes
        }
        ordered = sorted(looks.values())
        rank = {node: ordered.index(own) for node, own in looks.items()}
    ties = [[node for node in rank if rank[node] == own] for own in sorted({*rank.values()})]
    for choice in product(*map(permutations, ties)):
        yield {node: place for place, node in enumerate(chain(*choice))}


def _renamed(value: Hashable, places: Mapping[str, int]) -> Hashable:
    if isinstance(value, tuple):
        return tuple(_renamed(own, places) for own in value)
    if isinstance(value, frozenset):
        return frozenset(_renamed(own, places) for own in value)
    return places.get(value, value) if isinstance(value, str) else value
