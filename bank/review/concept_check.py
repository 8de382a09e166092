"""True or false: claims that look alike, whose verdicts depend on the one model that is drawn."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from itertools import chain, islice, product
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import is_connected, random_dag
from pgmquiz.bank.networks import numbers_of, random_network
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import CLAIMS
from pgmquiz.bank.own.letters import spare_letter
from pgmquiz.bank.parts import YesNo
from pgmquiz.bank.review.claim import Claim, Drawn, happening
from pgmquiz.bank.review.independence_claims import Independent, Reversible, Shielded, look_alikes
from pgmquiz.bank.review.inference_claims import BeliefsExact, SameCost
from pgmquiz.bank.review.table_claims import Readable, ScalesZ, SurvivesScaling, Unaffected
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.paths import path_count
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.errors import ImpossibleEvidence, TooLarge
from pgmquiz.solver.graphs.directed import Nodes, reachable
from pgmquiz.solver.inference.elimination import probability, weight
from pgmquiz.solver.models import BINARY, BayesNet, RandomField

_Claims = Sequence[Claim[Any]]
_Test = Callable[[Claim[Any]], bool]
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
_MOST_PATHS = 8
_PAIR_VERDICTS = [(True, False), (False, True)] * 2 + [(True, True), (False, False)]


@dataclass(frozen=True)
class Scene:
    """A network or a field. Some claim must be an `Independent`."""

    model: Drawn
    claims: tuple[Claim[Any], ...]


def draw(rng: Rng, level: Level) -> Scene:
    model = _draw_model(rng, level)
    pair = _draw_pair(rng, model, look_alikes(rng, model, _given_count(model, level)), bool)
    require(pair, "two nodes must be unjoined")
    claims = _filled(rng, level, model, rng.shuffled(pair), bool)
    require(len(claims) == _CLAIMS[level], "the model must allow enough claims")
    return Scene(model, claims)


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    model: Drawn = own.net if "network" in own.material.kinds else own.field
    require(model.graph.edges, "the graph must have an edge, or every claim is trivial")
    require(weight(model, {}), "the potentials must give some configuration a weight above 0")
    is_fair = partial(_is_fair, model)
    if written := own.asked(CLAIMS):
        first: _Claims = [_independence(*sides) for sides in written]
    else:
        pairs = [
            pair
            for pair in look_alikes(rng, model, _given_count(model, level))
            if path_count(own.graph, (pair[0].left,), (pair[0].right,)) <= _MOST_PATHS
        ]
        joined = [p for p in pairs if _has_path(model, p[0])]
        edges = (Independent(*edge) for edge in rng.shuffled(model.graph.edges))
        first = rng.shuffled(_draw_pair(rng, model, joined or pairs, is_fair))
        first = first or list(islice(filter(is_fair, edges), 1))
        require(first, "the numbers must make some two joined nodes depend on each other")
    return Scene(model, _filled(rng, level, model, first, is_fair))


def _independence(left: Nodes, right: Nodes, given: Nodes) -> Independent:
    require(len(left) == len(right) == 1, "each claim must have one node on each side of _|_")
    return Independent(left[0], right[0], given)


def _has_path(model: Drawn, claim: Independent) -> bool:
    return claim.right in reachable(model.graph.neighbours, [claim.left])


def _is_fair(model: Drawn, claim: Claim[Any]) -> bool:
    """Whether its evidence can occur, the numbers bear out its verdict, and its paths are few."""
    try:
        paths = claim.grounds(model).facts.get("paths")
    except Rejected, ImpossibleEvidence, TooLarge:
        return False
    return paths is None or len(paths.paths) <= _MOST_PATHS


def _given_count(model: Drawn, level: Level) -> int:
    return (level == "hard") + isinstance(model, RandomField)


def _filled(
    rng: Rng, level: Level, model: Drawn, first: _Claims, is_fair: _Test
) -> tuple[Claim[Any], ...]:
    """These claims among others of different kinds, up to the level's number if there are any."""
    subtle, groups = level == "hard", [first]
    kinds = [
        *(_OF_NETWORKS if isinstance(model, BayesNet) else _OF_FIELDS),
        *(() if level == "easy" else _OF_INFERENCE),
    ]
    for kind in rng.shuffled(kinds):
        if len(made := list(chain(*groups))) >= _CLAIMS[level]:
            break
        # At hard, one more kind comes as a pair of look-alikes.
        verdicts = rng.pick(_PAIR_VERDICTS)[: 2 if subtle and len(groups) == 1 else 1]
        pools = (rng.shuffled(kind.candidates(rng, model, subtle)) for _ in verdicts)
        if group := _choose(model, zip(pools, verdicts, strict=True), made, is_fair):
            groups.append(group)
    return tuple(chain(*rng.shuffled(groups)))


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


def _draw_pair(rng: Rng, model: Drawn, pairs: Sequence[_Claims], is_fair: _Test) -> _Claims:
    pairs = rng.shuffled(pairs)
    for wanted in rng.shuffled(_PAIR_VERDICTS):
        for pair in pairs:
            as_wanted = (claim.holds(model) == own for claim, own in zip(pair, wanted, strict=True))
            if all(as_wanted) and all(map(is_fair, pair)):
                return pair
    return ()


def _choose(
    model: Drawn, pools: Iterable[tuple[_Claims, bool]], made: _Claims, is_fair: _Test
) -> list[Claim[Any]]:
    """A fresh claim from each pool, with its verdict if the model allows that. Or none at all."""
    group: list[Claim[Any]] = []
    for pool, wanted in pools:
        fresh = [own for own in pool if not any(map(own.restates, [*made, *group]))]
        as_wanted = (own for own in fresh if own.holds(model) == wanted)
        if (chosen := next(filter(is_fair, chain(as_wanted, fresh)), None)) is None:
            return []
        group.append(chosen)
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
    if witness:
        given, asked = witness.given, witness.right
    else:
        settings = [happening(model, claim.given), *model.settings(claim.given)]
        given = next(own for own in settings if weight(model, own))
        asked = happening(model, [claim.right])
    events = [{**own, **given} for own in model.settings([claim.left])]
    chances = [(own, probability(model, asked, own)) for own in events if weight(model, own)]
    return {"checked": part, "checked_event": asked, "chances": chances}


def _are_look_alikes(model: Drawn, claims: Sequence[Independent]) -> bool:
    """Two claims about the same nodes. In a network, one must only add to the other's evidence."""
    if len(claims) != 2 or len({frozenset((own.left, own.right)) for own in claims}) > 1:
        return False
    one, other = (set(own.given) for own in claims)
    return isinstance(model, RandomField) or one < other or other < one


def _notation(model: Drawn) -> dict[str, Any]:
    """Potentials fit in one table if each is on an edge of its own between binary nodes."""
    is_binary = set(model.states.values()) == {BINARY}
    scopes = [frozenset(factor.scope) for factor in model.factors]
    is_pairwise = {*map(len, scopes)} == {2} and len(set(scopes)) == len(scopes)
    return {
        "happening": partial(happening, model),
        "is_pairwise": is_binary and is_pairwise,
        "Z": spare_letter("ZCKNM", model.states),
    }


def pose(scene: Scene) -> Problem:
    model = scene.model
    parts = [_part(number, claim, model) for number, claim in enumerate(scene.claims, start=1)]
    pair = [part for part in parts if part.block == Independent.block]
    require(pair, "some claim must be about the independence of two nodes")
    # A false one already has its numbers, so a true one gains more from the check.
    check = _check(model, max(pair, key=lambda part: part.value))
    verdicts = {part.value for part in parts}
    return Problem(
        parts,
        identity=(numbers_of(model), frozenset((c.block, astuple(c)) for c in scene.claims)),
        facts={
            "pair": pair,
            "are_look_alikes": _are_look_alikes(model, [part.facts["claim"] for part in pair]),
            **check,
            **_notation(model),
        },
        figures={"graph": graph_figure(model.graph)},
        aims={
            "the verdicts must not all be the same, which could be guessed": len(verdicts) > 1,
            "some claim must catch a named mistake": any(part.mistakes for part in parts),
        },
    )


def recompute(scene: Scene) -> dict[str, object]:
    claims = enumerate(scene.claims, start=1)
    return {f"claim-{number}": claim.retest(scene.model) for number, claim in claims}


_OWN = Adapter(draw_own, ["network", "field"], settled_by=[CLAIMS])
FAMILY = Family(draw, pose, recompute, own=_OWN)
