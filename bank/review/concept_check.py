"""True or false: claims that look alike, whose verdicts depend on the one model that is drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from itertools import chain, product
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import is_connected, random_dag
from pgmquiz.bank.networks import numbers_of, random_network
from pgmquiz.bank.parts import YesNo
from pgmquiz.bank.review.claim import Claim, Drawn
from pgmquiz.bank.review.independence_claims import Independent, Reversible, Shielded, look_alikes
from pgmquiz.bank.review.inference_claims import BeliefsExact, SameCost
from pgmquiz.bank.review.table_claims import Readable, ScalesZ, SurvivesScaling, Unaffected
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.models import BINARY, BayesNet, RandomField

_Claims = Sequence[Claim[Any]]
_Kinds = Sequence[type[Claim[Any]]]
_OF_NETWORKS: _Kinds = (Readable, Unaffected, Reversible, Shielded)
_OF_FIELDS: _Kinds = (Readable, ScalesZ, SurvivesScaling)
_OF_INFERENCE: _Kinds = (BeliefsExact, SameCost)
_NODES = {"easy": "ABCD", "medium": "ABCDE", "hard": "ABCDEF"}
_CLAIMS = {"easy": 4, "medium": 5, "hard": 6}
# Potentials that tie their two nodes firmly, so that a dependence shows several edges away.
_FIRM = [
    (a, b, c, d)
    for a, b, c, d in product(range(1, 6), repeat=4)
    if max(a * d, b * c) >= 5 * min(a * d, b * c)
]
_PAIR_VERDICTS = [(True, False), (False, True)] * 2 + [(True, True), (False, False)]


@dataclass(frozen=True)
class Scene:
    """A binary network, or a field of pair potentials. Some claim must be an `Independent`."""

    model: Drawn
    claims: tuple[Claim[Any], ...]


def draw(rng: Rng, level: Level) -> Scene:
    model, subtle = _draw_model(rng, level), level == "hard"
    directed = isinstance(model, BayesNet)
    kinds = [
        *(_OF_NETWORKS if directed else _OF_FIELDS),
        *(() if level == "easy" else _OF_INFERENCE),
    ]
    groups = [rng.shuffled(_draw_pair(rng, model, subtle + (not directed)))]
    for kind in rng.shuffled(kinds):
        made = list(chain(*groups))
        # At hard, one more kind comes as a pair of look-alikes.
        verdicts = rng.pick(_PAIR_VERDICTS)[: 2 if subtle and len(groups) == 1 else 1]
        pools = (rng.shuffled(kind.candidates(rng, model, subtle)) for _ in verdicts)
        if group := _choose(model, zip(pools, verdicts, strict=True), made):
            groups.append(group)
        if len(made + group) == _CLAIMS[level]:
            return Scene(model, tuple(chain(*rng.shuffled(groups))))
    raise Rejected("the model must allow enough claims")


def _draw_model(rng: Rng, level: Level) -> Drawn:
    nodes = tuple(_NODES[level])
    edges = len(nodes) - (level == "easy" or (level == "medium" and rng.chance(0.45)))
    directed = level == "easy" or rng.chance(0.5)
    for _ in range(20):
        dag = random_dag(rng, nodes, edges)
        if len(dag.edges) == edges and is_connected(dag):
            if directed:
                return random_network(rng, dag)
            potentials = [(edge, rng.pick(_FIRM)) for edge in dag.edges]
            return RandomField(dict.fromkeys(nodes, BINARY), potentials)
    raise Rejected("the graph must be connected")


def _draw_pair(rng: Rng, model: Drawn, size: int) -> _Claims:
    pairs = rng.shuffled(look_alikes(rng, model, size))
    for wanted in rng.shuffled(_PAIR_VERDICTS):
        for pair in pairs:
            if all(claim.holds(model) == own for claim, own in zip(pair, wanted, strict=True)):
                return pair
    raise Rejected("two nodes must be unjoined")


def _choose(model: Drawn, pools: Iterable[tuple[_Claims, bool]], made: _Claims) -> list[Claim[Any]]:
    """A fresh claim from each pool, with its verdict if the model allows that. Or none at all."""
    group: list[Claim[Any]] = []
    for pool, wanted in pools:
        fresh = [own for own in pool if not any(map(own.restates, [*made, *group]))]
        if not fresh:
            return []
        group.append(next((own for own in fresh if own.holds(model) == wanted), fresh[0]))
    return group


def _part(number: int, claim: Claim[Any], model: Drawn) -> YesNo:
    holds, (facts, mistake) = claim.holds(model), claim.grounds(model)
    return YesNo(
        f"claim-{number}",
        holds,
        about="independence" if isinstance(claim, Independent | Shielded) else None,
        mistakes={mistake: not holds} if mistake else {},
        block=claim.block,
        facts={"claim": claim, **facts},
    )


def _check(model: Drawn, part: YesNo) -> dict[str, Any]:
    """An independence tested directly: does the one node change the chance of the other?"""
    claim, witness = part.facts["claim"], part.facts["witness"]
    given = witness.given if witness else dict.fromkeys(claim.given, "1")
    events = [{claim.left: state, **given} for state in BINARY]
    chances = [(event, probability(model, {claim.right: "1"}, event)) for event in events]
    return {"checked": part, "chances": chances}


def pose(scene: Scene) -> Problem:
    model = scene.model
    parts = [_part(number, claim, model) for number, claim in enumerate(scene.claims, start=1)]
    pair = [part for part in parts if part.block == Independent.block]
    require(pair, "some claim must be about the independence of two nodes")
    # A false one already has its numbers, so a true one gains more from the check.
    check = _check(model, max(pair, key=lambda part: part.value))
    return Problem(
        parts,
        identity=(numbers_of(model), frozenset((c.block, astuple(c)) for c in scene.claims)),
        facts={"pair": pair, **check},
        figures={"graph": graph_figure(model.graph)},
        aims={
            "the verdicts must not all be the same": len({part.value for part in parts}) > 1,
            "some claim must catch a named mistake": any(part.mistakes for part in parts),
        },
    )


def recompute(scene: Scene) -> dict[str, object]:
    claims = enumerate(scene.claims, start=1)
    return {f"claim-{number}": claim.retest(scene.model) for number, claim in claims}


FAMILY = Family(draw, pose, recompute)
