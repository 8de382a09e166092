"""Variable elimination: push each sum past the factors that do not mention its variable."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import permutations
from typing import Any

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import Positions, graph_figure
from pgmquiz.bank.inference.products import Input, entry_labels, followed, transposed
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING, SUM_OVER_EVIDENCE
from pgmquiz.bank.mistakes.inference import FACTOR_LEFT_OUT, NORMALISE_MIDWAY, TABLE_TRANSPOSED
from pgmquiz.bank.networks import numbers_of
from pgmquiz.bank.parts import Ask, Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.sums import normalise, sum_out
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.factor import multiply
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order
from pgmquiz.solver.inference.elimination import Elimination, Step, Term, eliminate, probability
from pgmquiz.solver.inference.enumeration import tabulate, weight_table
from pgmquiz.solver.inference.ordering import order_cost
from pgmquiz.solver.models import BINARY, BayesNet, Event

# Each shape is its arrows, with a place for each of A, B, C, ... Only E is ever observed.
_SHAPES: dict[Level, dict[str, list[tuple[float, float]]]] = {
    "easy": {"AB BC CD": [(0, 0), (1, 0), (2, 0), (3, 0)]},
    "medium": {
        "AB BC CD DE": [(0, 0), (0.8, 0), (1.6, 0), (2.4, 0), (3.2, 0)],
        "AB BC BD DE": [(0, 0), (1, 0), (2, 0), (1, 1), (2, 1)],
        "AB BC CE DE": [(0, 0), (1, 0), (2, 0), (1, 1), (2, 1)],
        "AB AC CD DE": [(0, 0), (1, 0), (0, 1), (1, 1), (2, 1)],
    },
    "hard": {
        "AB AC BD CD DE": [(0, 0.5), (0.8, 0), (0.8, 1), (1.6, 0.5), (2.5, 0.5)],
        "AB AC BD CE DE": [(0, 0.5), (0.8, 0), (1.2, 1), (1.7, 0), (2.5, 0.5)],
    },
}
# How many variables each new factor has.
_WIDTHS = {"easy": (1, 1, 1), "medium": (1, 1, 1), "hard": (2, 2, 1)}
# The rows of a table, by the number of parents. They lie far apart, so that evidence carries.
_ROWS = [
    [own for own in permutations(range(1, 10), 2**count) if max(own) - min(own) >= spread]
    for count, spread in enumerate([0, 3, 5])
]
_LEAST_SHIFT = Fraction(1, 50)


@dataclass(frozen=True)
class Scene:
    """A binary network in which every node is the query, is given, or is an ancestor of one."""

    net: BayesNet
    query: str
    order: Nodes
    given: Event = field(default_factory=dict)
    at: Positions | None = None


def draw(rng: Rng, level: Level) -> Scene:
    arrows, places = rng.pick(list(_SHAPES[level].items()))
    dag, plans = _plans(arrows, _WIDTHS[level])
    query, order = rng.pick(plans)
    given = {"E": rng.pick(BINARY)} if "E" in dag.nodes else {}
    at = dict(zip(dag.nodes, places, strict=True))
    tables = {
        node: (own, [Fraction(tenths, 10) for tenths in rng.pick(_ROWS[len(own)])])
        for node, own in dag.parents.items()
    }
    return Scene(BayesNet.binary(tables), query, order, given, at)


@cache
def _plans(arrows: str, widths: tuple[int, ...]) -> tuple[Dag, list[tuple[str, Nodes]]]:
    """The graph, and each query and order that needs every table and gives these widths."""
    edges = [(arrow[0], arrow[1]) for arrow in arrows.split()]
    dag = Dag.from_edges(edges, sorted(set(arrows) - {" "}))
    free = [node for node in dag.nodes if node != "E"]
    scopes = [in_order([node, *parents], free) for node, parents in dag.parents.items()]
    plans = []
    for query, *order in permutations(free):
        steps = order_cost(scopes, dict.fromkeys(free, 2), order).steps
        needs_all = all(dag.children[node] for node in order)
        # Otherwise the evidence would play no part until the steps were over.
        meets_evidence = dag.parents.get("E") != (query,)
        if needs_all and meets_evidence and tuple(len(step.scope) for step in steps) == widths:
            plans.append((query, tuple(order)))
    return dag, plans


def _inputs(terms: Sequence[Term], earlier: Sequence[Ask[Any]]) -> list[Input]:
    return [Input(term.factor, earlier[term.step - 1] if term.step else None) for term in terms]


def _factor_part(net: BayesNet, step: Step, earlier: Sequence[Ask[Any]]) -> Vector:
    result = step.result.factor
    misread = [transposed(term.factor) if term.source else term.factor for term in step.inputs]
    slips = {
        NORMALISE_MIDWAY: result.normalised().values,
        TABLE_TRANSPOSED: multiply(misread, onto=result.scope).values,
    }
    # The factor most easily overlooked is the smallest, and of those the newest.
    overlooked = min(step.inputs, key=lambda term: (len(term.factor.scope), -(term.step or 0)))
    others = [term.factor for term in step.inputs if term is not overlooked]
    if {node for factor in others for node in factor.scope} == {step.node, *result.scope}:
        slips[FACTOR_LEFT_OUT] = multiply(others, onto=result.scope).values
    return Vector(
        f"factor-{step.result.step}",
        result.values,
        decimal=True,
        labels=entry_labels(net, result.scope),
        points=len(result.scope),
        slips=slips,
        follows=followed(net, _inputs(step.inputs, earlier), result.scope),
        block="factor",
        facts={"step": step},
    )


def _posterior_parts(
    trace: Elimination, prior: Fraction, earlier: Sequence[Ask[Any]]
) -> list[Ask[Any]]:
    weights = followed(trace.model, _inputs(trace.remaining, earlier), trace.keep)
    assert weights is not None
    event = dict.fromkeys(trace.keep, "1")
    evidence = Probability(
        "evidence", trace.total, decimal=True, follows=weights.entry(0) + weights.entry(1)
    )
    posterior = Probability(
        "posterior",
        trace.weight(event) / trace.total,
        mistakes={SKIP_NORMALISING: trace.weight(event), SUM_OVER_EVIDENCE: prior},
        follows=weights.entry(1) / evidence,
    )
    return [evidence, posterior]


def pose(scene: Scene) -> Problem:
    net, given = scene.net, scene.given
    trace = eliminate(net, [scene.query], given, scene.order)
    require(trace.factors == net.factors, "every table must be needed")
    made = [step.result.factor for step in trace.steps]
    require(made and all(f.scope for f in made), "every step must leave a variable")
    parts: list[Ask[Any]] = []
    for step in trace.steps:
        parts.append(_factor_part(net, step, parts))
    prior = probability(net, {scene.query: "1"})
    aims = {"no new factor may be constant": all(len(set(f.values)) > 1 for f in made)}
    if given:
        parts += _posterior_parts(trace, prior, parts)
        aims["the evidence must move the belief"] = abs(parts[-1].value - prior) >= _LEAST_SHIFT
    named = [scene.query, *scene.order, *given]
    return Problem(
        parts,
        identity=(numbers_of(net), tuple(map(net.graph.nodes.index, named)), *given.values()),
        facts={
            "elimination": trace,
            "worlds": weight_table(net, {scene.query: "1", **given}),
            "prior": prior,
        },
        figures={"graph": graph_figure(net.graph, observed=given, at=scene.at)},
        aims=aims,
    )


def recompute(scene: Scene) -> dict[str, object]:
    """Each new factor straight from the tables that have gone into it, by listing worlds."""
    net, keys = scene.net, dict[str, object]()
    groups = [({*factor.scope} - {*scene.given}, [factor]) for factor in net.factors]
    for number, node in enumerate(scene.order, start=1):
        merged = [group for group in groups if node in group[0]]
        scope = {other for nodes, _ in merged for other in nodes} - {node}
        tables = [table for _, own in merged for table in own]
        groups = [group for group in groups if node not in group[0]] + [(scope, tables)]
        rows = tabulate(net, tuple(tables), scene.given).rows
        keys[f"factor-{number}"] = [
            sum((row.weight for row in rows if row.agrees(setting)), Fraction(0))
            for setting in net.settings(in_order(scope, net.states))
        ]
    share = weight_table(net, scene.given).share({scene.query: "1"})
    return keys | {"evidence": share.evidence, "posterior": share.value}


def walk(scene: Scene, problem: Problem, working: Working) -> dict[str, object]:
    trace = problem.facts["elimination"]
    weights = sum_out(working, trace)
    if not scene.given:
        return {problem.parts[-1].id: weights}
    return {"posterior": normalise(working, trace, weights)[1]}


FAMILY = Family(draw, pose, recompute, walk=walk)
