"""Marginal and conditional independence, tested in numbers. The graph may promise less."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod
from typing import Any

from pgmquiz.bank.conditioning.focus import in_focus, with_focus
from pgmquiz.bank.conditioning.identities import tables_by_role
from pgmquiz.bank.conditioning.triples import shape_of, triples
from pgmquiz.bank.conditioning.tuned_networks import network_for_verdicts
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.independence import (
    ASSUME_INDEPENDENCE,
    CONDITIONAL_IMPLIES_MARGINAL,
    MARGINAL_IMPLIES_CONDITIONAL,
    ONE_VALUE_ENOUGH,
    UNBLOCKED_MEANS_DEPENDENT,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.casting import Candidate, Casting, is_handy
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.excerpts import excerpt, excerpt_graph, is_short, strangeness
from pgmquiz.bank.own.keys import CLAIMS
from pgmquiz.bank.parts import Ask, Choice, Probability, Vector, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.graphs.separation import is_separated, separation
from pgmquiz.solver.inference.dependence import Cell, Dependence, dependence
from pgmquiz.solver.inference.enumeration import WeightTable, weight_table
from pgmquiz.solver.models import BayesNet, Event


@dataclass(frozen=True)
class Scene:
    """A network on three nodes. The numbers that are asked are about the states of `focus`."""

    net: BayesNet
    left: str = "X"
    right: str = "Y"
    given: str = "Z"
    shows_network: bool = True  # or else only the joint table
    focus: Event = field(default_factory=dict)

    @property
    def is_square(self) -> bool:
        """Whether both sides have two states, so that one cell settles a verdict."""
        return self.net.sizes[self.left] == self.net.sizes[self.right] == 2


_MOST_CASES = 27
_JOINT_PLACES = 6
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


def _candidates(own: Own, level: Level) -> list[Candidate[Nodes]]:
    found: list[Candidate[Nodes]] = []
    for left, given, right in _triples(own):
        part = excerpt_graph(own.dag, (left, given, right))
        sizes = [len(own.states[node]) for node in (left, right, given)]
        if prod(sizes) <= _MOST_CASES:
            shape = shape_of(part, left, given, right)
            misfit = sum(sizes[:2]) - 4, (sizes[2] > 2) != (level == "hard")
            is_dull = shape is None and len(part.edges) < 3
            rank = strangeness(own.dag, part) > 1, is_dull, strangeness(own.dag, part), *misfit
            found.append(Candidate((left, right, given), rank, kind=shape and shape == "collider"))
    require(found, f"the three nodes must have at most {_MOST_CASES} cases, to be listed by hand")
    return found


def _triples(own: Own) -> list[Nodes]:
    """With the given node in the middle."""
    require(len(own.states) > 2, "the network must have three nodes: two to compare, and one given")
    if not (claims := own.asked(CLAIMS)):
        return list(triples(own.dag))
    require(
        len(claims) == 1 and all(len(side) == 1 for side in claims[0]),
        'the claims must be a single one on three nodes, like "A _|_ B | C"',
    )
    (left,), (right,), (given,) = claims[0]
    return [(left, given, right)]


def _stage(rng: Rng, level: Level, own: Own, nodes: Nodes, focus: Event) -> Scene:
    net, (left, right, given) = excerpt(own.net, nodes), nodes
    is_printable = all(is_short(row.weight, _JOINT_PLACES) for row in weight_table(net).rows)
    shows_network = level != "easy" or not is_printable
    return Scene(net, left, right, given, shows_network, in_focus(focus, left, right))


def pose(scene: Scene) -> Problem:
    net, table, sides = scene.net, weight_table(scene.net), ([scene.left], [scene.right])
    overall, sliced = (dependence(net, *sides, own) for own in ([], [scene.given]))
    paths = [separation(net.graph, *sides, test.given) for test in (overall, sliced)]
    both = in_focus(scene.focus, scene.left, scene.right)
    (outright,), within = _cells_at(overall, both), _cells_at(sliced, both)
    require(len(within) > 1, "the given node must be able to take two values, or it tells nothing")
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
    facts = {"table": table, "both": both, "outright": outright, "within": within, "paths": paths}
    return Problem(
        parts,
        with_focus(_identity(scene, table), scene.focus),
        {**facts, "unpromised": unpromised, **_evidence(scene, table, overall, sliced, within)},
        {"graph": graph_figure(net.graph)},
        aims={"a dependence must show in rounded working": all(map(_is_clear, (overall, sliced)))},
    )


def _cells_at(test: Dependence, both: Event) -> list[Cell]:
    return [cell for cell in test.cells if {**cell.left, **cell.right} == both]


def _is_clear(test: Dependence) -> bool:
    gaps = ((abs(cell.joint - cell.product), cell.product) for cell in test.cells)
    return test.independent or any(gap * 100 >= 1 or gap * 10 > apart for gap, apart in gaps)


def _failing(test: Dependence) -> list[Event]:
    """The values of the given node at which some cell differs from the product."""
    cases = {tuple(c.given.values()): c.given for c in test.cells if c.joint != c.product}
    return list(cases.values())


def _evidence(
    scene: Scene,
    table: WeightTable,
    overall: Dependence,
    sliced: Dependence,
    within: Sequence[Cell],
) -> dict[str, object]:
    """What the solution shows for its verdicts and its check."""
    shares = (table.share(cell.given).value for cell in within)
    return {
        "overall": overall,
        "sliced": sliced,
        "is_square": scene.is_square,
        "shares": list(shares),
        "slice_size": scene.net.sizes[scene.left] * scene.net.sizes[scene.right],
        "failing": _failing(sliced),
        "differing": [cell.given for cell in within if cell.joint != cell.product],
        "diagonals": _diagonals(overall) + _diagonals(sliced) if scene.is_square else [],
        "profiles": [] if scene.is_square else _profiles(overall) + _profiles(sliced),
    }


def _profiles(test: Dependence) -> list[tuple[Event, list[Fraction]]]:
    """The distribution of the right side, for each possible setting of the rest."""
    rows: dict[tuple[tuple[str, str], ...], list[Fraction]] = {}
    for cell in filter(lambda own: own.left_marginal, test.cells):
        case = (*cell.given.items(), *cell.left.items())
        rows.setdefault(case, []).append(cell.joint / cell.left_marginal)
    return [(dict(case), row) for case, row in rows.items()]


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
            labels=[cell.given[scene.given] for cell in within],
            decimal=True,
            probability=True,
            mistakes={SKIP_NORMALISING: [cell.weight for cell in within]},
        ),
    )


def _verdicts(marginal: Dependence, conditional: Dependence, unpromised: list[str]) -> list[YesNo]:
    caught: dict[str, NamedMistake] = dict.fromkeys(unpromised, UNBLOCKED_MEANS_DEPENDENT)
    failing = _failing(conditional)
    if conditional.independent and not marginal.independent:
        caught["marginal"] = CONDITIONAL_IMPLIES_MARGINAL
    elif failing and any(cell.given not in failing for cell in conditional.cells):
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
    left, right = (in_focus(scene.focus, node) for node in (scene.left, scene.right))
    cases = [case for case in net.settings([scene.given]) if table.share(case).value]

    def ignores_left(given: Event) -> bool:
        """The first state of each side follows from the others."""
        return all(
            table.share(other, {**given, **one}).value == table.share(other, given).value
            for one in list(net.settings([scene.left]))[1:]
            if table.share(one, given).value
            for other in list(net.settings([scene.right]))[1:]
        )

    apart, screened = (is_separated(net.graph, left, right, own) for own in ([], [scene.given]))
    return {
        "joint": table.share(left | right).value,
        "marginals": [table.share(side).value for side in (left, right)],
        "marginal": ignores_left({}),
        "conditionals": [table.share(left | right, case).value for case in cases],
        "conditional": all(map(ignores_left, cases)),
        "graph": _GUARANTEES[apart, screened],
    }


_CASTING = Casting([CLAIMS], _candidates, _stage, pose, lambda scene: is_handy(scene.net))
FAMILY = Family(draw, pose, recompute, own=Adapter(_CASTING.draw, ["network"], _CASTING.keys))
