"""Gaussian naive Bayes, of which a mixture of Gaussians is the case with one feature.

N(m, v) takes a variance. A feature's value may be a sympy symbol, which gives a formula.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from operator import mul

from pgmquiz.solver.closed_forms import (
    ClosedForm,
    Real,
    exp,
    real,
    sqrt,
    sum_of_logs,
    symbolic,
    total,
)
from pgmquiz.solver.errors import ModelError, QueryError, Undefined, suggest
from pgmquiz.solver.exact import Numeric, exact
from pgmquiz.solver.inference.sampling import Draw, draw

type Point = Sequence[Numeric | ClosedForm]


class Normal:
    def __init__(self, mean: Numeric, variance: Numeric) -> None:
        self.mean, self.variance = exact(mean), exact(variance)
        if self.variance <= 0:
            raise ModelError(f"a variance must be positive, not {variance}")

    def __repr__(self) -> str:
        return f"Normal({self.mean}, {self.variance})"

    @property
    def deviation(self) -> Real:
        """The standard deviation."""
        return sqrt(self.variance)

    def exponent(self, x: Numeric | ClosedForm) -> Real:
        return -((real(x) - self.mean) ** 2) / (2 * self.variance)

    def density(self, x: Numeric | ClosedForm) -> Real:
        return exp(self.exponent(x)) / sqrt(2 * self.variance * symbolic().pi)


@dataclass(frozen=True)
class Moments:
    """One feature within one class."""

    values: tuple[Fraction, ...]
    mean: Fraction
    squares: Fraction  # the sum of squared deviations from the mean
    unbiased: bool = False

    @property
    def deviations(self) -> tuple[Fraction, ...]:
        return tuple(value - self.mean for value in self.values)

    @property
    def divisor(self) -> int:
        """n for the estimate by maximum likelihood, and n - 1 for the unbiased one."""
        return len(self.values) - self.unbiased

    @property
    def variance(self) -> Fraction:
        return self.squares / self.divisor


@dataclass(frozen=True)
class GaussianScore:
    """p(class, x): the share of the class times one density for each feature."""

    label: str
    share: Fraction
    normals: tuple[Normal, ...]
    x: tuple[Real, ...]

    @cached_property
    def value(self) -> Real:
        return reduce(mul, map(Normal.density, self.normals, self.x, strict=True), self.share)


@dataclass(frozen=True)
class LogOdds:
    """log p(one | x) - log p(other | x), in its three kinds of term."""

    shares: Real
    widths: tuple[Real, ...]  # for each feature, minus half the log of the variance ratio
    distances: tuple[Real, ...]
    one: GaussianScore = field(compare=False)
    other: GaussianScore = field(compare=False)

    @property
    def prior_odds(self) -> Fraction:
        return self.one.share / self.other.share

    @cached_property
    def value(self) -> Real:
        distances = (
            own if isinstance(own, Fraction) else symbolic().expand(own) for own in self.distances
        )
        return total([self.shares, *self.widths, *distances])


class GaussianClassifier:
    """Each class has a share, and one Normal for each feature."""

    def __init__(
        self, shares: Mapping[str, Numeric], normals: Mapping[str, Sequence[Normal]]
    ) -> None:
        self.shares = {label: exact(share) for label, share in shares.items()}
        self.normals = {label: tuple(own) for label, own in normals.items()}
        if sum(self.shares.values()) != 1 or min(self.shares.values()) <= 0:
            raise ModelError("the shares of the classes must be positive and sum to 1")
        if self.normals.keys() != self.shares.keys() or len(set(map(len, normals.values()))) > 1:
            raise ModelError("every class needs a share, and one Normal for each feature")

    def score(self, x: Point, label: str) -> GaussianScore:
        if label not in self.shares:
            raise QueryError(f"there is no class '{label}'; {suggest(label, self.shares)}")
        if len(x) != len(self.normals[label]):
            raise QueryError(f"a case needs {len(self.normals[label])} features, not {len(x)}")
        return GaussianScore(label, self.shares[label], self.normals[label], tuple(map(real, x)))

    def log_odds(self, x: Point, one: str, other: str) -> LogOdds:
        top, bottom = self.score(x, one), self.score(x, other)
        pairs = list(zip(top.normals, bottom.normals, top.x, strict=True))
        return LogOdds(
            sum_of_logs([(1, top.share / bottom.share)]),
            tuple(sum_of_logs([(Fraction(-1, 2), a.variance / b.variance)]) for a, b, _ in pairs),
            tuple(a.exponent(value) - b.exponent(value) for a, b, value in pairs),
            top,
            bottom,
        )

    def posterior(self, x: Point, label: str) -> Real:
        """p(label | x), which for a mixture is the responsibility of that component."""
        return 1 / total(exp(self.log_odds(x, c, label).value) for c in self.shares)

    def best(self, x: Sequence[Numeric]) -> tuple[str, ...]:
        """The most probable class, or all of those that tie."""
        labels = self.shares
        return tuple(c for c in labels if all(self.log_odds(x, c, d).value >= 0 for d in labels))

    def sample(self, uniform: Numeric, noise: Sequence[Numeric]) -> tuple[Draw, list[Real]]:
        """Draw a class with `uniform`, then each feature from a given standard normal number."""
        drawn = draw("class", {}, self.shares, uniform)
        if len(noise) != len(normals := self.normals[drawn.state]):
            raise QueryError(f"a sample needs {len(normals)} normal numbers, not {len(noise)}")
        pairs = zip(normals, map(exact, noise), strict=True)
        return drawn, [n.mean + n.deviation * z for n, z in pairs]


@dataclass(frozen=True)
class GaussianFit:
    moments: Mapping[str, tuple[Moments, ...]]
    classifier: GaussianClassifier


def fit_gaussian(
    cases: Mapping[str, Sequence[Sequence[Numeric | None]]],
    unbiased: bool = False,
    pooled: bool = False,
) -> GaussianFit:
    """Fit from the cases of each class. A variance divides by n, or by n - 1 if `unbiased`.

    If `pooled`, each feature has one variance for all the classes. None is a value that was not
    recorded.
    """
    widths = {len(case) for own in cases.values() for case in own}
    if len(widths) != 1 or not all(cases.values()):
        raise ModelError("every class needs at least one case, and every case the same features")
    moments = {
        label: tuple(_moments(column, unbiased) for column in zip(*own, strict=True))
        for label, own in cases.items()
    }
    normals: dict[str, list[Normal]] = {label: [] for label in cases}
    for label, own in moments.items():
        for feature, fitted in enumerate(own):
            pool = [others[feature] for others in moments.values()] if pooled else [fitted]
            if not (squares := sum((part.squares for part in pool), Fraction(0))):
                raise Undefined(f"feature {feature + 1} has no spread in class {label}")
            divisor = sum(part.divisor for part in pool)
            normals[label].append(Normal(fitted.mean, squares / divisor))
    size = sum(map(len, cases.values()))
    shares = {label: Fraction(len(own), size) for label, own in cases.items()}
    return GaussianFit(moments, GaussianClassifier(shares, normals))


def _moments(column: Sequence[Numeric | None], unbiased: bool) -> Moments:
    if not (values := tuple(exact(own) for own in column if own is not None)):
        raise Undefined("every feature must be recorded at least once in each class")
    mean = sum(values, Fraction(0)) / len(values)
    return Moments(
        values, mean, sum(((value - mean) ** 2 for value in values), Fraction(0)), unbiased
    )
