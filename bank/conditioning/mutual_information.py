"""The joint table of two variables, and how much information they share."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, log2, log10, prod
from typing import Any

from pgmquiz.bank.conditioning.feature_pairs import (
    LEAST_BITS,
    PAIR,
    Scene,
    draw,
    survives_rounding,
)
from pgmquiz.bank.conditioning.focus import in_focus, with_focus
from pgmquiz.bank.conditioning.information import (
    BITS,
    NATS,
    course_unit,
    entropy,
    marginal,
    pointwise_bits,
    shared_bits,
)
from pgmquiz.bank.conditioning.pairs import NAMED_PAIR, candidates
from pgmquiz.bank.conventions import working_figures
from pgmquiz.bank.family import Family, Problem
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import Operand, Term, ln, vector_of
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import FEATURES_INDEPENDENT
from pgmquiz.bank.mistakes.enumeration import UNWEIGHTED_AVERAGE
from pgmquiz.bank.mistakes.independence import ASSUME_INDEPENDENCE
from pgmquiz.bank.mistakes.information import (
    IGNORE_THE_CLASS,
    INFORMATION_IN_BITS,
    INFORMATION_IN_NATS,
    UNWEIGHTED_LOGS,
)
from pgmquiz.bank.networks import numbers_of
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.casting import Casting, is_handy
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.excerpts import excerpt
from pgmquiz.bank.parts import Number, Table, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.closed_forms import Real, sum_of_logs
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.inference.dependence import Cell, Dependence, dependence, mutual_information
from pgmquiz.solver.inference.elimination import weight
from pgmquiz.solver.inference.enumeration import WeightTable, weight_table
from pgmquiz.solver.models import Event

_FAINT_BITS = 0.001


def _stage(rng: Rng, level: Level, own: Own, nodes: Nodes, focus: Event) -> Scene:
    net, two = excerpt(own.net, nodes), nodes[:2]
    # An empty cell has no logarithm.
    possible = [case for case in net.settings(two) if weight(net, case)]
    cell = in_focus(focus, *two) if in_focus(focus, *two) in possible else rng.pick(possible)
    return Scene(None, (), net, (), level == "hard" and len(nodes) == 3, two, cell)


def _figures_needed(bits: float) -> int:
    """The less information there is, the more of the terms cancels."""
    lost = ceil(log10(LEAST_BITS / bits)) if 1e-12 < bits < LEAST_BITS else 0
    return working_figures() + 1 + lost


def _identity(scene: Scene) -> Hashable:
    """The order in which the classes, or the features within a class, are listed is left out."""
    net = scene.net
    if not scene.classes:
        return with_focus(numbers_of(net), scene.focus)
    shares, *rates = net.tables["y"].values, *(net.tables[x].values[1::2] for x in PAIR)
    return min(tuple(sorted(zip(shares, *own, strict=True))) for own in (rates, rates[::-1]))


def pose(scene: Scene) -> Problem:
    net, table, two = scene.net, weight_table(scene.net), scene.pair
    test, bits = dependence(net, two[:1], two[1:]), shared_bits(table, two)
    asked = next(cell for cell in test.cells if {**cell.left, **cell.right} == scene.cell)
    joint = _joint(scene, test.cells, table)
    marginals = _marginals(scene, test.cells, asked, joint)
    logs = _logs(scene, test, asked, _followed_logs(scene, test.cells, joint, marginals), joint)
    if not survives_rounding(scene):  # so rounded answers are no basis for these two
        logs = [replace(part, follows=None) for part in logs]
    if scene.asks_conditional:
        logs.append(_conditional(scene, logs[-1]))
    return Problem(
        [joint, marginals, *logs],
        identity=_identity(scene),
        facts={
            "asked": asked,
            "figures": _figures_needed(bits),
            **_facts(scene, test.cells, table),
        },
        figures={"graph": graph_figure(net.graph)},
        log=course_unit().log,
        aims={
            f"the pair must share {_FAINT_BITS} bits, or the terms of the sum all but cancel": (
                bits >= _FAINT_BITS
            )
        },
    )


def _facts(scene: Scene, cells: Sequence[Cell], table: WeightTable) -> dict[str, object]:
    unit, two = course_unit(), scene.pair
    ratios = [cell.joint and cell.joint / cell.product for cell in cells]
    logs = [unit.of(log2(ratio)) if ratio else 0 for ratio in ratios]
    return {
        "unit": unit,
        "cause": scene.cause,
        "cell": scene.cell,
        "cells": cells,
        "table": table,
        "ways": [table.share({**own.left, **own.right}).matches for own in cells],
        "terms": [
            (c, r, own, c.joint * own) for c, r, own in zip(cells, ratios, logs, strict=True)
        ],
        "entropies": [unit.of(entropy(table, *nodes)) for nodes in (two[:1], two[1:], two)],
    }


def _grid(scene: Scene, values: Sequence[Fraction]) -> list[Sequence[Fraction]]:
    width = scene.net.sizes[scene.pair[1]]
    return [values[start : start + width] for start in range(0, len(values), width)]


def _entry(scene: Scene, joint: Table, cell: Cell) -> Term:
    row, column = scene.net.indexes({**cell.left, **cell.right}).values()
    return joint.entry(row).entry(column)


def _total(scene: Scene, joint: Table, cells: Sequence[Cell], side: Event) -> Operand:
    return sum(_entry(scene, joint, own) for own in cells if side in (own.left, own.right))


def _joint(scene: Scene, cells: Sequence[Cell], table: WeightTable) -> Table:
    multiplies = FEATURES_INDEPENDENT if scene.cause else ASSUME_INDEPENDENCE
    slips = {}
    if scene.cause:
        ways = ([row for row in table.rows if row.agrees({**c.left, **c.right})] for c in cells)
        averages = [Fraction(sum(prod(row.entries[1:]) for row in own), len(own)) for own in ways]
        slips[UNWEIGHTED_AVERAGE] = _grid(scene, averages)
    return Table(
        "joint",
        _grid(scene, [cell.joint for cell in cells]),
        points=2,
        decimal=True,
        probability=True,
        labels=scene.net.states[scene.pair[0]],
        mistakes={multiplies: _grid(scene, [cell.product for cell in cells])},
        slips=slips,
    )


def _marginals(scene: Scene, cells: Sequence[Cell], asked: Cell, joint: Table) -> Vector:
    return Vector(
        "marginals",
        (asked.left_marginal, asked.right_marginal),
        labels=scene.pair,
        decimal=True,
        probability=True,
        follows=vector_of([_total(scene, joint, cells, own) for own in (asked.left, asked.right)]),
    )


def _followed_logs(
    scene: Scene, cells: Sequence[Cell], joint: Table, marginals: Vector
) -> list[tuple[Cell, Term]]:
    """The logarithm at each cell that is not empty, from the student's own answers."""

    def chance(index: int, side: Event) -> Any:
        if side.items() <= scene.cell.items():
            return marginals.entry(index)
        is_rest = scene.net.sizes[scene.pair[index]] == 2
        return 1 - marginals.entry(index) if is_rest else _total(scene, joint, cells, side)

    base, logs = course_unit().log, []
    for cell in filter(lambda own: own.joint, cells):
        nats = ln(_entry(scene, joint, cell) / (chance(0, cell.left) * chance(1, cell.right)))
        logs.append((cell, base.from_natural(nats)))
    return logs


def _in_other_units(nats: Real) -> dict[NamedMistake, Real]:
    units = {INFORMATION_IN_NATS: NATS, INFORMATION_IN_BITS: BITS}
    return {mistake: own.log.of(nats) for mistake, own in units.items() if own != course_unit()}


def _logs(
    scene: Scene, test: Dependence, asked: Cell, followed: list[tuple[Cell, Term]], joint: Table
) -> list[Number]:
    """The logarithm at one cell, and the average over them all."""
    base, shared = course_unit().log, test.information(base=None)
    at_cell = sum_of_logs([(1, asked.joint / asked.product)])
    unweighted = sum_of_logs((1, cell.joint / cell.product) for cell, _ in followed)
    pointwise = Number(
        "pointwise",
        base.of(at_cell),
        decimal=True,
        slips=_in_other_units(at_cell),
        follows=next(term for cell, term in followed if cell is asked),
    )
    information = Number(
        "information",
        base.of(shared),
        points=2,
        decimal=True,
        mistakes={FEATURES_INDEPENDENT: 0} if scene.cause else {},
        slips=_in_other_units(shared) | {UNWEIGHTED_LOGS: base.of(unweighted)},
        follows=sum(_entry(scene, joint, cell) * term for cell, term in followed),
    )
    return [pointwise, information]


def _conditional(scene: Scene, information: Number) -> Number:
    assert scene.cause
    within = mutual_information(scene.net, scene.pair[:1], scene.pair[1:], [scene.cause])
    mistakes = {IGNORE_THE_CLASS: information.value}
    return Number("conditional", within, decimal=True, mistakes=mistakes)


def recompute(scene: Scene) -> dict[str, object]:
    table, unit, two = weight_table(scene.net), course_unit(), scene.pair
    joint = marginal(table, two)
    return {
        "joint": _grid(scene, [joint[tuple(own.values())] for own in scene.net.settings(two)]),
        "marginals": [marginal(table, [node])[state,] for node, state in scene.cell.items()],
        "pointwise": unit.of(pointwise_bits(table, scene.cell)),
        "information": unit.of(shared_bits(table, two)),
        "conditional": scene.cause and shared_bits(table, two, scene.cause),
    }


def _is_pleasant(scene: Scene) -> bool:
    return is_handy(scene.net) and survives_rounding(scene)


_CASTING = Casting([NAMED_PAIR], candidates, _stage, pose, _is_pleasant)
FAMILY = Family(draw, pose, recompute, own=Adapter(_CASTING.draw, ["network"], _CASTING.keys))
