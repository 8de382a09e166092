"""Explaining away: a second cause, once seen, makes the first less likely."""

from fractions import Fraction
from math import prod
from typing import Any

from pgmquiz.bank.conditioning.common_effects import Roles, common_effects
from pgmquiz.bank.conditioning.competing_causes import (
    Scene,
    likelihood,
    staged,
    three_nodes,
    ways_to_sign,
    with_joint_prior,
)
from pgmquiz.bank.conditioning.focus import plain_odds, with_focus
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
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.casting import Candidate, Casting, is_handy
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, QUERY
from pgmquiz.bank.parts import Probability
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.two_causes import STORIES
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.weights import enumerate_rows
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.inference.enumeration import WeightTable, enumerate_posterior, weight_table
from pgmquiz.solver.inference.odds import Odds
from pgmquiz.solver.inference.total_probability import TotalProbability, total_probability
from pgmquiz.solver.models import BINARY, BayesNet, Event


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


def _candidates(own: Own, level: Level) -> list[Candidate[Roles]]:
    return common_effects(own, with_risk=level == "medium", with_sign=level == "hard")


def _stage(rng: Rng, level: Level, own: Own, roles: Roles, focus: Event) -> Scene:
    return staged(rng, own, roles, focus, rules_out=level != "easy")


def _questions(scene: Scene) -> dict[str, tuple[Event, Event]]:
    """The query and the evidence of each part."""
    roles = scene.roles
    seen, suspect, absent = (
        scene.event(roles.seen),
        scene.event(roles.cause),
        {roles.rival: scene.absent},
    )
    questions: dict[str, tuple[Event, Event]] = {}
    if roles.risk and not scene.is_linked:
        questions["prior"] = suspect, {}
    if roles.sign:
        questions["relay"] = seen, suspect | absent
    questions["evidence"] = seen, {}
    questions["before"] = suspect, seen
    questions["after"] = suspect, seen | scene.event(roles.rival)
    if scene.rules_out:
        questions["ruled-out"] = suspect, seen | absent
    return questions


def pose(scene: Scene, asks_first_steps: bool = True) -> Problem:
    roles, small = scene.roles, three_nodes(scene)
    table = weight_table(small, scene.event(roles.seen))
    table = with_joint_prior(table, scene.net) if scene.is_linked else table
    prior = small.entry(roles.cause, scene.event(roles.cause))
    risks = _risks(scene)
    parts = _first_steps(scene, risks) if asks_first_steps else {}
    parts |= _beliefs(scene, table, _weights_from(scene, parts, table), prior)
    before, after = (as_fraction(parts[name].value) for name in ("before", "after"))
    return Problem(
        list(parts.values()),
        identity=with_focus(
            (scene.sees_sign, numbers_of(scene.net)), scene.focus and scene.event(*roles.nodes)
        ),
        facts={
            "prior": prior,
            "risks": risks,
            "check": _check(scene, small),
            **_facts(scene, table),
        },
        figures={"graph": graph_figure(scene.net.graph)},
        aims={
            "the effect must raise the belief in the cause by 0.1, or there is little to explain "
            "away": before - prior >= Fraction(1, 10),
            "the other cause must lower that belief by 0.05, or it explains nothing away": (
                before - after >= Fraction(1, 20)
            ),
        },
    )


def _facts(scene: Scene, table: WeightTable) -> dict[str, object]:
    roles, cases = scene.roles, list(scene.net.settings(table.free))
    above = weight_table(scene.net, about=table.free).rows if scene.is_linked else ()
    return {
        "roles": roles,
        "is_linked": scene.is_linked,
        "table": table,
        "cases": cases,
        "questions": _questions(scene),
        "suspect": scene.event(roles.cause),
        "news": scene.event(roles.rival),
        "ways": [ways_to_sign(scene, case) for case in cases if roles.sign],
        "origins": [[row.entries for row in above if row.agrees(case)] for case in cases],
    }


def _check(scene: Scene, small: BayesNet) -> Odds | TotalProbability:
    questions = _questions(scene)
    odds = None if scene.is_linked else plain_odds(small, *questions["after"])
    return odds or total_probability(scene.net, *questions["before"], over=scene.roles.rival)


def _risks(scene: Scene) -> list[TotalProbability]:
    """The sums that remove the first cause's parent: for the state in question, then any others."""
    net, (cause, _, _, risk, _) = scene.net, scene.roles
    if not risk or scene.is_linked:
        return []
    states = dict.fromkeys([scene.event(cause)[cause], *net.states[cause]])
    needed = list(states)[: 1 if len(states) == 2 else None]
    return [total_probability(net, {cause: state}, {}, over=risk) for state in needed]


def _suggested(scene: Scene) -> Event:
    """The state of the effect that its sign points to."""
    net, effect, seen = scene.net, scene.roles.effect, scene.event(scene.roles.seen)
    return max(net.settings([effect]), key=lambda own: net.entry(scene.roles.seen, own | seen))


def _first_steps(scene: Scene, risks: list[TotalProbability]) -> dict[str, Probability]:
    """The parts that sum out a risk or an unobserved effect."""
    parts = {}
    for risk in risks[:1]:
        plain = Fraction(sum(chance for _, chance in risk.terms), len(risk.terms))
        parts["prior"] = Probability(
            "prior", risk.value, decimal=True, slips={UNWEIGHTED_AVERAGE: plain}
        )
    if scene.sees_sign:
        causes = _questions(scene)["relay"][1]
        direct = scene.net.entry(scene.roles.effect, {**causes, **_suggested(scene)})
        parts["relay"] = Probability(
            "relay",
            likelihood(scene, causes),
            decimal=True,
            slips={REPORT_AS_EFFECT: direct},
            facts={"relayed": ways_to_sign(scene, causes)},
        )
    return parts


def _weights_from(scene: Scene, first: dict[str, Probability], table: WeightTable) -> list[Operand]:
    """The weight of each row, in terms of the student's answers to the first steps."""
    cause, questions, weights = scene.roles.cause, _questions(scene), []
    for row in table.rows:
        factors: list[Any] = list(row.entries)
        if (prior := first.get("prior")) and row.agrees(scene.event(cause)):
            factors[0] = prior
        elif prior and scene.net.sizes[cause] == 2:
            factors[0] = 1 - prior
        if "relay" in first and row.agrees(questions["relay"][1]):
            factors[-1] = first["relay"]
        weights.append(prod(factors[1:], start=factors[0]))
    return weights


def _beliefs(
    scene: Scene, table: WeightTable, weights: list[Operand], prior: Fraction
) -> dict[str, Probability]:
    plain = Fraction(sum(row.entries[-1] for row in table.rows), len(table.rows))
    slips = {UNWEIGHTED_AVERAGE: plain}
    if not scene.is_linked and all(scene.net.states[node] == BINARY for node in table.free):
        slips = {DROP_PRIOR: _without_absent_causes(table), **slips}
    evidence = Probability("evidence", table.total, decimal=True, slips=slips, follows=sum(weights))
    names = ("before", "after", "ruled-out") if scene.rules_out else ("before", "after")
    return {"evidence": evidence} | {
        name: _posterior(scene, name, table, weights, evidence, prior) for name in names
    }


def _without_absent_causes(table: WeightTable) -> Fraction:
    total = Fraction(0)
    for row in table.rows:
        *priors, term = row.entries
        for node, prior in zip(table.free, priors, strict=True):
            term *= prior if row.world[node] == "1" else 1
        total += term
    return total


def _misreadings(scene: Scene, query: Event, given: Event) -> dict[NamedMistake, Fraction]:
    if not scene.sees_sign:
        return {}
    as_effect = {**_suggested(scene), **{n: s for n, s in given.items() if n != scene.roles.seen}}
    table = weight_table(scene.net, as_effect, about=query)
    return {REPORT_AS_EFFECT: table.share(query).value} if table.total else {}


def _posterior(
    scene: Scene,
    name: str,
    table: WeightTable,
    weights: list[Operand],
    evidence: Probability,
    prior: Fraction,
) -> Probability:
    query, given = _questions(scene)[name]
    share = table.share(query, given)
    tested = {SKIP_NORMALISING: share.joint}
    slips: dict[NamedMistake, Fraction] = {SUM_OVER_EVIDENCE: prior}
    if name == "before":
        slips[REVERSE_CONDITIONAL] = share.joint / prior
    else:
        blind = IGNORE_DESCENDANTS if scene.sees_sign else OBSERVED_COLLIDER_BLOCKS
        tested[blind] = table.share(query).value

    def weight_of(event: Event) -> Any:
        return sum(w for w, row in zip(weights, table.rows, strict=True) if row.agrees(event))

    return Probability(
        name,
        share.value,
        points=1 if name == "ruled-out" else 2,
        mistakes=tested,
        slips=slips | _misreadings(scene, query, given),
        follows=weight_of({**query, **given})
        / (evidence if name == "before" else weight_of(given)),
        facts={"share": share},
    )


def recompute(scene: Scene) -> dict[str, object]:
    return {name: probability(scene.net, *question) for name, question in _questions(scene).items()}


def walk(scene: Scene, problem: Problem, working: Working) -> dict[str, object]:
    trace = enumerate_posterior(scene.net, *_questions(scene)["after"])
    return {"after": enumerate_rows(working, trace, scene.event(scene.roles.cause))}


_CASTING = Casting([QUERY, GIVEN], _candidates, _stage, pose, lambda scene: is_handy(scene.net))
_OWN = Adapter(_CASTING.draw, ["network"], _CASTING.keys)
FAMILY = Family(draw, pose, recompute, revision=2, walk=walk, own=_OWN)
