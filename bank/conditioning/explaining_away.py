"""Explaining away: a second cause, once seen, makes the first less likely."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from pgmquiz.bank.family import Family, Problem
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.formulas import Operand
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import (
    DROP_PRIOR,
    REPORT_AS_EFFECT,
    REVERSE_CONDITIONAL,
    SKIP_NORMALISING,
    SUM_OVER_EVIDENCE,
    UNWEIGHTED_AVERAGE,
)
from pgmquiz.bank.mistakes.independence import IGNORE_DESCENDANTS, OBSERVED_COLLIDER_BLOCKS
from pgmquiz.bank.networks import numbers_of
from pgmquiz.bank.parts import Probability
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.weights import enumerate_rows
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.inference.enumeration import WeightTable, enumerate_posterior, weight_table
from pgmquiz.solver.inference.odds import posterior_odds
from pgmquiz.solver.inference.total_probability import TotalProbability, total_probability
from pgmquiz.solver.models import BayesNet, Event


@dataclass(frozen=True)
class Scene:
    """A binary network on the story's cause, rival and effect, and perhaps its risk and sign."""

    story: TwoCauses
    net: BayesNet
    sees_sign: bool = False  # in place of the effect itself
    rules_out: bool = False  # whether to ask about the rival's absence too

    @property
    def seen(self) -> str:
        return (self.story.sign if self.sees_sign else self.story.effect).node


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    cause, rival, effect = story.cause.node, story.rival.node, story.effect.node
    # Where a node has to be summed out, rounder numbers keep the arithmetic short.
    step = 5 if level == "easy" else 10
    nodes: dict[str, tuple[list[str], list[Fraction]]] = {}
    if level == "medium":
        nodes[story.risk.node] = [], [rng.percent(20, 40, 20)]
        nodes[cause] = [story.risk.node], [rng.percent(5, 10), rng.percent(30, 50, 10)]
    else:
        nodes[cause] = [], [rng.percent(step, 30, step)]
    nodes[rival] = [], [rng.percent(10, 40, step)]
    alone = [rng.percent(50, 80, 10), rng.percent(50, 80, 10)]
    neither = rng.percent(0, 10, 10) if level == "hard" else rng.percent(5, 10)
    nodes[effect] = [cause, rival], [neither, *alone, rng.percent(90, 95, step)]
    if level == "hard":
        nodes[story.sign.node] = [effect], [Fraction(1, 10), rng.percent(70, 90, 10)]
    return Scene(story, BayesNet.binary(nodes), level == "hard", rules_out=level != "easy")


def _questions(scene: Scene) -> dict[str, tuple[Event, Event]]:
    """The query and the evidence of each part."""
    cause, rival = scene.story.cause.node, scene.story.rival.node
    seen, suspect = {scene.seen: "1"}, {cause: "1"}
    questions: dict[str, tuple[Event, Event]] = {}
    if scene.net.graph.parents[cause]:
        questions["prior"] = suspect, {}
    if scene.sees_sign:
        questions["relay"] = seen, {cause: "1", rival: "0"}
    questions["evidence"] = seen, {}
    questions["before"] = suspect, seen
    questions["after"] = suspect, seen | {rival: "1"}
    if scene.rules_out:
        questions["ruled-out"] = suspect, seen | {rival: "0"}
    return questions


def _three_nodes(scene: Scene) -> BayesNet:
    """The two causes and the observed node, with every other node summed out."""
    net, seen, causes = scene.net, scene.seen, [scene.story.cause.node, scene.story.rival.node]
    if scene.sees_sign:
        joint = weight_table(net, about=[seen])
        likelihoods = [joint.share({seen: "1"}, case).value for case in net.settings(causes)]
    else:
        likelihoods = [net.entry(seen, {**case, seen: "1"}) for case in net.settings(causes)]
    priors = {node: ((), [enumerate_posterior(net, {node: "1"}).value]) for node in causes}
    return BayesNet.binary({**priors, seen: (causes, likelihoods)})


def pose(scene: Scene, asks_first_steps: bool = True) -> Problem:
    cause, questions, small = scene.story.cause.node, _questions(scene), _three_nodes(scene)
    table = weight_table(small, {scene.seen: "1"})
    risk = _risk(scene)
    parts = _first_steps(scene, small, risk) if asks_first_steps else {}
    parts |= _beliefs(scene, table, _weights_from(parts, table))
    prior = small.entry(cause, {cause: "1"})
    before, after = parts["before"].value, parts["after"].value
    return Problem(
        list(parts.values()),
        identity=(scene.sees_sign, numbers_of(scene.net)),
        facts={
            "seen": scene.story.sign if scene.sees_sign else scene.story.effect,
            "table": table,
            "risk": risk,
            "prior": prior,
            "questions": questions,
            "odds": posterior_odds(small, cause, questions["after"][1]),
        },
        figures={"graph": graph_figure(scene.net.graph)},
        aims={
            "the effect must raise the belief visibly": before - prior >= Fraction(1, 10),
            "the rival must lower the belief visibly": before - after >= Fraction(1, 20),
        },
    )


def _risk(scene: Scene) -> TotalProbability | None:
    """The sum that removes the first cause's parent, if it has one."""
    net, cause = scene.net, scene.story.cause.node
    if not net.graph.parents[cause]:
        return None
    return total_probability(net, {cause: "1"}, {}, over=scene.story.risk.node)


def _first_steps(
    scene: Scene, small: BayesNet, risk: TotalProbability | None
) -> dict[str, Probability]:
    """The parts that sum out a risk or an unobserved effect."""
    parts, effect = {}, scene.story.effect.node
    if risk:
        plain = Fraction(sum(chance for _, chance in risk.terms), len(risk.terms))
        parts["prior"] = Probability(
            "prior", risk.value, decimal=True, slips={UNWEIGHTED_AVERAGE: plain}
        )
    if scene.sees_sign:
        seen, causes = _questions(scene)["relay"]
        parts["relay"] = Probability(
            "relay",
            small.entry(scene.seen, {**seen, **causes}),
            decimal=True,
            slips={REPORT_AS_EFFECT: scene.net.entry(effect, {**causes, effect: "1"})},
        )
    return parts


def _weights_from(first: dict[str, Probability], table: WeightTable) -> list[Operand]:
    """The weight of each row, in terms of the student's answers to the first steps."""
    cause, rival = table.free
    weights = []
    for row in table.rows:
        factors: list[Any] = list(row.entries)
        if prior := first.get("prior"):
            factors[0] = prior if row.world[cause] == "1" else 1 - prior
        if "relay" in first and row.agrees({cause: "1", rival: "0"}):
            factors[2] = first["relay"]
        weights.append(factors[0] * factors[1] * factors[2])
    return weights


def _beliefs(scene: Scene, table: WeightTable, weights: list[Operand]) -> dict[str, Probability]:
    plain = Fraction(sum(row.entries[-1] for row in table.rows), len(table.rows))
    slips = {DROP_PRIOR: _without_absent_causes(table), UNWEIGHTED_AVERAGE: plain}
    evidence = Probability("evidence", table.total, decimal=True, slips=slips, follows=sum(weights))
    names = ("before", "after", "ruled-out") if scene.rules_out else ("before", "after")
    return {"evidence": evidence} | {
        name: _posterior(scene, name, table, weights, evidence) for name in names
    }


def _without_absent_causes(table: WeightTable) -> Fraction:
    total = Fraction(0)
    for row in table.rows:
        *priors, term = row.entries
        for node, prior in zip(table.free, priors, strict=True):
            term *= prior if row.world[node] == "1" else 1
        total += term
    return total


def _posterior(
    scene: Scene, name: str, table: WeightTable, weights: list[Operand], evidence: Probability
) -> Probability:
    query, given = _questions(scene)[name]
    share = table.share(query, given)
    prior = table.factors[0].values[1]
    tested = {SKIP_NORMALISING: share.joint}
    slips: dict[NamedMistake, Fraction] = {SUM_OVER_EVIDENCE: prior}
    if name == "before":
        slips[REVERSE_CONDITIONAL] = share.joint / prior
    else:
        blind = IGNORE_DESCENDANTS if scene.sees_sign else OBSERVED_COLLIDER_BLOCKS
        tested[blind] = table.share(query).value
    if scene.sees_sign:
        as_effect = {scene.story.effect.node if n == scene.seen else n: s for n, s in given.items()}
        slips[REPORT_AS_EFFECT] = enumerate_posterior(scene.net, query, as_effect).value

    def weight_of(event: Event) -> Any:
        return sum(w for w, row in zip(weights, table.rows, strict=True) if row.agrees(event))

    return Probability(
        name,
        share.value,
        points=1 if name == "ruled-out" else 2,
        mistakes=tested,
        slips=slips,
        follows=weight_of({**query, **given})
        / (evidence if name == "before" else weight_of(given)),
        facts={"share": share},
    )


def recompute(scene: Scene) -> dict[str, object]:
    return {name: probability(scene.net, *question) for name, question in _questions(scene).items()}


def walk(scene: Scene, problem: Problem, working: Working) -> dict[str, object]:
    trace = enumerate_posterior(scene.net, *_questions(scene)["after"])
    return {"after": enumerate_rows(working, trace)}


FAMILY = Family(draw, pose, recompute, revision=2, walk=walk)
