"""A small Ising model: Z as a formula, then probabilities at given values of beta and h."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import Positions, graph_figure
from pgmquiz.bank.mistakes.denoising import PAIRS_TWICE
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.undirected import (
    FIELD_SIGN,
    IGNORE_GIVEN_SPIN,
    ONE_ALIGNED_STATE,
    ONE_PER_WEIGHT,
    POTENTIAL_IS_PROBABILITY,
    SYMMETRY_WITH_FIELD,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.parts import Ask, Expression, Number, Probability
from pgmquiz.bank.reals import sum_text
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.undirected.drawings import SQUARE, TRIANGLE, places
from pgmquiz.bank.undirected.spins import ALL_SPINS, COUPLING, FIELD, GIVEN_SPINS, SPIN, check_spins
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes, numbered
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.inference.ising import Ising, IsingSum, Spins
from pgmquiz.solver.inference.ising import Level as SpinLevel

_SIDES = ("12", "23", "34", "14")
# Edges by the numbers of their ends. The four spins stand at the corners of a square.
_THREE = ("12 23", "12 13", "13 23", "12 13 23")
_LOOP = " ".join(_SIDES)
_CHAINS = tuple(" ".join(side for side in _SIDES if side != gap) for gap in _SIDES)
_KITES = tuple(f"{chain} {diagonal}" for chain in _CHAINS for diagonal in ("13", "24"))
_STARS = ("12 13 14", "12 23 24", "13 23 34", "14 24 34")
_DIAMONDS = (f"{_LOOP} 13", f"{_LOOP} 24")
_SHAPES = {
    "easy": (_THREE,),
    "medium": ((_LOOP,), _CHAINS, _KITES, _DIAMONDS),
    "hard": ((_LOOP,), _CHAINS, _STARS, _DIAMONDS),
}
_BETAS = (*range(-100, -19, 10), -75, -25, *range(20, 121, 10), 25, 75)
_FIELDS = (-50, -40, -30, -20, 20, 30, 40, 50)
_STRONGEST, _MOST_WITH_FIELD = 5, 4
_VISIBLE = 0.02  # the least change in a probability that shows an effect


@dataclass(frozen=True)
class Scene:
    graph: UndirectedGraph
    beta: Fraction
    h: Fraction
    spin: Spins  # one spin's value, whose probability is asked for
    world: Spins | None = None
    given: Spins | None = None  # the values of other spins, for a conditional of `spin`
    at: Positions | None = None


class _Summed(NamedTuple):
    """A setting of some spins, with the rest summed out."""

    spins: Spins
    own: float  # from the edges among these spins, and the field on them
    sums: list[float]  # one for each of the rest
    weight: float


def draw(rng: Rng, level: Level) -> Scene:
    nodes = numbered(3 if level == "easy" else 4)
    edges = rng.pick(rng.pick(_SHAPES[level])).split()
    graph = UndirectedGraph([(f"x{edge[0]}", f"x{edge[1]}") for edge in edges], nodes)
    at = dict(zip(nodes, TRIANGLE if level == "easy" else SQUARE, strict=True))
    return _draw_question(rng, level, graph, at)


def _draw_question(rng: Rng, level: Level, graph: UndirectedGraph, at: Positions | None) -> Scene:
    nodes = graph.nodes
    beta = Fraction(rng.pick(_BETAS), 100)
    h = Fraction(rng.pick(_FIELDS) if level == "hard" else 0, 100)
    spin, given = ({node: rng.pick([1, -1])} for node in rng.sample(nodes, 2))
    # Neither all +1 nor all -1.
    world = dict(zip(nodes, rng.pick(list(product([1, -1], repeat=len(nodes)))[1:-1]), strict=True))
    return Scene(
        graph,
        beta,
        h,
        spin,
        world=None if level == "medium" else world,
        given=None if level == "easy" else given,
        at=at,
    )


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    check_spins(own)
    drawn = _draw_question(rng, level, own.undirected, None)
    beta, h, spin = own.asked(COUPLING), own.asked(FIELD), own.asked(SPIN)
    world, given = own.asked(ALL_SPINS), own.asked(GIVEN_SPINS)
    if len(own.states) > _MOST_WITH_FIELD:
        why = "the formula for Z is too long to type"
        require(not h, f"the field must be 0 on more than {_MOST_WITH_FIELD} nodes, or {why}")
        h = Fraction(0)
    if spin is None:
        free = [node for node in own.states if node not in (given or ())]
        require(free, "the given spins must leave one to ask about")
        spin = {rng.pick(free): rng.pick([1, -1])} if given else drawn.spin
        world, given = world or drawn.world, drawn.given if given is None else given
    require(len(spin) == 1, "the key spin must name one node")
    require(not world or len(world) == len(own.states), "the key all_spins must name every node")
    beta, h = drawn.beta if beta is None else beta, drawn.h if h is None else h
    return Scene(drawn.graph, beta, h, spin, world, given)


def _formula(z: IsingSum, has_field: bool) -> Expression:
    levels = (z.levels if has_field else z.without_field())[::-1]

    def weight(level: SpinLevel, times: int = 1) -> str:
        terms = [(times * level.agreement, r"\beta"), (has_field * level.magnetisation, "h")]
        return "" if (exponent := sum_text(terms)) == "0" else f"e^{{{exponent}}}"

    return Expression(
        "formula",
        sum_text((own.count, weight(own)) for own in levels),
        symbols={"beta": "real", "h": "real"} if has_field else {"beta": "real"},
        points=2,
        mistakes={
            PAIRS_TWICE: sum_text((own.count, weight(own, times=2)) for own in levels),
            ONE_PER_WEIGHT: sum_text((1, weight(own)) for own in levels),
        },
    )


def _sums(scene: Scene) -> dict[str, IsingSum]:
    """The weight of each event that a part may be about."""
    model = Ising(scene.graph, scene.beta, scene.h)
    events: dict[str, Spins] = {
        "z": {},
        "spin": scene.spin,
        "aligned": dict.fromkeys(scene.graph.nodes, 1),
    }
    if scene.world:
        events["world"] = scene.world
    if scene.given:
        events |= {"both": {**scene.spin, **scene.given}, "given": scene.given}
    return {name: model.weight(spins) for name, spins in events.items()}


def _shares(scene: Scene, sums: Mapping[str, IsingSum], z: Number) -> Iterator[Probability]:
    """The probabilities that are a weight over Z."""
    reversed_field, total = Ising(scene.graph, scene.beta, -scene.h), sums["z"].value
    for name in ["world"] * bool(scene.world) + ["spin" if scene.h else "aligned"]:
        weight = (2 if name == "aligned" else 1) * sums[name].value
        wrong = {POTENTIAL_IS_PROBABILITY: weight}
        if scene.h:
            wrong[FIELD_SIGN] = reversed_field.weight(sums[name].given).value / total
        if name == "spin":
            wrong[SYMMETRY_WITH_FIELD] = Fraction(1, 2)
        if name == "aligned":
            wrong[ONE_ALIGNED_STATE] = sums[name].value / total
        yield Probability(name, weight / total, slips=wrong, follows=weight / z)


def _conditional(sums: Mapping[str, IsingSum]) -> Probability:
    z, both, spin, given = (sums[name].value for name in ("z", "both", "spin", "given"))
    mistakes = {SKIP_NORMALISING: both / z, IGNORE_GIVEN_SPIN: spin / z}
    return Probability("conditional", both / given, points=2, mistakes=mistakes)


def pose(scene: Scene) -> Problem:
    require(scene.beta, "the coupling must not be 0, or the edges would do nothing")
    require(
        max(abs(scene.beta), abs(scene.h)) <= _STRONGEST,
        f"the coupling and the field must be between -{_STRONGEST} and {_STRONGEST}, or the "
        "weights are too far apart to add by hand",
    )
    require(
        scene.spin.keys().isdisjoint(scene.given or ()), "no spin may be both asked about and given"
    )
    graph, sums = scene.graph, _sums(scene)
    doubled = Ising(graph, 2 * scene.beta, scene.h).partition_function()
    z = Number("z", sums["z"].value, slips={PAIRS_TWICE: doubled.value})
    formula = _formula(sums["z"], bool(scene.h))
    parts: list[Ask[Any]] = [formula, z, *_shares(scene, sums, z)]
    if not scene.h:
        parts.append(Probability("spin", Fraction(1, 2)))
    if scene.given:
        parts.append(_conditional(sums))
    facts = {"sums": sums, "rows": _half_table(graph), **_summed_out(scene)}
    facts |= spare_letters(graph.nodes, "ZSMsuv")
    facts["are_numbered"] = set(graph.nodes) == set(numbered(len(graph.nodes)))
    figures = {"graph": graph_figure(graph, at=scene.at)}
    return Problem(parts, _identity(scene), facts, figures, _aims(scene, sums))


def _aims(scene: Scene, sums: Mapping[str, IsingSum]) -> dict[str, bool]:
    weight = {name: float(own.value) for name, own in sums.items()}
    alone = weight["spin"] / weight["z"]
    differ = "the coupling and the field must differ in size, or swapping them could go unseen"
    aims = {differ: abs(scene.beta) != abs(scene.h)}
    if scene.h:
        aims[f"the field must move the spin's probability by {_VISIBLE}"] = (
            abs(alone - 0.5) >= _VISIBLE
        )
    if scene.given:
        moved = abs(weight["both"] / weight["given"] - alone)
        aims[f"what is given must move the spin's probability by {_VISIBLE}"] = moved >= _VISIBLE
    return aims


def _identity(scene: Scene) -> Hashable:
    # Asked about alone and with no field, one spin is as good as another.
    spin = scene.spin if scene.h or scene.given else None
    events = (own or {} for own in (spin, scene.world, scene.given))
    asked = tuple((places(scene.graph, [own]), tuple(own.values())) for own in events)
    return places(scene.graph, scene.graph.edges), scene.beta, scene.h, asked


def _settings(nodes: Nodes) -> list[dict[str, int]]:
    return [dict(zip(nodes, own, strict=True)) for own in product([1, -1], repeat=len(nodes))]


def _half_table(graph: UndirectedGraph) -> list[tuple[Spins, int, int]]:
    """The configurations whose first spin is +1, with their sums over edges and over spins."""
    half = [own for own in _settings(graph.nodes) if own[graph.nodes[0]] == 1]
    return [(own, sum(own[a] * own[b] for a, b in graph.edges), sum(own.values())) for own in half]


def _exponential(scene: Scene, spins: Spins) -> float:
    """The factors of the weight that mention only these spins."""
    pairs = sum(spins.get(a, 0) * spins.get(b, 0) for a, b in scene.graph.edges)
    return math.exp(float(scene.beta) * pairs + float(scene.h) * sum(spins.values()))


def _summed_out(scene: Scene) -> dict[str, Any]:
    """Z by another route. Spins that share no edge can be summed out one by one."""
    around, beta, h = scene.graph.neighbours, float(scene.beta), float(scene.h)
    summed: list[str] = []
    for node in sorted(around, key=lambda node: len(around[node])):
        if set(around[node]).isdisjoint(summed):
            summed.append(node)
    summed.sort(key=scene.graph.nodes.index)
    lines = []
    for spins in _settings(tuple(node for node in around if node not in summed)):
        sums = [2 * math.cosh(beta * sum(spins[n] for n in around[node]) + h) for node in summed]
        own = _exponential(scene, spins)
        lines.append(_Summed(spins, own, sums, own * math.prod(sums)))
    return {"summed": summed, "lines": lines, "checked": sum(line.weight for line in lines)}


def _formula_by_cuts(graph: UndirectedGraph, has_field: bool) -> str:
    """Each set of spins that are -1 lowers the exponent by twice its cut and twice its size."""
    downs = [{node for node in own if own[node] < 0} for own in _settings(graph.nodes)]
    cuts = Counter(
        (sum((a in down) != (b in down) for a, b in graph.edges), len(down) * has_field)
        for down in downs
    )
    return " + ".join(
        f"{count}*exp({len(graph.edges) - 2 * cut}*beta"
        + f" + ({len(graph.nodes) - 2 * size})*h" * has_field
        + ")"
        for (cut, size), count in cuts.items()
    )


def recompute(scene: Scene) -> dict[str, object]:
    weights = [(own, _exponential(scene, own)) for own in _settings(scene.graph.nodes)]

    def total(spins: Spins) -> float:
        return sum(weight for own, weight in weights if spins.items() <= own.items())

    z, given = total({}), scene.given or {}
    return {
        "formula": _formula_by_cuts(scene.graph, bool(scene.h)),
        "z": z,
        "world": total(scene.world or {}) / z,
        "aligned": (weights[0][1] + weights[-1][1]) / z,
        "spin": total(scene.spin) / z,
        "conditional": total({**scene.spin, **given}) / total(given),
    }


_OWN = Adapter(
    draw_own, ["undirected"], settled_by=[COUPLING, FIELD, SPIN], extras=[GIVEN_SPINS, ALL_SPINS]
)
FAMILY = Family(draw, pose, recompute, own=_OWN)
