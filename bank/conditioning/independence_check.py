"""Marginal and conditional independence, tested in numbers. The graph may promise less."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from pgmquiz.bank.conditioning.identities import tables_by_role
from pgmquiz.bank.conditioning.tuned_networks import network_for_verdicts
from pgmquiz.bank.family import Family, Problem
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import (
    ASSUME_INDEPENDENCE,
    MARGINAL_IMPLIES_CONDITIONAL,
    ONE_VALUE_ENOUGH,
    SKIP_NORMALISING,
    UNBLOCKED_MEANS_DEPENDENT,
)
from pgmquiz.bank.mistakes.independence import CONDITIONAL_IMPLIES_MARGINAL
from pgmquiz.bank.parts import Ask, Choice, Probability, Vector, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.separation import is_separated, separation
from pgmquiz.solver.inference.dependence import Cell, Dependence, dependence
from pgmquiz.solver.inference.enumeration import WeightTable, weight_table
from pgmquiz.solver.models import BayesNet, Event


@dataclass(frozen=True)
class Scene:
    """A network on three nodes. `left` and `right` are binary, and `given` is binary or a root."""

    net: BayesNet
    left: str = "X"
    right: str = "Y"
    given: str = "Z"
    shows_network: bool = True  # or else only the joint table


_GUARANTEES = {
    (True, False): "marginal",
    (False, True): "conditional",
    (True, True): "both",
    (False, False): "neither",
}
_ALIASES: dict[str, tuple[str, ...]] = {
    kind: (kind, f"only {kind}", f"only the {kind}", f"{kind} only", f"{kind} independence")
    for kind in ("marginal", "conditional")
}
_ALIASES["neither"] = ("none",)


def draw(rng: Rng, level: Level) -> Scene:
    net = network_for_verdicts(rng, size=3 if level == "hard" else 2)
    return Scene(net, shows_network=level != "easy")


def pose(scene: Scene) -> Problem:
    net, table, sides = scene.net, weight_table(scene.net), ([scene.left], [scene.right])
    overall, sliced = (dependence(net, *sides, own) for own in ([], [scene.given]))
    paths = [separation(net.graph, *sides, test.given) for test in (overall, sliced)]
    outright, within = overall.cells[3], sliced.cells[3::4]  # where both sides are 1
    tests = zip(("marginal", "conditional"), (overall, sliced), paths, strict=True)
    unpromised = [
        name
        for name, test, own in tests
        if scene.shows_network and test.independent and not own.value
    ]
    joint, marginals, conditionals = _numbers(scene, outright, within, sliced.independent)
    marginal, conditional = _verdicts(overall, sliced, unpromised)
    parts: list[Ask[Any]] = [joint, marginals, marginal, conditionals, conditional]
    if scene.shows_network:
        promised = _GUARANTEES[paths[0].value, paths[1].value]
        parts.append(Choice("graph", promised, options=[*_GUARANTEES.values()], aliases=_ALIASES))
    facts = {
        "table": table,
        "outright": outright,
        "within": within,
        "shares": [cell.weight / cell.joint for cell in within],
        "failing": [cell.given for cell in within if cell.joint != cell.product],
        "paths": paths,
        "unpromised": unpromised,
        "diagonals": _diagonals(overall) + _diagonals(sliced),
    }
    return Problem(parts, _identity(scene, table), facts, {"graph": graph_figure(net.graph)})


def _identity(scene: Scene, table: WeightTable) -> Hashable:
    """What is printed, whichever side has which name. Many networks share one joint table."""
    orders = [(scene.given, scene.left, scene.right), (scene.given, scene.right, scene.left)]
    if scene.shows_network:
        return frozenset(tables_by_role(scene.net, order) for order in orders)
    return frozenset(
        frozenset((*map(row.world.get, order), row.weight) for row in table.rows)
        for order in orders
    )


def _numbers(
    scene: Scene, outright: Cell, within: Sequence[Cell], is_screened: bool
) -> tuple[Probability, Vector, Vector]:
    multiplies = CONDITIONAL_IMPLIES_MARGINAL if is_screened else ASSUME_INDEPENDENCE
    return (
        Probability("joint", outright.joint, decimal=True, slips={multiplies: outright.product}),
        Vector(
            "marginals",
            (outright.left_marginal, outright.right_marginal),
            labels=(scene.left, scene.right),
            decimal=True,
            probability=True,
        ),
        Vector(
            "conditionals",
            [cell.joint for cell in within],
            labels=scene.net.states[scene.given],
            decimal=True,
            probability=True,
            mistakes={SKIP_NORMALISING: [cell.weight for cell in within]},
        ),
    )


def _verdicts(marginal: Dependence, conditional: Dependence, unpromised: list[str]) -> list[YesNo]:
    caught: dict[str, NamedMistake] = dict.fromkeys(unpromised, UNBLOCKED_MEANS_DEPENDENT)
    if conditional.independent and not marginal.independent:
        caught["marginal"] = CONDITIONAL_IMPLIES_MARGINAL
    elif not conditional.independent and any(c.joint == c.product for c in conditional.cells):
        caught["conditional"] = ONE_VALUE_ENOUGH
    elif marginal.independent and not conditional.independent:
        caught["conditional"] = MARGINAL_IMPLIES_CONDITIONAL
    verdicts = {"marginal": marginal.independent, "conditional": conditional.independent}
    return [
        YesNo(
            name,
            holds,
            about="independence",
            mistakes={caught[name]: not holds} if name in caught else {},
        )
        for name, holds in verdicts.items()
    ]


def _diagonals(test: Dependence) -> list[tuple[Event, object]]:
    """For each two-by-two table, the entries along each diagonal, and their product."""
    tables = [test.cells[start : start + 4] for start in range(0, len(test.cells), 4)]
    return [
        (
            a.given,
            [(one.weight, two.weight, one.weight * two.weight) for one, two in ((a, d), (b, c))],
        )
        for a, b, c, d in tables
    ]


def recompute(scene: Scene) -> dict[str, object]:
    net, table = scene.net, weight_table(scene.net)
    left, right = {scene.left: "1"}, {scene.right: "1"}
    cases = list(net.settings([scene.given]))

    def ignores_left(given: Event) -> bool:
        return table.share(right, {**given, **left}).value == table.share(right, given).value

    apart, screened = (is_separated(net.graph, left, right, own) for own in ([], [scene.given]))
    return {
        "joint": table.share(left | right).value,
        "marginals": [table.share(side).value for side in (left, right)],
        "marginal": ignores_left({}),
        "conditionals": [table.share(left | right, case).value for case in cases],
        "conditional": all(map(ignores_left, cases)),
        "graph": _GUARANTEES[apart, screened],
    }


FAMILY = Family(draw, pose, recompute)
