"""A claim of independence, and the part that asks whether a graph guarantees it."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.parts import YesNo
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.solver.graphs.directed import Dag, Nodes
from pgmquiz.solver.graphs.separation import Separation, separation


class Claim(NamedTuple):
    left: Nodes
    right: Nodes
    given: Nodes = ()

    @property
    def unordered(self) -> Hashable:
        return frozenset(map(frozenset, (self.left, self.right))), frozenset(self.given)


def verdict_part(
    number: int, paths: Separation, caught: NamedMistake | None, **facts: object
) -> YesNo:
    """`caught` is the mistake that would give the other verdict."""
    return YesNo(
        f"claim-{number}",
        paths.value,
        about="independence",
        mistakes={caught: not paths.value} if caught else {},
        block="claim",
        facts={"paths": paths, "trap": caught, **facts},
    )


def verdict_parts(dag: Dag, claims: Iterable[Claim]) -> list[YesNo]:
    """Each catches the subtlest misreading that it can."""
    verdicts = enumerate((separation(dag, *claim) for claim in claims), start=1)
    return [verdict_part(number, paths, trap(paths)) for number, paths in verdicts]
