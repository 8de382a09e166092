"""Drawing measurements whose means and variances are whole numbers."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, product

from pgmquiz.bank.classification import normals
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.measurements import Measurements
from pgmquiz.grader.exercise import Level

# For each feature, whether the two classes have the same variance.
SAME_VARIANCE = {"easy": [True], "medium": [False], "hard": [True, False]}
# Dividing by twice any of these leaves a short decimal.
_VARIANCES = (1, 2, 4, 5, 8)


@cache
def _deviations(size: int, variance: int) -> list[tuple[int, ...]]:
    """The sets of small whole deviations from a mean that have this variance."""
    candidates = combinations_with_replacement(range(-4, 5), size)
    return [
        own
        for own in candidates
        if not sum(own) and sum(d * d for d in own) == size * variance and len(set(own)) > 2
    ]


def draw_cases(
    rng: Rng, level: Level, story: Measurements
) -> tuple[Sequence[Sequence[Sequence[int]]], tuple[int, ...]]:
    """Those of each class, and a new one."""
    sizes = rng.shuffled([4, rng.pick([5, 6])])
    columns, new_case = [], []
    for measure, same in zip(story.features, rng.shuffled(SAME_VARIANCE[level]), strict=False):
        means = normals.draw_means(rng, measure, 2)
        spreads = zip(means, _draw_deviations(rng, sizes, same), strict=True)
        columns.append([[centre + deviation for deviation in own] for centre, own in spreads])
        # Near the midpoint of the means, where the variances and the shares can tip the balance.
        new_case.append((sum(means) + rng.between(-2, 3)) // 2)
    cases = tuple(tuple(zip(*own, strict=True)) for own in zip(*columns, strict=True))
    return cases, tuple(new_case)


@cache
def _variance_pairs(sizes: tuple[int, ...], same: bool) -> list[tuple[int, int]]:
    """Variances for classes of these sizes that are the same, or else far apart."""
    possible = product(*([v for v in _VARIANCES if _deviations(size, v)] for size in sizes))
    return [(a, b) for a, b in possible if (a == b if same else max(a, b) >= 2 * min(a, b))]


def _draw_deviations(rng: Rng, sizes: Sequence[int], same: bool) -> list[list[int]]:
    """One feature's deviations in each class."""
    variances = rng.pick(_variance_pairs(tuple(sizes), same))
    return [rng.shuffled(rng.pick(own)) for own in map(_deviations, sizes, variances, strict=True)]
