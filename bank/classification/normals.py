"""Classes with Gaussian features: the models, mistakes and checks that their families share."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import prod, sqrt
from statistics import NormalDist

from pgmquiz.bank.classification.classes import CLASS, class_labels
from pgmquiz.bank.classification.columns import Columns
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import DROP_EXPONENT_HALF, DROP_WIDTH_TERM, SKIP_SHARES
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.measurements import Measure
from pgmquiz.grader.figures import GraphFigure
from pgmquiz.solver.closed_forms import Real, exp, total
from pgmquiz.solver.graphs.directed import numbered
from pgmquiz.solver.learning.gaussian import GaussianClassifier, GaussianScore, LogOdds, Normal
from pgmquiz.solver.learning.naive_bayes import naive_bayes_graph

type Rational = Fraction | int
type ByClass = Sequence[Sequence[Rational]]  # for each class, a number for each feature


def feature_names(count: int) -> tuple[str, ...]:
    return numbered(count) if count > 1 else ("x",)


def classifier(
    shares: Sequence[Rational], means: ByClass, variances: ByClass
) -> GaussianClassifier:
    labels = class_labels(len(shares))
    normals = [list(map(Normal, *own, strict=True)) for own in zip(means, variances, strict=True)]
    return GaussianClassifier(
        dict(zip(labels, shares, strict=True)), dict(zip(labels, normals, strict=True))
    )


@cache
def measured_columns(width: int) -> Columns:
    """The two classes and the features of a built-in story."""
    return Columns(CLASS, class_labels(2), dict.fromkeys(feature_names(width), ()), are_bits=False)


def model_figure(columns: Columns) -> GraphFigure:
    return graph_figure(naive_bayes_graph(columns.target, columns.nodes), observed=columns.features)


def draw_means(rng: Rng, measure: Measure, classes: int) -> list[int]:
    """Near the story's typical means, and in their order."""
    return [mean + rng.between(-1, 1) for mean in measure.means[:classes]]


def wrong_log_odds(odds: LogOdds) -> dict[NamedMistake, Real]:
    """The log-odds under each wrong procedure that changes it."""
    changes = {
        SKIP_SHARES: -odds.shares,
        DROP_WIDTH_TERM: -total(odds.widths),
        DROP_EXPONENT_HALF: total(odds.distances),
    }
    return {mistake: odds.value + change for mistake, change in changes.items() if change != 0}


def plausibility_aim(*scores: GaussianScore) -> dict[str, bool]:
    """A far outlier would be an odd case to classify, and its densities a row of zeros."""
    least = min(as_fraction(score.value) for score in scores)
    return {"the point must be plausible in every class": least >= Fraction(1, 10**5)}


def remoteness(score: GaussianScore) -> Fraction:
    """Half the sum of the squared distances from the means, in standard deviations."""
    return -as_fraction(sum(map(Normal.exponent, score.normals, score.x, strict=True)))


def posterior_from(*against: Real) -> Real:
    """The probability of a class, from the log-odds of each other class against it."""
    return 1 / (1 + total(map(exp, against)))


def float_scores(
    shares: Sequence[Rational],
    means: Sequence[Sequence[Rational | float]],
    variances: Sequence[Sequence[Rational | float]],
    x: Sequence[Rational],
) -> list[float]:
    """Each share times its densities, in floating point and without the solver."""
    return [
        share
        * prod(
            NormalDist(float(m), sqrt(v)).pdf(float(at))
            for m, v, at in zip(centres, spreads, x, strict=True)
        )
        for share, centres, spreads in zip(shares, means, variances, strict=True)
    ]
