"""Rejection sampling: an estimate from listed samples, and what the tables say it will cost."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import positions
from pgmquiz.bank.inference.samples import agrees, draw_samples, own_samples, read_samples
from pgmquiz.bank.inference.uniforms import OFF_THE_GRID, by_thresholds, many_valued
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.rejection import (
    DIVIDE_BY_ALL_SAMPLES,
    FREQUENCY_AS_PROBABILITY,
    KEEP_EVERY_SAMPLE,
    MULTIPLY_BY_RATE,
    PART_OF_EVIDENCE,
    REJECT_ON_QUERY,
)
from pgmquiz.bank.networks import numbers_of, story_network
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.excerpts import upstream
from pgmquiz.bank.own.inference import MOST_WORLDS, nearest
from pgmquiz.bank.own.keys import GIVEN, QUERY, Key
from pgmquiz.bank.own.letters import spare_letter
from pgmquiz.bank.own.questions import query_and_evidence
from pgmquiz.bank.parts import Ask, Count, Number, Probability
from pgmquiz.bank.parts.assignments import are_whole, assigned, assignment, indicator
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.graphs.separation import is_separated
from pgmquiz.solver.inference.elimination import check_possible, eliminate, probability
from pgmquiz.solver.inference.enumeration import Enumeration, weight_table
from pgmquiz.solver.inference.sampling import (
    RejectionEstimate,
    ancestral_sample,
    rejection_estimate,
)
from pgmquiz.solver.models import BINARY, BayesNet, Event

_RAREST = Fraction(1, 10)  # evidence that so few samples could still show three times
_PLAUSIBLE = "the evidence must have a probability of 0.1 or more, for so few samples to show it"
_RELEVANT = "the graph must let the evidence bear on the query, or nothing need be rejected"
_TRIES = 20
_SAMPLES = Key("samples", read_samples)
_TARGETS = (20, 30, 40, 50)
_CASES = {"easy": 4, "medium": 4, "hard": 8}  # that fit the evidence
_MOST_CASES = 32
_FEW_NODES = 6  # of a larger network, only the part that matters is sampled


@dataclass(frozen=True)
class Scene:
    """A network, parents first, and samples from it."""

    story: TwoCauses | None
    net: BayesNet
    query: Event
    given: Event
    samples: tuple[Event, ...]
    target: int = 0  # how many kept samples are wanted, if their cost is asked for
    uniforms: tuple[Fraction, ...] = ()  # for one more sample, if that is asked for
    left_out: Nodes = ()  # of a larger network


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    cause, rival, effect = story.cause.node, story.rival.node, story.effect.node
    roles, given = ["cause", "rival", "effect"], {effect: "1"}
    if level != "easy" and rng.chance(0.5):
        roles, given = [*roles, "risk"], {story.risk.node: rng.pick(BINARY), effect: "1"}
    elif level != "easy":
        roles, given = [*roles, "sign"], {rival: rng.pick(BINARY), story.sign.node: "1"}
    net = story_network(rng, story, roles)
    query = {rng.pick([node for node in (cause, rival) if node not in given]): "1"}
    samples = draw_samples(rng, net, query, given, 10 if level == "easy" else 12)
    if level != "hard":
        return Scene(story, net, query, given, samples, target=rng.pick(_TARGETS))
    return Scene(story, net, query, given, samples, uniforms=_draw_uniforms(rng, net, given))


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    net, samples = own.net, own.asked(_SAMPLES)
    query, given = nearest(
        rng,
        lambda: query_and_evidence(
            rng, own, observed=1 if level == "easy" else rng.pick([1, 2, 2])
        ),
        lambda question: _cases(net, *question),
        _CASES[level],
    )
    _check_question(net, query, given)
    if samples is None:
        if len(net.states) > _FEW_NODES or prod(net.sizes.values()) > MOST_WORLDS:
            net = upstream(net, [*query, *given])
        is_written = own.asked(QUERY) is not None and own.asked(GIVEN) is not None
        samples = own_samples(rng, net, query, given, 10 if level == "easy" else 12, is_written)
    require(all(probability(net, one) for one in samples), "every sample must be possible")
    left_out = tuple(node for node in own.states if node not in net.states)
    scene = Scene(None, net, query, given, samples, left_out=left_out)
    if level != "hard":
        return replace(scene, target=rng.pick(_TARGETS))
    with suppress(Rejected):  # rare evidence is seldom met
        return replace(scene, uniforms=_draw_uniforms(rng, net, given))
    return replace(scene, uniforms=tuple(rng.sample(OFF_THE_GRID, len(net.states))))


def _cases(net: BayesNet, query: Event, given: Event) -> int:
    return prod(net.sizes[n] for n in net.graph.ancestral([*query, *given]).nodes if n not in given)


def _check_question(net: BayesNet, query: Event, given: Event) -> None:
    require(query and given, "there must be a query and some evidence, or no sample is rejected")
    require(
        _cases(net, query, given) <= _MOST_CASES,
        f"the evidence must leave at most {_MOST_CASES} cases, as they are listed by hand",
    )
    check_possible(net, given)
    require(probability(net, given) < 1, "the evidence must not be certain, or all is kept")


def _draw_uniforms(rng: Rng, net: BayesNet, given: Event) -> tuple[Fraction, ...]:
    """The new sample is usually kept, and otherwise fails on just one piece of the evidence."""
    misses = 0 if rng.chance(0.7) else 1
    for _ in range(_TRIES):
        uniforms = tuple(rng.sample(OFF_THE_GRID, len(net.states)))
        if len(given.items() - ancestral_sample(net, uniforms).value.items()) == misses:
            return uniforms
    raise Rejected("the new sample must meet the fate that was tossed for it")


def _estimate(name: str, trace: RejectionEstimate, **fields: Any) -> Probability:
    drawn = len(trace.samples)
    anywhere = sum(agrees(own, trace.query) for own in trace.samples)
    return Probability(
        name,
        trace.value,
        mistakes={DIVIDE_BY_ALL_SAMPLES: Fraction(len(trace.hits), drawn)},
        slips={KEEP_EVERY_SAMPLE: Fraction(anywhere, drawn)},
        facts={"trace": trace},
        **fields,
    )


def _one_more(scene: Scene, kept: Count, estimate: Probability) -> list[Ask[Any]]:
    net, nodes = scene.net, scene.net.graph.order
    new = ancestral_sample(net, scene.uniforms)
    sample = assignment("sample", net.states, nodes, new.value, facts={"new": new})

    def fits(event: Event) -> Any:
        """1 if the student's own sample agrees with the event, and otherwise 0."""
        if not are_whole(net.states, nodes):
            return int(agrees(new.value, event))
        return prod(indicator(sample.entry(nodes.index(n)), net.states[n], event[n]) for n in event)

    after = rejection_estimate(net, scene.query, scene.given, [*scene.samples, new.value])
    events = {**scene.query, **scene.given}, scene.given
    hit, stays = map(fits, events)
    return [sample, _estimate("updated", after, follows=(estimate * kept + hit) / (kept + stays))]


def pose(scene: Scene) -> Problem:
    net, query, given = scene.net, scene.query, scene.given
    trace = rejection_estimate(net, query, given, scene.samples)
    require(trace.accepted, "some sample must be kept, or the estimate is 0/0")
    partly = sum(not given.items().isdisjoint(own.items()) for own in scene.samples)
    slips = {REJECT_ON_QUERY: len(trace.hits), PART_OF_EVIDENCE: partly}
    kept = Count("kept", len(trace.accepted), slips={**slips}, facts={"trace": trace})
    estimate = _estimate("estimate", trace, points=2, follows=len(trace.hits) / kept)
    parts: list[Ask[Any]] = [kept, estimate]
    if scene.uniforms:
        parts += _one_more(scene, kept, estimate)
    table = weight_table(net, given, about=query)
    parts += _from_tables(scene, table.share(query), trace)
    events = [(positions(net.graph, own), tuple(own.values())) for own in (query, given)]
    drawn = tuple(sorted(tuple(own[node] for node in net.states) for own in scene.samples))
    return Problem(
        parts,
        identity=(numbers_of(net), *events, drawn, scene.uniforms),
        facts={
            "table": table,
            "elimination": eliminate(net, given=given),
            "many_valued": many_valued(net),
            "is_narrow": are_whole(net.states, net.graph.order) and len(scene.samples) <= 15,
            "u": spare_letter("urs", net.states),
        },
        figures={"graph": graph_figure(net.graph)},
        aims={
            _PLAUSIBLE: table.total >= _RAREST,
            _RELEVANT: not is_separated(net.graph, query, given),
        },
    )


def _from_tables(scene: Scene, share: Enumeration, trace: RejectionEstimate) -> list[Ask[Any]]:
    seen = {FREQUENCY_AS_PROBABILITY: trace.acceptance_rate}
    rate = Probability("rate", share.evidence, decimal=True, points=2, mistakes={**seen})
    limit = Probability(
        "limit",
        share.value,
        mistakes={FREQUENCY_AS_PROBABILITY: trace.value},
        slips={SKIP_NORMALISING: share.joint},
        follows=share.joint / rate,
        facts={"share": share},
    )
    if not scene.target:
        return [rate, limit]
    cost = Number(
        "cost",
        scene.target / share.evidence,
        mistakes={MULTIPLY_BY_RATE: scene.target * share.evidence},
        slips={FREQUENCY_AS_PROBABILITY: scene.target / trace.acceptance_rate},
        follows=scene.target / rate,
    )
    return [rate, cost, limit]


def recompute(scene: Scene) -> dict[str, object]:
    net, query, given = scene.net, scene.query, scene.given
    new: dict[str, str] = {}
    for node, uniform in zip(net.graph.order, scene.uniforms, strict=False):
        new[node] = by_thresholds(net.row(node, new), uniform)

    def count(event: Event, samples: Sequence[Event]) -> int:
        return sum(all(own.get(node) == event[node] for node in event) for own in samples)

    both, longer = {**query, **given}, [*scene.samples, new]
    rate = probability(net, given)
    return {
        "kept": count(given, scene.samples),
        "estimate": Fraction(count(both, scene.samples), count(given, scene.samples)),
        "sample": assigned(net.states, list(new), new),
        "updated": Fraction(count(both, longer), count(given, longer)),
        "rate": rate,
        "cost": scene.target / rate,
        "limit": probability(net, query, given),
    }


_OWN = Adapter(draw_own, ["network"], settled_by=[QUERY, GIVEN], extras=[_SAMPLES])
FAMILY = Family(draw, pose, recompute, own=_OWN)
