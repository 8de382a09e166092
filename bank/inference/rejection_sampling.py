"""Rejection sampling: an estimate from listed samples, and what the tables say it will cost."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import positions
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
from pgmquiz.bank.parts import Ask, Count, Number, Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.inference.elimination import eliminate, probability
from pgmquiz.solver.inference.enumeration import Enumeration, weight_table
from pgmquiz.solver.inference.sampling import (
    RejectionEstimate,
    ancestral_sample,
    rejection_estimate,
)
from pgmquiz.solver.models import BINARY, BayesNet, Event

# None of these can equal a table's entry, so no draw hangs on a boundary.
_UNIFORMS = [Fraction(percent, 100) for percent in range(1, 100) if percent % 5]
_FEWEST_KEPT = 3
_RAREST = Fraction(1, 10)  # evidence that so few samples could still show three times
_TRIES = 20
_GRAIN = 10**6


@dataclass(frozen=True)
class Scene:
    """A binary network on some of the story's nodes, parents first, and samples from it."""

    story: TwoCauses
    net: BayesNet
    query: Event
    given: Event
    samples: tuple[Event, ...]
    target: int = 0  # how many kept samples are wanted, if their cost is asked for
    uniforms: tuple[Fraction, ...] = ()  # for one more sample, if that is asked for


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
    samples = _draw_samples(rng, net, query, given, 10 if level == "easy" else 12)
    if level != "hard":
        return Scene(story, net, query, given, samples, target=rng.pick([20, 30, 40, 50]))
    return Scene(story, net, query, given, samples, uniforms=_draw_uniforms(rng, net, given))


def _fits(sample: Event, event: Event) -> bool:
    return event.items() <= sample.items()


def _draw_samples(
    rng: Rng, net: BayesNet, query: Event, given: Event, count: int
) -> tuple[Event, ...]:
    """Real draws from the network, of which enough are kept and enough are rejected."""
    rows = weight_table(net).rows
    limits = [int(total * _GRAIN) for total in accumulate(row.weight for row in rows)]
    for _ in range(_TRIES):
        samples = [rows[bisect(limits, rng.between(0, _GRAIN - 1))].world for _ in range(count)]
        kept = [own for own in samples if _fits(own, given)]
        hits = sum(_fits(own, query) for own in kept)
        if _FEWEST_KEPT <= len(kept) <= count - _FEWEST_KEPT and 0 < hits < len(kept):
            return tuple(samples)
    raise Rejected("the samples must show both outcomes, and both fates")


def _draw_uniforms(rng: Rng, net: BayesNet, given: Event) -> tuple[Fraction, ...]:
    """The new sample is usually kept, and otherwise fails on just one piece of the evidence."""
    misses = 0 if rng.chance(0.7) else 1
    for _ in range(_TRIES):
        uniforms = tuple(rng.sample(_UNIFORMS, len(net.states)))
        if len(given.items() - ancestral_sample(net, uniforms).value.items()) == misses:
            return uniforms
    raise Rejected("the new sample must meet the fate that was tossed for it")


def _estimate(name: str, trace: RejectionEstimate, **fields: Any) -> Probability:
    drawn = len(trace.samples)
    anywhere = sum(_fits(own, trace.query) for own in trace.samples)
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
    bits = [int(new.value[node]) for node in nodes]
    sample = Vector("sample", bits, exact=True, labels=nodes, facts={"new": new})

    def fits(event: Event) -> Any:
        """1 if the student's own sample agrees with the event, and otherwise 0."""
        own: dict[str, Any] = {node: sample.entry(nodes.index(node)) for node in event}
        return prod(own[node] if event[node] == "1" else 1 - own[node] for node in event)

    after = rejection_estimate(net, scene.query, scene.given, [*scene.samples, new.value])
    hits = estimate * kept + fits({**scene.query, **scene.given})
    return [sample, _estimate("updated", after, follows=hits / (kept + fits(scene.given)))]


def pose(scene: Scene) -> Problem:
    net, query, given = scene.net, scene.query, scene.given
    trace = rejection_estimate(net, query, given, scene.samples)
    require(trace.accepted, "some sample must be kept")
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
        facts={"table": table, "elimination": eliminate(net, given=given)},
        figures={"graph": graph_figure(net.graph)},
        aims={"the samples kept must be plausible": table.total >= _RAREST},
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
        new[node] = "1" if uniform < net.entry(node, {**new, node: "1"}) else "0"

    def count(event: Event, samples: Sequence[Event]) -> int:
        return sum(all(own.get(node) == event[node] for node in event) for own in samples)

    both, longer = {**query, **given}, [*scene.samples, new]
    rate = probability(net, given)
    return {
        "kept": count(given, scene.samples),
        "estimate": Fraction(count(both, scene.samples), count(given, scene.samples)),
        "sample": list(map(int, new.values())),
        "updated": Fraction(count(both, longer), count(given, longer)),
        "rate": rate,
        "cost": scene.target / rate,
        "limit": probability(net, query, given),
    }


FAMILY = Family(draw, pose, recompute)
