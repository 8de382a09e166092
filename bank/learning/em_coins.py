"""One iteration of EM for a bag of biased coins, each draw being flipped several times."""

from fractions import Fraction

from pgmquiz.bank.family import Family, Problem
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.learning.em_parts import em_problem, recompute, walk
from pgmquiz.bank.learning.mixtures import (
    CASES,
    HIDDEN,
    Mixture,
    Pattern,
    screened,
    split,
    with_restart,
)
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag

_FIGURE = graph_figure(
    Dag({HIDDEN: (), "X_j": (HIDDEN,)}),
    observed=("X_j",),
    at={HIDDEN: (0, 0), "X_j": (1.2, 0)},
    plates={"N": (HIDDEN, "X_j"), "M": ("X_j",)},
)
# By the flips in a draw, the numbers of heads that occur: too spread out for a single coin.
_SPREADS: dict[int, list[tuple[int, ...]]] = {
    3: [(3, 1), (2, 0)],
    4: [(4, 3, 1), (4, 2, 1), (3, 2, 0), (3, 1, 0), (4, 2, 0)],
}

Scene = Mixture  # with one table of rates, which every flip shares; a 1 is heads


def draws_with(heads: int, flips: int, count: int) -> Pattern:
    """The order of the flips makes no difference to EM, so the heads come first."""
    return Pattern("1" * heads + "0" * (flips - heads), count)


def draw(rng: Rng, level: Level) -> Scene:
    flips = 3 if level == "easy" else 4
    heads = rng.pick(_SPREADS[flips])
    counts = split(rng, CASES, len(heads), least=2)
    tally = tuple(draws_with(own, flips, n) for own, n in zip(heads, counts, strict=True))
    ranges = [(70, 80), (40, 60), (20, 30)] if level == "hard" else [(60, 80), (20, 50)]
    rates = rng.shuffled([rng.percent(*own, 10) for own in ranges])
    shares = [Fraction(own, 10) for own in split(rng, 10, len(rates), least=2)]
    scene = Scene(tuple(shares), (tuple(rates),), tally)
    return screened(with_restart(rng, scene) if level == "medium" else scene)


def pose(scene: Scene) -> Problem:
    words = {"case": "draw", "cases": "draws", "kind": "type", "kinds": "types"}
    return em_problem(scene, _FIGURE, **words, ones="heads", values="flips")


FAMILY: Family[Scene] = Family(draw, pose, recompute, walk=walk)
