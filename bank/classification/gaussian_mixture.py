"""A mixture of Gaussians, run forwards to draw a sample and backwards for a responsibility."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from pgmquiz.bank.classification import normals
from pgmquiz.bank.classification.classes import class_aliases, class_labels, class_names
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import SKIP_SHARES, VARIANCE_AS_DEVIATION
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.parts import Choice, Number, Probability
from pgmquiz.bank.reals import as_fraction, is_rational
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.measurements import STORIES, Measurements
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.closed_forms import Real
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.learning.gaussian import GaussianClassifier, GaussianScore, LogOdds

# The shares in tenths, and the variances, which are squares so that a sample is a short decimal.
_SHAPES: dict[str, tuple[list[tuple[int, ...]], list[tuple[int, ...]]]] = {
    "easy": ([(2, 8), (3, 7), (4, 6)], [(4, 4), (9, 9)]),
    "medium": ([(2, 8), (3, 7), (4, 6)], [(4, 9), (4, 16), (9, 16)]),
    "hard": ([(2, 3, 5), (2, 2, 6), (3, 3, 4), (1, 4, 5)], [(4, 9, 16), (4, 9, 9), (9, 9, 16)]),
}


@dataclass(frozen=True)
class Scene:
    """A mixture on the story's first feature. Components are numbered from 1."""

    story: Measurements
    shares: tuple[Fraction, ...]
    means: tuple[int, ...]
    variances: tuple[int, ...]
    uniform: Fraction
    noise: Fraction  # a draw from the standard normal distribution
    seen: int
    asked_component: str = "1"

    def model(self) -> GaussianClassifier:
        return normals.classifier(self.shares, [*zip(self.means)], [*zip(self.variances)])


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    tenths, variances = (rng.shuffled(rng.pick(choices)) for choices in _SHAPES[level])
    means = normals.draw_means(rng, story.features[0], len(tenths))
    between = [x for x in range(min(means), max(means)) if x not in means]
    return Scene(
        story,
        tuple(Fraction(own, 10) for own in tenths),
        tuple(means),
        tuple(variances),
        uniform=Fraction(10 * rng.between(0, 9) + rng.between(1, 9), 100),
        noise=Fraction(rng.pick([-1, 1]) * rng.between(2, 18), 10),
        seen=rng.pick(between),
        asked_component=rng.pick(class_labels(len(tenths))),
    )


def pose(scene: Scene) -> Problem:
    model, x, asked = scene.model(), [scene.seen], scene.asked_component
    require(scene.uniform not in accumulate(scene.shares), "u must not be the end of an interval")
    names = class_names(scene.story.classes, len(scene.shares))
    component, sample = _simulation(scene, model, names)
    scores = {label: model.score(x, label) for label in names}
    density = _density(scores)
    odds = [model.log_odds(x, label, asked) for label in names if label != asked]
    responsibility = _responsibility(scores[asked], odds, density)
    belief = as_fraction(responsibility.value)
    aims = {
        "the source must be in doubt": Fraction(1, 10) <= belief <= Fraction(9, 10),
        "the value must move the belief": abs(belief - scores[asked].share) >= Fraction(1, 50),
    }
    return Problem(
        [component, sample, density, responsibility],
        identity=(
            scene.shares,
            scene.means,
            scene.variances,
            scene.seen,
            component.value,
            scene.noise,
        ),
        facts={"names": names, "scores": scores, "odds": odds, "belief": belief, "log": log_base()},
        figures={"graph": graph_figure(Dag({"z": (), "x": ("z",)}))},
        aims=aims | normals.plausibility_aim(*scores.values()),
    )


def _simulation(
    scene: Scene, model: GaussianClassifier, names: dict[str, str]
) -> tuple[Choice, Number]:
    drawn, [value] = model.sample(scene.uniform, [scene.noise])
    [normal] = model.normals[drawn.state]
    facts = {"drawn": drawn, "normal": normal}
    aliases = class_aliases(names, "component", "z")
    unrooted = {VARIANCE_AS_DEVIATION: normal.mean + normal.variance * scene.noise}
    return (
        Choice("component", drawn.state, options=tuple(names), aliases=aliases, facts=facts),
        Number(
            "sample", value, exact=is_rational(value), decimal=True, slips=unrooted, facts=facts
        ),
    )


def _density(scores: dict[str, GaussianScore]) -> Number:
    unweighted = sum(score.value / score.share for score in scores.values())
    total = sum(score.value for score in scores.values())
    return Number("density", total, points=2, slips={SKIP_SHARES: unweighted})


def _responsibility(score: GaussianScore, odds: list[LogOdds], density: Number) -> Probability:
    wrong: dict[NamedMistake, list[Real]] = {}
    for index, against in enumerate(odds):
        for mistake, value in normals.wrong_log_odds(against).items():
            wrong.setdefault(mistake, [own.value for own in odds])[index] = value
    return Probability(
        "responsibility",
        normals.posterior_from(*(own.value for own in odds)),
        points=2,
        mistakes={SKIP_NORMALISING: score.value},
        slips={mistake: normals.posterior_from(*own) for mistake, own in wrong.items()},
        follows=(1 / density) * score.value,
    )


def recompute(scene: Scene) -> dict[str, object]:
    """Count the intervals that end below u, and use the standard library's densities."""
    index = sum(end <= scene.uniform for end in accumulate(scene.shares))
    means, variances = [*zip(scene.means)], [*zip(scene.variances)]
    scores = normals.float_scores(scene.shares, means, variances, [scene.seen])
    return {
        "component": str(index + 1),
        "sample": scene.means[index] + scene.variances[index] ** 0.5 * scene.noise,
        "density": sum(scores),
        "responsibility": scores[int(scene.asked_component) - 1] / sum(scores),
    }


FAMILY = Family(draw, pose, recompute)
