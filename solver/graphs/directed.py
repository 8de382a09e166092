"""Directed acyclic graphs.

Nodes are names. Every sequence of nodes that is returned keeps the order in which the graph
declared them, so nothing depends on how a set happens to be hashed.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from pgmquiz.solver.errors import CycleError, ModelError, suggest

Edge = tuple[str, str]
Nodes = tuple[str, ...]
Adjacency = Mapping[str, Sequence[str]]


class Dag:
    """A directed graph with no cycle, given as the parents of each node."""

    def __init__(self, parents: Adjacency) -> None:
        self.parents: dict[str, Nodes] = {node: tuple(own) for node, own in parents.items()}
        self.nodes: Nodes = tuple(parents)
        self.order: Nodes = parents_first(self.parents)
        self._below: dict[str, Nodes] = {}

    @classmethod
    def from_edges(cls, edges: Iterable[Edge], nodes: Iterable[str] = ()) -> Dag:
        return cls(parents_from_edges(edges, nodes))

    def __repr__(self) -> str:
        return f"Dag({self.parents})"

    @cached_property
    def members(self) -> frozenset[str]:
        return frozenset(self.nodes)

    @cached_property
    def position(self) -> dict[str, int]:
        return {node: index for index, node in enumerate(self.nodes)}

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple([(parent, child) for parent, own in self.children.items() for child in own])

    @cached_property
    def children(self) -> dict[str, Nodes]:
        children: dict[str, list[str]] = {node: [] for node in self.nodes}
        for child, parents in self.parents.items():
            for parent in parents:
                children[parent].append(child)
        return {node: tuple(own) for node, own in children.items()}

    @cached_property
    def neighbours(self) -> dict[str, Nodes]:
        return {node: self.parents[node] + self.children[node] for node in self.nodes}

    def descendants(self, node: str) -> Nodes:
        """The nodes that arrows lead to from `node`. A node is not its own descendant."""
        if node not in self._below:
            below = reachable(self.children, self.children[node])
            self._below[node] = tuple(sorted(below, key=self.position.__getitem__))
        return self._below[node]

    def ancestral(self, nodes: Iterable[str]) -> Dag:
        """The subgraph on `nodes` and all their ancestors."""
        kept = reachable(self.parents, nodes)
        return Dag({node: own for node, own in self.parents.items() if node in kept})


def numbered(count: int, prefix: str = "x") -> Nodes:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def parents_from_edges(edges: Iterable[Edge], nodes: Iterable[str] = ()) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {node: [] for node in nodes}
    for parent, child in dict.fromkeys(edges):
        parents.setdefault(parent, [])
        parents.setdefault(child, []).append(parent)
    return parents


def reachable(steps: Adjacency, starts: Iterable[str], avoiding: Collection[str] = ()) -> set[str]:
    """The starts, and every node that steps lead to from them."""
    found = set(starts)
    frontier = list(found)
    for node in frontier:
        for other in steps[node]:
            if other not in found and other not in avoiding:
                found.add(other)
                frontier.append(other)
    return found


def in_order(members: Collection[str], nodes: Iterable[str]) -> Nodes:
    return tuple([node for node in nodes if node in members])


def parents_first(parents: Adjacency) -> Nodes:
    """A topological order, which is the declared one if that will do. Raises CycleError."""
    placed: dict[str, None] = {}
    for node, own in parents.items():
        if len(own) > 1 and len(set(own)) < len(own):
            raise ModelError(f"{node} lists a parent twice")
        for parent in own:
            if parent not in placed:
                _place_ancestors(node, parents, placed)
        placed[node] = None
    return tuple(placed)


def _place_ancestors(start: str, parents: Adjacency, placed: dict[str, None]) -> None:
    # An explicit stack, since a long chain would overflow Python's.
    trail = {start: iter(parents[start])}
    while trail:
        node = next(reversed(trail))
        parent = next((other for other in trail[node] if other not in placed), None)
        if parent is None:
            placed[trail.popitem()[0]] = None
        elif parent in trail:
            climbed = list(trail)
            raise CycleError([parent, *reversed(climbed[climbed.index(parent) + 1 :])])
        elif parent not in parents:
            raise ModelError(
                f"the parent '{parent}' of {node} is not a node; {suggest(parent, parents)}"
            )
        else:
            trail[parent] = iter(parents[parent])
