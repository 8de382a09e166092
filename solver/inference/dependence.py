"""Dependence in the numbers of a model, whatever its graph says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from pgmquiz.solver.closed_forms import Real, sum_of_logs
from pgmquiz.solver.errors import QueryError, TooLarge
from pgmquiz.solver.factor import Factor, multiply
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.inference.elimination import distribution
from pgmquiz.solver.inference.enumeration import MAX_WORLDS
from pgmquiz.solver.models import Event, Model


@dataclass(frozen=True)
class Cell:
    """One setting of the three groups. All but `weight` are conditional on `given`."""

    left: Event
    right: Event
    given: Event
    weight: Fraction  # p(left, right, given)
    joint: Fraction
    left_marginal: Fraction
    right_marginal: Fraction

    @property
    def product(self) -> Fraction:
        return self.left_marginal * self.right_marginal


@dataclass(frozen=True)
class Dependence:
    """The joint beside the product of the marginals, for every possible setting of `given`."""

    left: Nodes
    right: Nodes
    given: Nodes
    cells: tuple[Cell, ...]

    @property
    def witness(self) -> Cell | None:
        """A setting at which the two differ."""
        return next((cell for cell in self.cells if cell.joint != cell.product), None)

    @property
    def independent(self) -> bool:
        return self.witness is None

    def information(self, base: int | None = 2) -> Real:
        """The mutual information: in bits, or with `base=None` in nats."""
        return sum_of_logs(((c.weight, c.joint / c.product) for c in self.cells if c.joint), base)


def is_independent(
    model: Model, left: Sequence[str], right: Sequence[str], given: Sequence[str] = ()
) -> bool:
    """Whether p(l, r, g) p(g) = p(l, g) p(r, g) everywhere."""
    joint, with_left, with_right, evidence = _marginals(model, left, right, given)
    one = multiply([joint, evidence], onto=joint.scope)
    other = multiply([with_left, with_right], onto=joint.scope)
    return bool((one.table == other.table).all())


def dependence(
    model: Model, left: Sequence[str], right: Sequence[str], given: Sequence[str] = ()
) -> Dependence:
    return Dependence(
        tuple(left), tuple(right), tuple(given), (*_cells(model, left, right, given),)
    )


def mutual_information(
    model: Model,
    left: Sequence[str],
    right: Sequence[str],
    given: Sequence[str] = (),
    base: int | None = 2,
) -> Real:
    return dependence(model, left, right, given).information(base)


def _marginals(
    model: Model, left: Sequence[str], right: Sequence[str], given: Sequence[str]
) -> list[Factor]:
    if not left or not right:
        raise QueryError("each side of an independence needs at least one node")
    joint = distribution(model, [*given, *left, *right])
    groups = ((*given, *left), (*given, *right), tuple(given))
    return [joint, *(multiply([joint], onto=group) for group in groups)]


def _cells(
    model: Model, left: Sequence[str], right: Sequence[str], given: Sequence[str]
) -> Iterator[Cell]:
    marginals = _marginals(model, left, right, given)
    if marginals[0].table.size > MAX_WORLDS:
        raise TooLarge(f"the joint table of these nodes has more than {MAX_WORLDS:,} cells")
    for setting in model.settings(marginals[0].scope):
        indexes = model.indexes(setting)
        weight, with_left, with_right, evidence = (factor.at(indexes) for factor in marginals)
        if evidence:
            sides = ({node: setting[node] for node in side} for side in (left, right, given))
            one, other, seen = sides
            shares = (weight / evidence, with_left / evidence, with_right / evidence)
            yield Cell(one, other, seen, weight, *shares)
