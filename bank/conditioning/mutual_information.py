"""The joint table of two binary features, and how many bits they share."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import log, log2

from pgmquiz.bank.family import Family, Problem, Rejected
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import Term, ln, vector_of
from pgmquiz.bank.mistakes.classification import FEATURES_INDEPENDENT
from pgmquiz.bank.mistakes.enumeration import (
    ASSUME_INDEPENDENCE,
    IGNORE_THE_CLASS,
    INFORMATION_IN_NATS,
    UNWEIGHTED_AVERAGE,
    UNWEIGHTED_LOGS,
)
from pgmquiz.bank.networks import numbers_of
from pgmquiz.bank.parts import Number, Table, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import STORIES, Classes, Feature
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.closed_forms import sum_of_logs
from pgmquiz.solver.inference.dependence import Cell, Dependence, dependence, mutual_information
from pgmquiz.solver.inference.enumeration import WeightTable, weight_table
from pgmquiz.solver.models import BINARY, BayesNet

PAIR = ("x1", "x2")
# The terms of the sum partly cancel. Below this many bits, four figures in the working would not
# give three in the answer.
_LEAST_BITS = 0.1
_LEAST_LOG = 0.2  # nearer to 0, rounding the ratio first would spoil its logarithm
_TRIES = 30
_PERCENTS_BY_LEANING = ((10, 20), (30, 70), (80, 90))


@dataclass(frozen=True)
class Scene:
    """The network is x1 → x2, or with `classes` it is x1 ← y → x2, where y counts from 1."""

    story: Classes
    features: Sequence[Feature]
    net: BayesNet
    classes: Sequence[str] = ()
    asks_conditional: bool = False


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
        if scene and _survives_rounding(weight_table(scene.net)):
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


def _marginal(table: WeightTable, nodes: Sequence[str]) -> list[Fraction]:
    weights: dict[tuple[str, ...], Fraction] = {}
    for row in table.rows:
        case = tuple([row.world[node] for node in nodes])
        weights[case] = weights.get(case, 0) + row.weight
    return list(weights.values())


def _entropy(table: WeightTable, *nodes: str) -> float:
    return -sum(own * log2(own) for own in map(float, _marginal(table, nodes)) if own)


def _bits(table: WeightTable, *given: str) -> float:
    """The information by way of entropies, in floating point."""
    apart = sum(_entropy(table, node, *given) for node in PAIR)
    return apart - _entropy(table, *PAIR, *given) - _entropy(table, *given)


def _pointwise(table: WeightTable) -> float:
    return log2(_marginal(table, PAIR)[-1]) - sum(log2(_marginal(table, [x])[1]) for x in PAIR)


def _survives_rounding(table: WeightTable) -> bool:
    return _bits(table) >= _LEAST_BITS and abs(_pointwise(table)) >= _LEAST_LOG


def _identity(scene: Scene) -> Hashable:
    """The order in which the classes, or the features within a class, are listed is left out."""
    net = scene.net
    if not scene.classes:
        return numbers_of(net)
    shares, *rates = net.tables["y"].values, *(net.tables[x].values[1::2] for x in PAIR)
    return min(tuple(sorted(zip(shares, *own, strict=True))) for own in (rates, rates[::-1]))


def pose(scene: Scene) -> Problem:
    net, table = scene.net, weight_table(scene.net)
    pair = dependence(net, PAIR[:1], PAIR[1:])
    joint = _joint(scene, pair.cells, table)
    marginals = _marginals(pair.cells[-1], joint)
    logs = _logs(pair, joint, marginals, bool(scene.classes))
    if scene.asks_conditional:
        logs.append(_conditional(net, table))
    ratios = [cell.joint / cell.product for cell in pair.cells]
    return Problem(
        [joint, marginals, *logs],
        identity=_identity(scene),
        facts={
            "cells": pair.cells,
            "ways": [table.share({**c.left, **c.right}).matches for c in pair.cells],
            "terms": [
                (cell, ratio, log2(ratio), cell.joint * log2(ratio))
                for cell, ratio in zip(pair.cells, ratios, strict=True)
            ],
            "entropies": [_entropy(table, *nodes) for nodes in (PAIR[:1], PAIR[1:], PAIR)],
        },
        figures={"graph": graph_figure(net.graph)},
    )


def _square(values: Sequence[Fraction]) -> list[Sequence[Fraction]]:
    return [values[:2], values[2:]]


def _cell(joint: Table, index: int) -> Term:
    return joint.entry(index // 2).entry(index % 2)


def _joint(scene: Scene, cells: Sequence[Cell], table: WeightTable) -> Table:
    multiplies = FEATURES_INDEPENDENT if scene.classes else ASSUME_INDEPENDENCE
    slips = {}
    if scene.classes:
        within = [row.weight / row.entries[0] for row in table.rows]
        averages = [Fraction(sum(within[index::4]), len(scene.classes)) for index in range(4)]
        slips[UNWEIGHTED_AVERAGE] = _square(averages)
    return Table(
        "joint",
        _square([cell.joint for cell in cells]),
        points=2,
        decimal=True,
        probability=True,
        labels=BINARY,
        mistakes={multiplies: _square([cell.product for cell in cells])},
        slips=slips,
    )


def _marginals(ones: Cell, joint: Table) -> Vector:
    return Vector(
        "marginals",
        (ones.left_marginal, ones.right_marginal),
        labels=PAIR,
        decimal=True,
        probability=True,
        follows=vector_of([_cell(joint, index) + _cell(joint, 3) for index in (2, 1)]),
    )


def _logs(pair: Dependence, joint: Table, marginals: Vector, has_classes: bool) -> list[Number]:
    """The logarithm at one cell, and the average over all four."""
    first, second = ((1 - marginals.entry(index), marginals.entry(index)) for index in (0, 1))
    follow = [ln(_cell(joint, i) / (first[i // 2] * second[i % 2])) / ln(2) for i in range(4)]
    ratios = [cell.joint / cell.product for cell in pair.cells]
    nats = sum(cell.joint * log(ratio) for cell, ratio in zip(pair.cells, ratios, strict=True))
    pointwise = Number(
        "pointwise",
        sum_of_logs([(1, ratios[-1])], base=2),
        decimal=True,
        slips={INFORMATION_IN_NATS: _short(log(ratios[-1]))},
        follows=follow[-1],
    )
    information = Number(
        "information",
        pair.information(),
        points=2,
        decimal=True,
        mistakes={FEATURES_INDEPENDENT: 0} if has_classes else {},
        slips={INFORMATION_IN_NATS: _short(nats), UNWEIGHTED_LOGS: _short(sum(map(log2, ratios)))},
        follows=sum(_cell(joint, index) * own for index, own in enumerate(follow)),
    )
    return [pointwise, information]


def _conditional(net: BayesNet, table: WeightTable) -> Number:
    within = mutual_information(net, PAIR[:1], PAIR[1:], ["y"])
    mistakes = {IGNORE_THE_CLASS: _short(_bits(table))}
    return Number("conditional", within, decimal=True, mistakes=mistakes)


def _short(value: float) -> Fraction:
    """A wrong answer need not be exact, and a closed form would be slow to print and to read."""
    return Fraction(f"{value:.6g}")


def recompute(scene: Scene) -> dict[str, object]:
    table = weight_table(scene.net)
    return {
        "joint": _square(_marginal(table, PAIR)),
        "marginals": [_marginal(table, [node])[1] for node in PAIR],
        "pointwise": _pointwise(table),
        "information": _bits(table),
        "conditional": _bits(table, "y") if scene.classes else None,
    }


FAMILY = Family(draw, pose, recompute)
