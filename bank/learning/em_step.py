"""One iteration of EM for a hidden class with two observed children."""

from dataclasses import dataclass, field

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
from pgmquiz.bank.stories.hidden_classes import STORIES, HiddenClasses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag

_FIGURE = graph_figure(
    Dag({HIDDEN: (), "X1": (HIDDEN,), "X2": (HIDDEN,)}),
    observed=("X1", "X2"),
    at={HIDDEN: (0.5, 0), "X1": (0, 0.9), "X2": (1, 0.9)},
    plates={"N": (HIDDEN, "X1", "X2")},
)


@dataclass(frozen=True)
class Scene(Mixture):
    """Two classes and two children."""

    story: HiddenClasses = field(kw_only=True)


def draw(rng: Rng, level: Level) -> Scene:
    share = rng.percent(20, 80, 10)
    rates = tuple(
        (rng.percent(50, 80, 10), rng.percent(10, 40, 10))
        for _ in range(1 if level == "easy" else 2)
    )
    scene = Scene((share, 1 - share), rates, _tally(rng, level), story=rng.pick(STORIES))
    return screened(scene if level == "easy" else with_restart(rng, scene))


def _tally(rng: Rng, level: Level) -> tuple[Pattern, ...]:
    """The two children agree more often than not, as they would with a common cause."""
    mixed = ["10", "01"] if level == "medium" else [rng.pick(["10", "01"])]
    odd = [Pattern(bits, rng.between(1, 3 if level == "easy" else 2)) for bits in mixed]
    recorded = []
    if level == "hard":
        first, second = rng.pick([("11", "00"), ("11", "01"), ("11", "10"), ("10", "00")])
        recorded = [Pattern(first, 1, "1"), Pattern(second, 1, "2")]
    both, neither = split(rng, CASES - sum(own.cases for own in odd + recorded), 2)
    return Pattern("11", both), *odd, Pattern("00", neither), *recorded


def pose(scene: Scene) -> Problem:
    words = {"case": scene.story.case, "cases": scene.story.cases, "kind": "class"}
    return em_problem(scene, _FIGURE, **words, kinds="classes", ones="ones", values="values")


FAMILY: Family[Scene] = Family(draw, pose, recompute, walk=walk)
