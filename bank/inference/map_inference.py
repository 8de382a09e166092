"""The most probable assignment, which need not be made of each variable's most probable value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import vector_of
from pgmquiz.bank.graphs import node_names, positions, random_dag
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import PRODUCT_OF_MARGINALS
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.most_probable import (
    GREEDY_ASSIGNMENT,
    MARGINAL_WINNERS,
    MAXIMISE_FOR_SUM,
)
from pgmquiz.bank.networks import numbers_of, random_network
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.inference import possible_states
from pgmquiz.bank.own.keys import GIVEN, Key
from pgmquiz.bank.own.keys import nodes as read_nodes
from pgmquiz.bank.own.material import present
from pgmquiz.bank.parts import Ask, Probability, Vector
from pgmquiz.bank.parts.assignments import assigned, assignment
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes, in_order
from pgmquiz.solver.inference.elimination import distribution, probability
from pgmquiz.solver.inference.enumeration import Enumeration, WeightTable, weight_table
from pgmquiz.solver.inference.most_probable import most_probable
from pgmquiz.solver.models import BINARY, BayesNet, Event

_SIZES = {"easy": (3, 2), "medium": (4, 3), "hard": (4, 4)}  # nodes and arrows
_TRIES = 40
_MOST_ROWS = 36
_LEAST_LEAD = Fraction(1, 50)
_Wrong = Mapping[NamedMistake, Event]
_WANTED = Key("maximise_over", read_nodes)


@dataclass(frozen=True)
class Scene:
    """A network, in which at least two nodes are not given."""

    net: BayesNet
    given: Event
    wanted: Nodes = ()  # for a last part, in which the other nodes are summed out
    is_plain: bool = False  # the model gives little chance to catch the usual mistakes


def draw(rng: Rng, level: Level) -> Scene:
    size, arrows = _SIZES[level]
    dag = random_dag(rng, node_names(rng, size), arrows)
    seen = dag.nodes[-1]
    require(len(dag.edges) == arrows and dag.parents[seen], "the evidence must have a cause")
    given = {seen: rng.pick(BINARY)}
    # Few networks show the lesson, so look for one here, where a miss costs least.
    for _ in range(_TRIES):
        if scene := _telling(rng, random_network(rng, dag), given, level == "hard"):
            return scene
    raise Rejected("the variables' own best values must not be best together")


def _telling(rng: Rng, net: BayesNet, given: Event, with_partial: bool) -> Scene | None:
    """A scene in which the best whole assignment is not made of the best parts."""
    hidden = [node for node in net.states if node not in given]
    best = _peak(net, hidden, given)
    if best == sum((_peak(net, [node], given) for node in hidden), ()):
        return None
    if not with_partial:
        return Scene(net, given)
    for left_out in rng.shuffled(range(len(hidden))):
        wanted = (*hidden[:left_out], *hidden[left_out + 1 :])
        if _peak(net, wanted, given) != best[:left_out] + best[left_out + 1 :]:
            return Scene(net, given, wanted)
    return None


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    """Failing a scene that shows the lesson, a plain one."""
    fixed, wanted = own.asked(GIVEN), own.asked(_WANTED) or ()
    if fixed is not None and own.has_fixed_numbers:
        return Scene(own.net, fixed, wanted)
    for _ in range(_TRIES // 4 if own.has_fixed_numbers else _TRIES):
        net = own.net if own.has_fixed_numbers else Own(rng, own.material, {}).net
        seen = _draw_observed(rng, level, net, wanted) if fixed is None else fixed
        given = possible_states(rng, net, seen, fixed or {})
        _check_size(net, given, wanted)
        if scene := _telling(rng, net, given, level == "hard" and not wanted):
            return replace(scene, wanted=wanted or scene.wanted)
    hidden = [node for node in net.states if node not in given]
    if level == "hard" and not wanted:
        wanted = in_order(rng.sample(hidden, len(hidden) - 1), hidden)
    return Scene(net, given, wanted, is_plain=True)


def _draw_observed(rng: Rng, level: Level, net: BayesNet, wanted: Nodes) -> list[str]:
    """All but a few nodes, which lie together. Leaves are the likeliest to be observed."""
    dag, hidden = net.graph, list(wanted)
    count = max(min(_SIZES[level][0], len(dag.nodes)) - 1, 2, len(wanted) + 1)
    while len(hidden) < min(count, len(dag.nodes)):
        rest = [node for node in dag.nodes if node not in hidden]
        near = [node for node in rest if set(dag.neighbours[node]) & set(hidden)] or rest
        node = rng.pick([own for own in near if dag.children[own]] * 3 + near)
        rows = prod(net.sizes[own] for own in (*hidden, node))
        if len(hidden) > max(len(wanted), 1) and rows > _MOST_ROWS // 2:
            break
        hidden.append(node)
    return [node for node in dag.nodes if node not in hidden]


def _check_size(net: BayesNet, given: Event, wanted: Nodes) -> None:
    hidden = [node for node in net.states if node not in given]
    require(len(hidden) > 1, "the evidence must leave two nodes or more to be guessed together")
    require(
        prod(net.sizes[node] for node in hidden) <= _MOST_ROWS,
        f"the evidence must leave at most {_MOST_ROWS} assignments, as they are listed by hand",
    )
    require(set(wanted) < set(hidden), "maximise_over must name some unobserved nodes, but not all")


def _peak(net: BayesNet, nodes: Sequence[str], given: Event) -> tuple[int, ...]:
    table = distribution(net, nodes, given).table
    return tuple(map(int, np.unravel_index(table.argmax(), table.shape)))


def _events(net: BayesNet, nodes: Sequence[str]) -> list[Event]:
    """Those whose probabilities are asked for: one state of a node with two, and otherwise all."""
    states = {n: [present(net.states[n])] if net.sizes[n] == 2 else net.states[n] for n in nodes}
    return [{node: state} for node in nodes for state in states[node]]


def _ranked(table: WeightTable, nodes: Sequence[str]) -> list[Enumeration]:
    """The settings of the nodes, the most probable first."""
    return sorted(map(table.share, table.model.settings(nodes)), key=lambda own: -own.joint)


def _untied(shares: list[Enumeration]) -> list[Enumeration]:
    require(
        shares[0].joint > shares[1].joint,
        f"one setting of {', '.join(shares[0].query)} must be the most probable, without a tie",
    )
    return shares


def _greedy(net: BayesNet, given: Event) -> Event:
    world = dict(given)
    for node in net.graph.order:
        row = net.row(node, world)
        world.setdefault(node, max(row, key=row.__getitem__))
    return world


def _chance(
    name: str,
    share: Enumeration,
    evidence: Probability | None,
    slips: Mapping[NamedMistake, Fraction],
) -> Probability:
    if evidence is None:
        return Probability(name, share.value, slips=slips)
    mistakes = {SKIP_NORMALISING: share.joint} if share.joint else {}
    follows = share.joint / evidence
    return Probability(name, share.value, mistakes=mistakes, slips=slips, follows=follows)


def _assignment(
    name: str, scene: Scene, best: Event, tested: _Wrong, slips: _Wrong, **fields: Any
) -> Ask[Any]:
    mistakes, slips = ({}, {**tested, **slips}) if scene.is_plain else (tested, slips)
    return assignment(name, scene.net.states, (*best,), best, mistakes, slips, points=2, **fields)


def pose(scene: Scene) -> Problem:
    net, given = scene.net, scene.given
    _check_size(net, given, scene.wanted)
    table = weight_table(net, given)
    hidden = table.free
    best, second, *_ = _untied(_ranked(table, hidden))
    alone = [_ranked(table, [node])[:2] for node in hidden]
    lead = min(top.value - rival.value for top, rival in alone)
    tops = {node: state for top, _ in alone for node, state in top.query.items()}
    winners = table.share(tops) if lead else None
    ones = list(map(table.share, _events(net, hidden)))
    asked = positions(net.graph, given), tuple(given.values()), positions(net.graph, scene.wanted)
    facts = {"table": table, "best": best, "second": second, "winners": winners, "ones": ones}
    facts["maximised"] = most_probable(net, given, order=hidden)
    facts["is_binary"] = all(net.states[node] == BINARY for node in hidden)
    return Problem(
        _parts(scene, best, winners, ones),
        (numbers_of(net), asked),
        facts,
        {"graph": graph_figure(net.graph, observed=given)},
        _aims(scene, lead, best, ones),
    )


def _aims(
    scene: Scene, lead: Fraction, best: Enumeration, ones: Sequence[Enumeration]
) -> dict[str, bool]:
    return {
        "the evidence must leave more than one assignment possible": best.value < 1,
        "each node's likeliest value must lead by 0.02, or rounding could decide it": (
            lead >= _LEAST_LEAD or (scene.is_plain and not lead)
        ),
        "the evidence must not make any value certain or impossible": (
            scene.is_plain or all(0 < own.value < 1 for own in ones)
        ),
    }


def _parts(
    scene: Scene, best: Enumeration, winners: Enumeration | None, ones: Sequence[Enumeration]
) -> list[Ask[Any]]:
    """There are no `winners` if some node's own values tie."""
    table, greedy = best.table, {GREEDY_ASSIGNMENT: _greedy(scene.net, scene.given)}
    evidence = Probability("evidence", table.total, decimal=True) if scene.given else None
    one_by_one = {MARGINAL_WINNERS: winners.query} if winners else {}
    parts: list[Ask[Any]] = [
        *([evidence] if evidence else []),
        _assignment("best", scene, best.query, one_by_one, greedy),
        _chance("best-chance", best, evidence, {}),
        _marginals(ones, evidence),
    ]
    if winners:
        alone = (table.share({node: state}).value for node, state in winners.query.items())
        slips = {PRODUCT_OF_MARGINALS: prod(alone, start=Fraction(1))}
        parts.append(_chance("winners", winners, evidence, slips))
    return parts + ([_partial(scene, table, best.query)] if scene.wanted else [])


def _marginals(ones: Sequence[Enumeration], evidence: Probability | None) -> Vector:
    free = ones[0].table.free
    return Vector(
        "marginals",
        [own.value for own in ones],
        probability=True,
        labels=free if len(free) == len(ones) else (),
        points=2,
        mistakes={SKIP_NORMALISING: [own.joint for own in ones]} if evidence else {},
        follows=vector_of([own.joint / evidence for own in ones]) if evidence else None,
    )


def _partial(scene: Scene, table: WeightTable, best: Event) -> Ask[Any]:
    shares = _untied(_ranked(table, scene.wanted))
    tested, facts = {MAXIMISE_FOR_SUM: best}, {"shares": shares}
    return _assignment("partial", scene, shares[0].query, tested, {}, facts=facts)


def recompute(scene: Scene) -> dict[str, object]:
    net, given = scene.net, scene.given
    best = most_probable(net, given)
    winners = {node: most_probable(net, given, [node]).value[node] for node in best.nodes}
    keys: dict[str, object] = {
        "evidence": probability(net, given) if given else 1,
        "best": assigned(net.states, best.nodes, best.value),
        "best-chance": best.probability,
        "marginals": [probability(net, own, given) for own in _events(net, best.nodes)],
        "winners": probability(net, winners, given),
    }
    if scene.wanted:
        partial = most_probable(net, given, scene.wanted).value
        keys["partial"] = assigned(net.states, scene.wanted, partial)
    return keys


_OWN = Adapter(draw_own, ["network"], settled_by=[GIVEN], extras=[_WANTED])
FAMILY = Family(draw, pose, recompute, own=_OWN)
