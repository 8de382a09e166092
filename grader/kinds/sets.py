"""Parts that are answered with nodes: a set, several sets, edges, or an ordering."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from math import comb

from ..credit import set_credit
from ..errors import Unreadable
from ..reading.collections import Edge, read_edges, read_sequence, read_set, read_sets
from ..reading.names import Names
from .part import Diagnosis, Part

Members = frozenset[str]


class NodePart(Part, frozen=True, kw_only=True):
    """`nodes` are those of the graph. With them, any other name is invalid and not just wrong."""

    nodes: tuple[str, ...] = ()

    @cached_property
    def names(self) -> Names:
        return Names.of(self.nodes, " ".join((self.answer, *self.also)))

    def braces(self, members: Iterable[str]) -> str:
        return f"{{{', '.join(self.names.sorted(members))}}}"


class SetPart(NodePart, frozen=True, kw_only=True, tag="set"):
    """A set of nodes. The question itself rules out those `excluded`; `roles` word the feedback."""

    excluded: tuple[str, ...] = ()
    roles: dict[str, str] = {}  # noqa: RUF012 (msgspec copies the default)

    @property
    def example(self) -> str:
        return "Give a set, written like {U, V}, or {} for the empty set."

    def read(self, typed: str) -> Members:
        return read_set(typed, self.names)

    def show(self, value: Members) -> str:
        return self.braces(value)

    def credit(self, value: Members) -> float:
        possible = len(self.nodes) - len(self.excluded) if self.nodes else None
        return 0.0 if self.also else set_credit(value, self.key, possible)

    def diagnose(self, value: Members) -> Diagnosis | None:
        if ruled_out := [node for node in self.excluded if node in value]:
            return Diagnosis(
                "excluded-member", f"The question rules out {ruled_out[0]}.", safe=True
            )
        if self.also:
            if any(key < value for key in (self.key, *self.other_keys)):
                return Diagnosis(
                    "too-large", "Leaving some nodes out of this set would make it right."
                )
            return None
        roles = [self.roles.get(node, "member") for node in self.names.sorted(self.key - value)]
        missing = [f"A {role} is missing." for role in dict.fromkeys(roles)]
        extra = [f"{node} does not belong." for node in self.names.sorted(value - self.key)]
        return Diagnosis("missing-member" if missing else "extra-member", " ".join(missing + extra))


class SetOfSetsPart(NodePart, frozen=True, kw_only=True, tag="set_of_sets"):
    @property
    def example(self) -> str:
        return "Give each set in braces, like {U, V}, {V, W}."

    def read(self, typed: str) -> frozenset[Members]:
        return read_sets(typed, self.names)

    def show(self, value: frozenset[Members]) -> str:
        return f"{{{', '.join(sorted(map(self.braces, value)))}}}"

    def credit(self, value: frozenset[Members]) -> float:
        return 0.0 if self.also else groups_credit(value, self.key, len(self.names.known))

    def diagnose(self, value: frozenset[Members]) -> Diagnosis | None:
        return None if self.also else groups_diagnosis(self, value, self.key, "set")


def groups_credit(given: frozenset[Members], key: frozenset[Members], nodes: int) -> float:
    """What could have been listed is every set of a size that occurs."""
    return set_credit(given, key, sum(comb(nodes, size) for size in {*map(len, given | key)}))


def groups_diagnosis(
    part: NodePart, given: frozenset[Members], key: frozenset[Members], noun: str
) -> Diagnosis:
    for group in sorted(given - key, key=sorted):
        if any(group < other for other in key):
            return Diagnosis(
                "not-maximal", f"{part.braces(group)} is only part of a larger {noun}."
            )
        return Diagnosis("extra-member", f"{part.braces(group)} does not belong.")
    return Diagnosis("missing-member", f"A {noun} is missing.")


class ArrowsPart(NodePart, frozen=True, kw_only=True, tag="arrows"):
    """A list of arrows, or of edges if it is not `directed`."""

    directed: bool = True

    @property
    def example(self) -> str:
        return "List them like U->V, V->W." if self.directed else "List them like U-V, V-W."

    def read(self, typed: str) -> frozenset[Edge]:
        return read_edges(typed, self.names, self.directed)

    def show(self, value: Iterable[Edge]) -> str:
        return ", ".join(map(("->" if self.directed else "-").join, sorted(value))) or "none"

    def credit(self, value: frozenset[Edge]) -> float:
        return 0.0 if self.also else edge_credit(value, self.key, len(self.names.known))

    def diagnose(self, value: frozenset[Edge]) -> Diagnosis | None:
        if self.also:
            return None
        for edge in sorted(value - self.key):
            if edge[::-1] in self.key:
                return Diagnosis("reversed-arrow", f"{self.show([edge])} points the wrong way.")
            return Diagnosis("extra-member", f"{self.show([edge])} does not belong.")
        return Diagnosis("missing-member", f"Something is missing at {min(self.key - value)[1]}.")


def edge_credit(given: frozenset[Edge], key: frozenset[Edge], nodes: int) -> float:
    return set_credit(given, key, nodes * (nodes - 1) // 2)


class OrderingPart(NodePart, frozen=True, kw_only=True, tag="ordering"):
    """The key's nodes in an order. With `before`, any order that keeps those pairs is right."""

    before: tuple[Edge, ...] | None = None

    @property
    def example(self) -> str:
        return "List the nodes from first to last, like U, V, W."

    def read_key(self, text: str) -> tuple[str, ...]:
        return read_sequence(text, self.names)

    def read(self, typed: str) -> tuple[str, ...]:
        order = self.read_key(typed)
        if sorted(order) != sorted(self.key):
            raise Unreadable(f"Name each of {self.braces(self.key)} once, and nothing else.")
        return order

    def show(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)

    def accepts(self, value: tuple[str, ...]) -> bool:
        return value in self.other_keys or not self._broken(value)

    def diagnose(self, value: tuple[str, ...]) -> Diagnosis | None:
        first, second = self._broken(value)[0]
        return (
            None if self.also else Diagnosis("out-of-order", f"{first} must come before {second}.")
        )

    def _broken(self, order: tuple[str, ...]) -> list[Edge]:
        pairs = pairwise(self.key) if self.before is None else self.before
        place = {node: index for index, node in enumerate(order)}
        return [(a, b) for a, b in pairs if not place.get(a, len(order)) < place.get(b, -1)]
