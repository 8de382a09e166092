"""The partition function: potentials give weights, and only dividing by Z gives probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import Positions, graph_figure
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING, SUM_OVER_EVIDENCE
from pgmquiz.bank.mistakes.undirected import (
    ADD_POTENTIALS,
    POTENTIAL_IS_PROBABILITY,
    SCALE_MATTERS,
    SUM_EACH_POTENTIAL,
)
from pgmquiz.bank.parts import Ask, Choice, Count, Exact, Probability
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.sums import sum_out, weigh_world
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.factor import Factor
from pgmquiz.solver.graphs.directed import numbered
from pgmquiz.solver.inference.elimination import eliminate, partition_function, probability
from pgmquiz.solver.inference.enumeration import Enumeration, WeightTable, weight_table
from pgmquiz.solver.models import BINARY, Event, RandomField

EFFECTS = ("same", "larger", "smaller", "depends")

_EFFECT_WORDS = {
    "same": ["same", "the same", "stays the same", "unchanged", "no change", "nothing"],
    "larger": ["larger", "bigger", "increases"],
    "smaller": ["smaller", "decreases"],
    "depends": ["depends", "it depends"],
}

_CHAIN = {"x1": (0, 0), "x2": (1, 0), "x3": (2, 0)}
_SQUARE = {"x1": (0, 0), "x2": (1, 0), "x3": (1, 1), "x4": (0, 1)}
_KITE = {"x1": (0, 0), "x2": (0, 1), "x3": (0.9, 0.5), "x4": (1.9, 0.5)}


@dataclass(frozen=True)
class Scene:
    field: RandomField
    world: Event
    query: Event
    given: Event
    multipliers: Mapping[int, int]  # by the position of the potential
    effects: tuple[str, ...] = EFFECTS  # the order of the last part's options
    at: Positions | None = None


def agreement(same: int, different: int) -> list[int]:
    """The potential on two binary nodes that asks only whether they agree."""
    return [same, different, different, same]


def draw(rng: Rng, level: Level) -> Scene:
    at: Positions
    if level == "easy":
        at, scopes = _CHAIN, [["x1", "x2"], ["x2", "x3"]]
        tables = [agreement(*rng.sample(range(1, 6), 2)) for _ in scopes]
        asked, seen = ([node] for node in rng.shuffled(["x1", "x3"]))
    elif level == "medium":
        at, scopes = _SQUARE, [["x1", "x2"], ["x2", "x3"], ["x3", "x4"], ["x1", "x4"]]
        tables = [agreement(*rng.shuffled([1, rng.between(2, 4)])) for _ in scopes]
        asked, seen = rng.shuffled([["x1", "x3"], ["x2", "x4"]])
    else:
        at, scopes = _KITE, [["x1", "x2", "x3"], ["x3", "x4"], [rng.pick(["x1", "x2", "x4"])]]
        tables = [rng.sample([1, 1, 1, 2, 2, 2, 3, 3, 4, 5], 8)]
        tables += [pair := rng.sample(range(1, 6), 4), rng.sample(range(1, 4), 2)]
        require(sum(pair[:2]) != sum(pair[2:]), "the end node must not sum to a constant")
        asked, seen = rng.shuffled([[rng.pick(["x1", "x2"])], ["x4"]])
    nodes = numbered(len(at))
    field = RandomField(dict.fromkeys(nodes, BINARY), zip(scopes, tables, strict=True))
    world, query, given = ({n: rng.pick(BINARY) for n in own} for own in (nodes, asked, seen))
    scaled = sorted(rng.sample(range(len(scopes)), 1 if level == "easy" else 2))
    multipliers = dict(zip(scaled, rng.sample([2, 3, 4, 5, 10], 2), strict=False))
    return Scene(field, world, query, given, multipliers, tuple(rng.shuffled(EFFECTS)), at)


def _is_agreement(potential: Factor) -> bool:
    values = potential.values
    return potential.table.shape == (2, 2) and values == values[::-1]


def _normalising(table: WeightTable, one: Enumeration) -> tuple[Count | Exact, Probability]:
    factors = table.model.factors
    kind = Count if all(factor.denominator == 1 for factor in factors) else Exact
    z = kind(
        "z",
        table.total,
        points=2,
        mistakes={SUM_EACH_POTENTIAL: prod(factor.total for factor in factors)},
        slips={ADD_POTENTIALS: sum(sum(row.entries) for row in table.rows)},
    )
    return z, Probability(
        "world", one.value, mistakes={POTENTIAL_IS_PROBABILITY: one.joint}, follows=one.joint / z
    )


def _conditional(table: WeightTable, share: Enumeration) -> Probability:
    return Probability(
        "conditional",
        share.value,
        points=2,
        mistakes={
            SKIP_NORMALISING: share.joint / table.total,
            SUM_OVER_EVIDENCE: table.share(share.query).value,
        },
    )


def _rescaling(z: Count | Exact, scale: int, effects: tuple[str, ...]) -> list[Ask[Any]]:
    return [
        type(z)(
            "rescaled-z", z.value * scale, mistakes={SCALE_MATTERS: z.value}, follows=z * scale
        ),
        Choice(
            "effect",
            "same",
            options=effects,
            aliases=_EFFECT_WORDS,
            mistakes={SCALE_MATTERS: "larger"},
        ),
    ]


def pose(scene: Scene) -> Problem:
    field, table = scene.field, weight_table(scene.field)
    one, conditional = table.share(scene.world), table.share(scene.query, scene.given)
    scale = prod(scene.multipliers.values())
    z, world = _normalising(table, one)
    parts = [z, world, _conditional(table, conditional), *_rescaling(z, scale, scene.effects)]
    questions = (tuple(event.items()) for event in (scene.world, scene.query, scene.given))
    return Problem(
        parts,
        identity=(*((f.scope, tuple(f.values)) for f in field.factors), *questions),
        facts={
            "table": table,
            "one": one,
            "conditional": conditional,
            "scale": scale,
            "by_agreement": all(map(_is_agreement, field.potentials)),
            "elimination": eliminate(field),
        },
        figures={"graph": graph_figure(field.graph, at=scene.at)},
        aims={
            "no answer may be the uniform guess": one.value != Fraction(1, len(table.rows))
            and conditional.value != Fraction(len(conditional.matches), len(conditional.rows)),
        },
    )


def recompute(scene: Scene) -> dict[str, object]:
    rescaled = scene.field.rescaled(scene.multipliers)
    world = probability(scene.field, scene.world)
    return {
        "z": partition_function(scene.field),
        "world": world,
        "conditional": probability(scene.field, scene.query, scene.given),
        "rescaled-z": partition_function(rescaled),
        "effect": "same" if probability(rescaled, scene.world) == world else "changed",
    }


def walk(scene: Scene, problem: Problem, working: Working) -> dict[str, object]:
    [z] = sum_out(working, problem.facts["elimination"])
    return {"z": z, "world": weigh_world(working, problem.facts["one"], z)}


FAMILY = Family(draw, pose, recompute, revision=2, walk=walk)
