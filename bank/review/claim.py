"""What every kind of claim about a model can do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from pgmquiz.bank.family import require
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.own.material import present
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.models import BayesNet, Event, RandomField

Drawn = BayesNet | RandomField


class Grounds(NamedTuple):
    """What the solution shows, and the mistake that would lead to the other verdict."""

    facts: Mapping[str, Any]
    mistake: NamedMistake | None = None


@dataclass(frozen=True)
class Claim[M: Drawn]:
    """It is worded by the template's blocks `ask_BLOCK` and `solve_BLOCK`."""

    block: ClassVar[str]

    @classmethod
    def candidates(cls, rng: Rng, model: M, subtle: bool) -> Sequence[Claim[M]]:
        """Claims of this kind, true and false. `subtle` ones may bring in further evidence."""
        raise NotImplementedError

    def topics(self) -> list[tuple[str, Nodes]]:
        """Each node whose independence it turns on, with the evidence."""
        return []

    def restates(self, other: Claim[M]) -> bool:
        return self == other or not set(self.topics()).isdisjoint(other.topics())

    def holds(self, model: M) -> bool:
        """The verdict from the structure, as a student would reach it."""
        raise NotImplementedError

    def grounds(self, model: M) -> Grounds:
        """A proof's facts or a witness. Raises Rejected if the numbers hide a false claim."""
        raise NotImplementedError

    def retest(self, model: M) -> bool:
        """The verdict again, by carrying out what the claim describes."""
        raise NotImplementedError


def happening(model: Drawn, nodes: Sequence[str]) -> Event:
    """Each node at the state that claims speak of, which for a binary node is 1."""
    return {node: present(model.states[node]) for node in nodes}


def visibly_differ(one: Fraction, other: Fraction) -> bool:
    """Whether the two would look different at four figures."""
    return 700 * abs(one - other) > max(one, other)


def require_witness(one: Fraction, other: Fraction) -> None:
    require(
        visibly_differ(one, other),
        "the numbers must show that a false claim is false, or it would be true by coincidence",
    )
