"""The most probable assignment, which need not be made of each variable's most probable value."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import vector_of
from pgmquiz.bank.graphs import node_names, positions, random_dag
from pgmquiz.bank.mistakes.directed import PRODUCT_OF_MARGINALS
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.most_probable import (
    GREEDY_ASSIGNMENT,
    MARGINAL_WINNERS,
    MAXIMISE_FOR_SUM,
)
from pgmquiz.bank.networks import numbers_of, random_network
from pgmquiz.bank.parts import Ask, Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.inference.elimination import distribution, probability
from pgmquiz.solver.inference.enumeration import Enumeration, WeightTable, weight_table
from pgmquiz.solver.inference.most_probable import most_probable
from pgmquiz.solver.models import BINARY, BayesNet, Event

_SIZES = {"easy": (3, 2), "medium": (4, 3), "hard": (4, 4)}  # nodes and arrows
_TRIES = 40


@dataclass(frozen=True)
class Scene:
    """A binary network, in which at least two nodes are not given."""

    net: BayesNet
    given: Event
    wanted: Nodes = ()  # for a last part, in which the other nodes are summed out


def draw(rng: Rng, level: Level) -> Scene:
    size, arrows = _SIZES[level]
    dag = random_dag(rng, node_names(rng, size), arrows)
    *hidden, seen = dag.nodes
    require(len(dag.edges) == arrows and dag.parents[seen], "the evidence must have a cause")
    given = {seen: rng.pick(BINARY)}
    # Few networks show the lesson, so look for one here, where a miss costs least.
    for _ in range(_TRIES):
        net = random_network(rng, dag)
        best = _peak(net, hidden, given)
        if best == sum((_peak(net, [node], given) for node in hidden), ()):
            continue
        if level != "hard":
            return Scene(net, given)
        for left_out in rng.shuffled(range(len(hidden))):
            wanted = (*hidden[:left_out], *hidden[left_out + 1 :])
            if _peak(net, wanted, given) != best[:left_out] + best[left_out + 1 :]:
                return Scene(net, given, wanted)
    raise Rejected("the variables' own best values must not be best together")


def _peak(net: BayesNet, nodes: Sequence[str], given: Event) -> tuple[int, ...]:
    table = distribution(net, nodes, given).table
    return tuple(map(int, f"{table.argmax():0{len(nodes)}b}"))


def _bits(event: Event, nodes: Sequence[str]) -> list[int]:
    return [int(event[node]) for node in nodes]


def _ranked(table: WeightTable, nodes: Sequence[str]) -> list[Enumeration]:
    """The settings of the nodes, the most probable first."""
    shares = sorted(map(table.share, table.model.settings(nodes)), key=lambda own: -own.joint)
    require(shares[0].joint > shares[1].joint, "no two settings may tie for the first place")
    return shares


def _greedy(net: BayesNet, given: Event) -> Event:
    world = dict(given)
    for node in net.graph.order:
        row = net.row(node, world)
        world.setdefault(node, max(row, key=row.__getitem__))
    return world


def _chance(name: str, share: Enumeration, evidence: Probability, **fields: Any) -> Probability:
    return Probability(
        name,
        share.value,
        mistakes={SKIP_NORMALISING: share.joint},
        follows=share.joint / evidence,
        **fields,
    )


def _assignment(name: str, best: Event, nodes: Nodes, **fields: Any) -> Vector:
    return Vector(name, _bits(best, nodes), exact=True, labels=nodes, points=2, **fields)


def pose(scene: Scene) -> Problem:
    net, given = scene.net, scene.given
    table = weight_table(net, given)
    hidden = table.free
    best, second, *_ = _ranked(table, hidden)
    alone = [_ranked(table, [node])[0] for node in hidden]
    winners = table.share({node: state for own in alone for node, state in own.query.items()})
    ones = [table.share({node: "1"}) for node in hidden]
    evidence = Probability("evidence", table.total, decimal=True)
    independent = prod((own.value for own in alone), start=Fraction(1))
    one_by_one = {MARGINAL_WINNERS: _bits(winners.query, hidden)}
    greedy = {GREEDY_ASSIGNMENT: _bits(_greedy(net, given), hidden)}
    parts: list[Ask[Any]] = [
        evidence,
        _assignment("best", best.query, hidden, mistakes=one_by_one, slips=greedy),
        _chance("best-chance", best, evidence),
        _marginals(ones, evidence),
        _chance("winners", winners, evidence, slips={PRODUCT_OF_MARGINALS: independent}),
    ]
    if scene.wanted:
        parts.append(_partial(table, scene.wanted, best.query))
    asked = positions(net.graph, given), tuple(given.values()), positions(net.graph, scene.wanted)
    facts = {"table": table, "best": best, "second": second, "winners": winners, "ones": ones}
    facts["maximised"] = most_probable(net, given, order=hidden)
    figures = {"graph": graph_figure(net.graph, observed=given)}
    aims = {"each winner must be clear": min(own.value for own in alone) >= Fraction(51, 100)}
    return Problem(parts, (numbers_of(net), asked), facts, figures, aims)


def _marginals(ones: Sequence[Enumeration], evidence: Probability) -> Vector:
    return Vector(
        "marginals",
        [own.value for own in ones],
        probability=True,
        labels=ones[0].table.free,
        points=2,
        mistakes={SKIP_NORMALISING: [own.joint for own in ones]},
        follows=vector_of([own.joint / evidence for own in ones]),
    )


def _partial(table: WeightTable, wanted: Nodes, best: Event) -> Vector:
    shares = _ranked(table, wanted)
    mistakes = {MAXIMISE_FOR_SUM: _bits(best, wanted)}
    facts = {"shares": shares}
    return _assignment("partial", shares[0].query, wanted, mistakes=mistakes, facts=facts)


def recompute(scene: Scene) -> dict[str, object]:
    net, given = scene.net, scene.given
    best = most_probable(net, given)
    ones = {node: probability(net, {node: "1"}, given) for node in best.nodes}
    winners = {node: str(round(chance)) for node, chance in ones.items()}
    keys: dict[str, object] = {
        "evidence": probability(net, given),
        "best": _bits(best.value, best.nodes),
        "best-chance": best.probability,
        "marginals": list(ones.values()),
        "winners": probability(net, winners, given),
    }
    if scene.wanted:
        keys["partial"] = _bits(most_probable(net, given, scene.wanted).value, scene.wanted)
    return keys


FAMILY = Family(draw, pose, recompute)
