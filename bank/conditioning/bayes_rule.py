"""Bayes' rule: reversing one detector or two, and conditioning on the output of a logical gate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from pgmquiz.bank.conditioning.identities import tables_by_role
from pgmquiz.bank.family import Family, Problem
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import (
    COMPLEMENT_THE_EVIDENCE,
    EQUALLY_LIKELY_CASES,
    FORGET_EARLIER_EVIDENCE,
    IGNORE_BASE_RATE,
    REVERSE_CONDITIONAL,
    SKIP_NORMALISING,
    SUM_OVER_EVIDENCE,
    UNWEIGHTED_AVERAGE,
)
from pgmquiz.bank.mistakes.independence import (
    CONDITIONAL_IMPLIES_MARGINAL,
    OBSERVED_COLLIDER_BLOCKS,
)
from pgmquiz.bank.parts import Probability
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories import detectors, gates
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.exact import Numeric
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.inference.enumeration import (
    Enumeration,
    WeightTable,
    enumerate_posterior,
    weight_table,
)
from pgmquiz.solver.inference.odds import Odds, posterior_odds
from pgmquiz.solver.inference.total_probability import TotalProbability, total_probability
from pgmquiz.solver.models import BayesNet, Event

_HIT_PERCENTS = (70, 75, 80, 85, 90, 95, 98, 99)
_FALSE_ALARM_PERCENTS = (2, 3, 4, 5, 10, 15, 20)


@dataclass(frozen=True)
class Scene:
    """The story's outcome is seen, and the question is whether `asked` is 1."""

    story: detectors.Detectors | gates.Gate
    net: BayesNet
    asked: str
    other: str | None = None  # learnt later: the second detector, or another input of the gate

    @property
    def is_gate(self) -> bool:
        return isinstance(self.story, gates.Gate)


def gate_network(story: gates.Gate, chances: Sequence[Numeric]) -> BayesNet:
    inputs = [own.node for own in story.inputs]
    outputs = [int(story.rule(row)) for row in product((False, True), repeat=len(inputs))]
    roots = {node: ((), [chance]) for node, chance in zip(inputs, chances, strict=True)}
    return BayesNet.binary({**roots, story.outcome.node: (inputs, outputs)})


def draw(rng: Rng, level: Level) -> Scene:
    if level == "hard":
        gate = rng.pick(gates.STORIES)
        net = gate_network(gate, [rng.percent(*gate.percents, 10) for _ in gate.inputs])
        return Scene(gate, net, *(own.node for own in rng.sample(gate.inputs, 2)))
    story = rng.pick(detectors.STORIES)
    condition, second = story.condition.node, story.second.node
    rates = [Fraction(rng.pick(own), 100) for own in (_FALSE_ALARM_PERCENTS, _HIT_PERCENTS)]
    nodes = {condition: ([], [rng.percent(1, 10, 1)]), story.outcome.node: ([condition], rates)}
    if level == "easy":
        return Scene(story, BayesNet.binary(nodes), condition)
    nodes[second] = [condition], [rng.percent(10, 20, 10), rng.percent(70, 90, 10)]
    return Scene(story, BayesNet.binary(nodes), condition, second)


def _questions(scene: Scene) -> dict[str, tuple[Event, Event]]:
    """The query and the evidence of each part."""
    query, seen = {scene.asked: "1"}, {scene.story.outcome.node: "1"}
    questions: dict[str, tuple[Event, Event]] = {
        "joint": (query | seen, {}),
        "evidence": (seen, {}),
        "posterior": (query, seen),
    }
    if scene.other is None:
        return questions | {"silent": (query, dict.fromkeys(seen, "0"))}
    both = seen | {scene.other: "1"}
    if scene.is_gate:
        return questions | {"with": (query, both), "without": (query, seen | {scene.other: "0"})}
    return questions | {"repeat": ({scene.other: "1"}, seen), "both": (query, both)}


def pose(scene: Scene) -> Problem:
    net, questions = scene.net, _questions(scene)
    query, seen = questions["posterior"]
    table = _gate_table(scene, seen) if scene.is_gate else weight_table(net, seen, about=query)
    share, prior = table.share(query), net.entry(scene.asked, query)
    first = _reversal(scene, share, prior)
    if scene.is_gate:
        later = [_further_input(scene, name, share) for name in ("with", "without")]
    else:
        later = _second_detector(scene, first[-1]) if scene.other else [_silence(scene, *first)]
    roles = dict.fromkeys(filter(None, (scene.asked, scene.other, *net.states)))
    facts = {"questions": questions, "share": share, "prior": prior, "check": _check(scene)}
    return Problem(
        first + later,
        identity=tables_by_role(net, list(roles)),
        facts={**facts, "is_gate": scene.is_gate},
        figures={"graph": graph_figure(net.graph)},
        aims={
            "the two directions of the conditional must differ": share.evidence != prior,
            "some later part must take work": any(own.value not in (prior, 1) for own in later),
        },
    )


def _gate_table(scene: Scene, seen: Event) -> WeightTable:
    """The inputs that give the outcome, without the gate's own factor, which is 1 for them all."""
    table = weight_table(scene.net, seen)
    rows = tuple(replace(row, entries=row.entries[:-1]) for row in table.rows if row.weight)
    return replace(table, factors=table.factors[:-1], rows=rows)


def _reversal(scene: Scene, share: Enumeration, prior: Fraction) -> list[Probability]:
    """The joint, the evidence and their ratio."""
    hit, false_alarm = share.joint / prior, (share.evidence - share.joint) / (1 - prior)
    slips = {SUM_OVER_EVIDENCE: prior, REVERSE_CONDITIONAL: hit}
    if scene.is_gate:
        slips[EQUALLY_LIKELY_CASES] = Fraction(len(share.matches), len(share.rows))
        unweighted = {EQUALLY_LIKELY_CASES: Fraction(len(share.rows), 2 ** len(share.table.free))}
    else:
        slips[IGNORE_BASE_RATE] = hit / (hit + false_alarm)
        unweighted = {UNWEIGHTED_AVERAGE: (hit + false_alarm) / 2}
    joint = Probability("joint", share.joint, decimal=True)
    rest = share.evidence - share.joint
    evidence = Probability(
        "evidence", share.evidence, decimal=True, slips=unweighted, follows=joint + rest
    )
    posterior = Probability(
        "posterior",
        share.value,
        points=2,
        mistakes={SKIP_NORMALISING: share.joint},
        slips=slips,
        follows=joint / evidence,
    )
    return [joint, evidence, posterior]


def _silence(
    scene: Scene, joint: Probability, evidence: Probability, posterior: Probability
) -> Probability:
    share = enumerate_posterior(scene.net, *_questions(scene)["silent"])
    prior = scene.net.entry(scene.asked, share.query)
    return Probability(
        "silent",
        share.value,
        slips={
            COMPLEMENT_THE_EVIDENCE: 1 - posterior.value,
            SKIP_NORMALISING: share.joint,
            REVERSE_CONDITIONAL: share.joint / prior,
            SUM_OVER_EVIDENCE: prior,
        },
        follows=(prior - joint) / (1 - evidence),
        facts={"silent": share},
    )


def _second_detector(scene: Scene, posterior: Probability) -> list[Probability]:
    """Bayes' rule again, with the first posterior as the prior."""
    net, questions = scene.net, _questions(scene)
    positive, query = questions["repeat"][0], questions["both"][0]
    average = total_probability(net, *questions["repeat"], over=scene.asked)
    (_, false_alarm), (belief, hit) = average.terms
    repeat = Probability(
        "repeat",
        average.value,
        mistakes={CONDITIONAL_IMPLIES_MARGINAL: probability(net, positive)},
        follows=(1 - posterior) * false_alarm + posterior * hit,
        facts={"average": average},
    )
    both = Probability(
        "both",
        belief * hit / average.value,
        points=2,
        slips={
            FORGET_EARLIER_EVIDENCE: probability(net, query, positive),
            SKIP_NORMALISING: belief * hit,
        },
        follows=posterior * hit / repeat,
        facts={"average": average},
    )
    return [repeat, both]


def _further_input(scene: Scene, name: str, before: Enumeration) -> Probability:
    share = before.table.share(*_questions(scene)[name])
    slips: dict[NamedMistake, Fraction] = {
        OBSERVED_COLLIDER_BLOCKS: before.value,
        FORGET_EARLIER_EVIDENCE: scene.net.entry(scene.asked, share.query),
        EQUALLY_LIKELY_CASES: Fraction(len(share.matches), len(share.rows)),
        SKIP_NORMALISING: share.joint,
    }
    return Probability(name, share.value, slips=slips, block="input", facts={"narrowed": share})


def _check(scene: Scene) -> Odds | TotalProbability:
    questions = _questions(scene)
    if scene.is_gate and scene.other:
        return total_probability(scene.net, *questions["posterior"], over=scene.other)
    return posterior_odds(scene.net, scene.asked, questions.get("both", questions["posterior"])[1])


def recompute(scene: Scene) -> dict[str, object]:
    return {name: probability(scene.net, *question) for name, question in _questions(scene).items()}


FAMILY = Family(draw, pose, recompute)
