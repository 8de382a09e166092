"""Telling a new question about a graph from an old one whose nodes have swapped names."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from itertools import chain, permutations, product
from math import factorial, prod

from pgmquiz.solver.graphs.directed import Dag

_REFINEMENTS = 2
_MOST_NUMBERINGS = 144


def up_to_names(dag: Dag, asked: Hashable) -> Hashable:
    """A value that two questions share just when renaming nodes turns one into the other.

    `asked` holds node names, nested in tuples where order matters and frozensets where it does not.
    A graph with very many nodes that look alike keeps its names, as there are too many renamings.
    """
    if not (numberings := _numberings(dag)):
        return frozenset(dag.edges), asked
    return frozenset((edges, _renamed(asked, places)) for places, edges in numberings)


@lru_cache(maxsize=4)
def _numberings(dag: Dag) -> list[tuple[Mapping[str, int], Hashable]]:
    """Each way to number the nodes by rank, with the arrows under it. Empty if they are many."""
    ties = _ties(dag)
    if prod(factorial(len(own)) for own in ties) > _MOST_NUMBERINGS:
        return []
    orders = (chain(*choice) for choice in product(*map(permutations, ties)))
    numberings = ({node: place for place, node in enumerate(own)} for own in orders)
    return [(own, frozenset([(own[a], own[b]) for a, b in dag.edges])) for own in numberings]


def _ties(dag: Dag) -> list[list[str]]:
    """The nodes of each rank, where they are ranked by their surroundings alone."""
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
    return [[node for node in rank if rank[node] == own] for own in sorted({*rank.values()})]


def _renamed(value: Hashable, places: Mapping[str, int]) -> Hashable:
    if isinstance(value, str):
        return places.get(value, value)
    if isinstance(value, tuple):
        return tuple([_renamed(own, places) for own in value])
    if isinstance(value, frozenset):
        return frozenset([_renamed(own, places) for own in value])
    return value
