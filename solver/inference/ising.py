"""The Ising model in closed form.

Spins are -1 or +1, and a configuration weighs exp(beta * sum of xi xj + h * sum of xi), with each
edge counted once. So h > 0 favours +1.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby, product

from pgmquiz.solver.closed_forms import ClosedForm, Real, exp, real, total
from pgmquiz.solver.errors import QueryError, TooLarge, check_nodes
from pgmquiz.solver.exact import Numeric
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.inference.enumeration import MAX_WORLDS, check_apart

Spins = Mapping[str, int]


@dataclass(frozen=True)
class Level:
    """The `count` configurations with this sum over the edges and this sum of spins."""

    agreement: int
    magnetisation: int
    count: int
    weight: Real  # of each of them


@dataclass(frozen=True)
class IsingSum:
    """The weight of the configurations that agree with `given`. With nothing given, it is Z."""

    given: Spins
    levels: tuple[Level, ...]

    def without_field(self) -> list[Level]:
        """The levels merged by their sum over the edges, which alone sets a weight if h is 0."""
        groups = (list(own) for _, own in groupby(self.levels, lambda level: level.agreement))
        return [replace(own[0], count=sum(level.count for level in own)) for own in groups]

    @cached_property
    def counts(self) -> Counter[Real]:
        """How many configurations have each weight."""
        counts = Counter[Real]()
        for level in self.levels:
            counts[level.weight] += level.count
        return counts

    @cached_property
    def value(self) -> Real:
        return total(count * weight for weight, count in self.counts.items())


@dataclass(frozen=True)
class IsingProbability:
    joint: IsingSum
    evidence: IsingSum

    @cached_property
    def value(self) -> Real:
        # sympy would not see that a half of Z, over Z, is 1/2.
        top, bottom = self.joint.counts, self.evidence.counts
        shares = {Fraction(top[weight], count) for weight, count in bottom.items()}
        return shares.pop() if len(shares) == 1 else self.joint.value / self.evidence.value


@dataclass(frozen=True)
class Ising:
    """`beta` and `h` are numbers, or sympy expressions."""

    graph: UndirectedGraph
    beta: Numeric | ClosedForm = 1
    h: Numeric | ClosedForm = 0

    def partition_function(self) -> IsingSum:
        return self.weight({})

    def probability(self, query: Spins, given: Spins | None = None) -> IsingProbability:
        given = given or {}
        check_apart(query, given)
        return IsingProbability(self.weight({**query, **given}), self.weight(given))

    def weight(self, given: Spins) -> IsingSum:
        graph = self.graph
        check_nodes(given, graph.position)
        if not set(given.values()) <= {-1, 1}:
            raise QueryError("a spin is -1 or +1")
        if 2 ** (len(graph.nodes) - len(given)) > MAX_WORLDS:
            raise TooLarge(f"there are more than {MAX_WORLDS:,} configurations to list")
        edges = [(graph.position[one], graph.position[other]) for one, other in graph.edges]
        counts = Counter(
            (sum([spins[i] * spins[j] for i, j in edges]), sum(spins))
            for spins in product(*[[given[n]] if n in given else [-1, 1] for n in graph.nodes])
        )
        beta, h = real(self.beta), real(self.h)
        levels = (Level(a, m, n, exp(beta * a + h * m)) for (a, m), n in sorted(counts.items()))
        return IsingSum(given, tuple(levels))
