"""A mixture to improve by EM: a hidden class, with children that each have two states."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, pairwise
from math import isclose, log, prod
from typing import NamedTuple

from pgmquiz.bank.family import screen
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.graphs.directed import Nodes, numbered
from pgmquiz.solver.models import BINARY, BayesNet, Event

HIDDEN = "Z"
CASES = 10  # in every drawn data set, so that the divisions are easy

Rates = tuple[tuple[Fraction, ...], ...]


class Pattern(NamedTuple):
    """The children's values, how many cases have them, and their class if it was recorded."""

    bits: str
    cases: int
    label: str | None = None


class Names(NamedTuple):
    """What an instructor calls things. `values` are each child's states for the bits 0 and 1."""

    hidden: str
    classes: Nodes
    children: Nodes
    values: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Mixture:
    """`rates` has each class's chance of a 1, for each child or once for all of them.

    `restart` gives each of those tables one rate for every class, as a second start. `outcomes`
    are the options for what EM does from there.
    """

    shares: tuple[Fraction, ...]
    rates: Rates
    tally: tuple[Pattern, ...]
    restart: tuple[Fraction, ...] = ()
    outcomes: tuple[str, ...] = ("stay", "pool", "separate", "best")
    names: Names | None = None

    @property
    def hidden(self) -> str:
        return self.names.hidden if self.names else HIDDEN

    @cached_property
    def classes(self) -> Nodes:
        return self.names.classes if self.names else numbered(len(self.shares), "")

    @cached_property
    def children(self) -> Nodes:
        return self.names.children if self.names else numbered(len(self.tally[0].bits), "X")

    @cached_property
    def values(self) -> dict[str, Sequence[str]]:
        """Each child's states. Its rates are for the second."""
        if self.names:
            return dict(zip(self.children, self.names.values, strict=True))
        return dict.fromkeys(self.children, BINARY)

    @property
    def is_shared(self) -> bool:
        return len(self.rates) == 1

    @property
    def has_labels(self) -> bool:
        return any(pattern.label for pattern in self.tally)

    @cached_property
    def rows(self) -> list[Event]:
        return [row for own in self.tally for row in [self.event(own)] * own.cases]

    @property
    def network(self) -> BayesNet:
        hidden, children = self.hidden, self.children
        tables = [[(1 - rate, rate) for rate in own] for own in self.rates]
        return BayesNet(
            {hidden: self.classes, **self.values},
            dict.fromkeys(children, (hidden,)),
            {hidden: [self.shares]} | {x: tables[self.table_of(j)] for j, x in enumerate(children)},
            shared=[children] if self.is_shared else (),
        )

    @cached_property
    def restarted(self) -> Mixture:
        return replace(self, rates=tuple((rate,) * len(self.shares) for rate in self.restart))

    @cached_property
    def frequencies(self) -> list[Fraction]:
        """For each table, the fraction of ones among all the values that it governs."""
        seen = [
            "".join(self.governed(own, t) * own.cases for own in self.tally) for t in self.tables
        ]
        return [Fraction(bits.count("1"), len(bits)) for bits in seen]

    @property
    def identity(self) -> Hashable:
        """The same however the children or the unrecorded classes are numbered."""
        return frozenset(
            (
                frozenset(zip(self.shares, rates, strict=True)),
                frozenset(
                    (_ones_last(self.governed(own, t)), _ones_last(own.bits), *own[1:])
                    for own in self.tally
                ),
            )
            for t, rates in enumerate(self.rates)
        )

    @property
    def tables(self) -> range:
        return range(len(self.rates))

    @cached_property
    def update(self) -> Update:
        return _by_formulas(self)

    def event(self, pattern: Pattern) -> Event:
        bits = zip(self.values.items(), pattern.bits, strict=True)
        seen = {child: states[int(bit)] for (child, states), bit in bits}
        return seen | ({self.hidden: pattern.label} if pattern.label else {})

    def table_of(self, child: int) -> int:
        return 0 if self.is_shared else child

    def governed(self, pattern: Pattern, table: int) -> str:
        return pattern.bits if self.is_shared else pattern.bits[table]


def _ones_last(bits: str) -> str:
    return "".join(sorted(bits))


class Update(NamedTuple):
    """One iteration in floating point, with the log-likelihood before and after."""

    weights: list[list[float]]
    shares: list[float]
    rates: list[list[float]]
    before: float
    after: float
    smallest_joint: float


def _by_formulas(mixture: Mixture) -> Update:
    """The textbook formulas for a mixture, which need no network and no solver."""
    tally, classes = mixture.tally, range(len(mixture.shares))
    old_rates = [list(map(float, own)) for own in mixture.rates]
    old = _joints(mixture, list(map(float, mixture.shares)), old_rates)
    weights = [[joint / sum(row) for joint in row] for row in old]
    masses = [[own.cases * q[k] for own, q in zip(tally, weights, strict=True)] for k in classes]
    shares = [sum(own) / sum(map(sum, masses)) for own in masses]
    rates = []
    for table in mixture.tables:
        means = [(bits := mixture.governed(own, table)).count("1") / len(bits) for own in tally]
        rates.append([_dot(own, means) / sum(own) for own in masses])
    new = _joints(mixture, shares, rates)
    before, after = (
        _dot([own.cases for own in tally], [log(sum(row)) for row in joints])
        for joints in (old, new)
    )
    return Update(weights, shares, rates, before, after, min(filter(None, chain(*new))))


def _joints(mixture: Mixture, shares: list[float], rates: list[list[float]]) -> list[list[float]]:
    def joint(pattern: Pattern, k: int) -> float:
        own = (rates[mixture.table_of(j)][k] for j in range(len(pattern.bits)))
        chances = (r if bit == "1" else 1 - r for r, bit in zip(own, pattern.bits, strict=True))
        return shares[k] * prod(chances) if pattern.label in (None, classes[k]) else 0.0

    classes = mixture.classes
    return [[joint(pattern, k) for k in range(len(shares))] for pattern in mixture.tally]


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    return sum(one * other for one, other in zip(left, right, strict=True))


def aims(mixture: Mixture) -> dict[str, bool]:
    update = mixture.update
    stuck = mixture.restart and not mixture.has_labels
    # A log-likelihood above -100 is marked to within 0.1 at worst, and one above -1000 to within 1.
    tolerance = 10.0 ** (len(str(int(-update.before))) - 3)
    return {
        "the records must not all be alike, or nothing tells the classes apart": (
            len({own.bits for own in mixture.tally}) > 1
        ),
        "the log-likelihood must rise by much more than its tolerance": (
            update.after - update.before >= max(0.5, 5 * tolerance)
        ),
        "no new rate may be so near 0 or 1 that rounding it spoils the working": (
            _survives_rounding(mixture, update)
        ),
        "no joint probability may be awkwardly small": (
            update.smallest_joint
            >= (1e-4 if not mixture.names else 0.1 ** (4 + len(mixture.children)))
        ),
        "the symmetric start must do visibly worse": (
            not stuck or update.after - mixture.restarted.update.after >= 0.2
        ),
    }


def _survives_rounding(mixture: Mixture, update: Update) -> bool:
    """One minus a rate near 1 keeps few figures. An instructor's data may leave no other choice."""
    if not mixture.names:
        return all(0.1 <= rate <= 0.95 for own in update.rates for rate in own)
    return all(
        frequency > 0.85 or all(rate <= 0.95 or isclose(rate, 1) for rate in own)
        for frequency, own in zip(mixture.frequencies, update.rates, strict=True)
    )


def screened[MixtureT: Mixture](mixture: MixtureT) -> MixtureT:
    screen(aims(mixture))
    return mixture


def with_restart[MixtureT: Mixture](rng: Rng, mixture: MixtureT) -> MixtureT:
    """Add a symmetric start. Half are near the data's frequencies, where EM may not move at all."""
    near = rng.chance(0.5)
    restart = [round(own, 1) if near else rng.percent(30, 70, 10) for own in mixture.frequencies]
    # With recorded classes EM may well find the best fit, so that would be no wrong option.
    outcomes = [own for own in mixture.outcomes if own != "best" or not mixture.has_labels]
    return replace(mixture, restart=tuple(restart), outcomes=tuple(rng.shuffled(outcomes)))


def split(rng: Rng, total: int, pieces: int, least: int = 1) -> list[int]:
    """Whole numbers that add up to `total`, none of them below `least`."""
    spare = total - pieces * (least - 1)
    cuts = sorted(rng.sample(range(1, spare), pieces - 1))
    return [high - low + least - 1 for low, high in pairwise([0, *cuts, spare])]
