"""Drawing two features that share enough information to be measured by hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations

from pgmquiz.bank.conditioning.focus import in_focus
from pgmquiz.bank.conditioning.information import (
    pointwise_bits,
    shared_bits,
)
from pgmquiz.bank.family import Rejected
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes, Feature
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.inference.enumeration import weight_table
from pgmquiz.solver.models import BINARY, BayesNet, Event

PAIR = ("x1", "x2")
# The terms of the sum partly cancel. Below this many bits, four figures in the working would not
# give three in the answer.
LEAST_BITS = 0.1
_LEAST_LOG = 0.2  # nearer to 0, rounding the ratio first would spoil its logarithm
_TRIES = 30
_PERCENTS_BY_LEANING = ((10, 20), (30, 70), (80, 90))


@dataclass(frozen=True)
class Scene:
    """The network is on the `pair` alone, or it also has their common parent, the class.

    In a story the class is y, which counts from 1.
    """

    story: Classes | None
    features: Sequence[Feature]
    net: BayesNet
    classes: Sequence[str] = ()
    asks_conditional: bool = False
    pair: Nodes = PAIR
    focus: Event = field(default_factory=dict)  # the cell whose logarithm is asked

    @property
    def cause(self) -> str | None:
        return next((node for node in self.net.states if node not in self.pair), None)

    @property
    def cell(self) -> Event:
        return in_focus(self.focus, *self.pair)


def class_network(shares: Sequence[Fraction], rates: Sequence[Sequence[Fraction]]) -> BayesNet:
    """From the share of each class, and each feature's chance of being 1 in each class."""
    labels = [str(number) for number in range(1, len(shares) + 1)]
    rows = {x: [(1 - rate, rate) for rate in own] for x, own in zip(PAIR, rates, strict=True)}
    states = {"y": labels, **dict.fromkeys(PAIR, BINARY)}
    return BayesNet(states, dict.fromkeys(PAIR, ("y",)), {"y": [shares], **rows})


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    propose = {"easy": _no_classes, "medium": _two_classes, "hard": _three_classes}[level]
    for _ in range(_TRIES):
        scene = propose(rng, story, rng.sample(story.features, 2))
        if scene and survives_rounding(scene):
            return scene
    raise Rejected("the features must share enough information")


def _no_classes(rng: Rng, story: Classes, features: Sequence[Feature]) -> Scene | None:
    first, second = (feature.leaning for feature in features)
    pairs = combinations(range(len(first)), 2)
    agreement = sum((first[i] - first[j]) * (second[i] - second[j]) for i, j in pairs)
    if abs(agreement) < 3:  # the story does not say which way they are linked
        return None
    rates = sorted([rng.percent(10, 40), rng.percent(60, 90)], reverse=agreement < 0)
    net = BayesNet.binary({"x1": ([], [rng.percent(20, 80, 10)]), "x2": (["x1"], rates)})
    return Scene(story, features, net)


def _two_classes(rng: Rng, story: Classes, features: Sequence[Feature]) -> Scene | None:
    one, other = rng.sample(range(len(story.classes)), 2)
    leads = [feature.leaning[one] - feature.leaning[other] for feature in features]
    if not all(leads):
        return None
    rates = [sorted([rng.percent(10, 30), rng.percent(70, 90)], reverse=own > 0) for own in leads]
    share = rng.percent(20, 80, 10)
    net = class_network([share, 1 - share], rates)
    return Scene(story, features, net, (story.classes[one], story.classes[other]))


def _three_classes(rng: Rng, story: Classes, features: Sequence[Feature]) -> Scene:
    rates = [[rng.percent(*_PERCENTS_BY_LEANING[own], 10) for own in f.leaning] for f in features]
    shares = [rng.percent(10, 40, 10), rng.percent(20, 50, 10)]
    net = class_network(rng.shuffled([*shares, 1 - sum(shares, Fraction(0))]), rates)
    return Scene(story, features, net, story.classes, asks_conditional=True)


def survives_rounding(scene: Scene) -> bool:
    table = weight_table(scene.net)
    is_enough = shared_bits(table, scene.pair) >= LEAST_BITS
    return is_enough and abs(pointwise_bits(table, scene.cell)) >= _LEAST_LOG
