"""One network from start to finish: its product, size, independences, a blanket and beliefs."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from math import prod
from typing import Any, NamedTuple

from pgmquiz.bank.blankets.sets import blanket_part, wrong_blankets
from pgmquiz.bank.conditioning import competing_causes, explaining_away
from pgmquiz.bank.conditioning.common_effects import Roles, common_effects
from pgmquiz.bank.directed.products import unlinked
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import (
    all_but,
    distant_pairs,
    positions,
    structure,
)
from pgmquiz.bank.mistakes.directed import COUNT_ALL_CELLS, ONE_PER_ROW, PRODUCT_OF_MARGINALS
from pgmquiz.bank.mistakes.independence import (
    ADD_GRANDCHILDREN,
    ANY_PATH_CONNECTS,
    IGNORE_DESCENDANTS,
    NO_ARROW_INDEPENDENT,
    OBSERVED_COLLIDER_BLOCKS,
    OMIT_COPARENTS,
    UNOBSERVED_COLLIDER_OPEN,
)
from pgmquiz.bank.networks import story_network
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.casting import Candidate, Casting, is_handy
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import CLAIMS, GIVEN, NODE, QUERY
from pgmquiz.bank.parts import Ask, Count, NodeSet, Product
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.claims import Claim, verdict_parts
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.bank.separation.paths import path_count
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.factorization import Factorization, factorization
from pgmquiz.solver.graphs.parameters import count_parameters
from pgmquiz.solver.graphs.separation import Separation, is_separated, separation
from pgmquiz.solver.graphs.undirected import moral_graph
from pgmquiz.solver.models import BayesNet, Event, Groups

_MOST_PATHS_DRAWN, _MOST_PATHS = 4, 12


@dataclass(frozen=True)
class Scene:
    """`dag` is the whole graph. `net` has the printed tables: the effect's and its ancestors'."""

    story: TwoCauses | None
    dag: Dag
    net: BayesNet
    claims: Sequence[Claim]
    blanket_of: str
    sizes: Mapping[str, int] = field(default_factory=dict)  # supposed for the count alone
    rules_out: bool = False  # whether to ask about the rival's absence too
    own_beliefs: competing_causes.Scene | None = None  # where there is no story to cast them
    own_sizes: Mapping[str, int] = field(default_factory=dict)  # two, unless given here
    shared: Groups = ()

    @property
    def beliefs(self) -> competing_causes.Scene:
        return self.own_beliefs or competing_causes.Scene(
            self.story, self.net, rules_out=self.rules_out
        )


class _Shape(NamedTuple):
    extras: Sequence[tuple[str, ...]]  # the roles to draw from, beyond two causes and an effect
    claims: int
    observed: tuple[int, ...]  # how many nodes a claim may be given


_SHAPES = {
    "easy": _Shape([("sign",), ("second_sign",)], 2, (0, 1)),
    "medium": _Shape([("sign", "second_sign"), ("risk", "sign")], 3, (0, 1)),
    "hard": _Shape([("risk", "sign", "second_sign")], 3, (1, 2)),
}
# Each claim is drawn to catch a misreading, and one always turns on the collider. In each group,
# the first two catch claims that hold.
_COLLIDER_TRAPS = (*[UNOBSERVED_COLLIDER_OPEN] * 2, OBSERVED_COLLIDER_BLOCKS, IGNORE_DESCENDANTS)
_OTHER_TRAPS = (*[ANY_PATH_CONNECTS] * 2, NO_ARROW_INDEPENDENT, IGNORE_DESCENDANTS)


def draw(rng: Rng, level: Level) -> Scene:
    story, shape = rng.pick(STORIES), _SHAPES[level]
    roles = ("cause", "rival", "effect", *rng.pick(shape.extras))
    dag = story_network(rng, story, roles).graph
    net = story_network(rng, story, [role for role in roles if "sign" not in role])
    claims = tuple(_draw_claims(rng, dag, _all_claims(dag, shape.observed), shape.claims))
    require(len(claims) == shape.claims, "the graph must allow a different question on each rule")
    return Scene(
        story,
        dag,
        net,
        claims,
        blanket_of=rng.pick([story.cause, story.rival]).node,
        sizes={} if level == "easy" else {rng.pick(dag.nodes): rng.between(3, 4)},
        rules_out=level == "hard",
    )


def _all_claims(dag: Dag, observed: Sequence[int]) -> list[Claim]:
    return [
        Claim((one,), (other,), given)
        for one, other in distant_pairs(dag)
        for size in observed
        for given in combinations(all_but(dag, one, other), size)
    ]


def _kind(paths: Separation) -> Hashable:
    """The same rule on the same kind of path would be one question asked twice."""
    shapes = tuple(own.shape for path in paths.paths for own in path.junctions)
    return trap(paths), "collider" in shapes or shapes


def _draw_claims(rng: Rng, dag: Dag, claims: Sequence[Claim], count: int) -> Iterator[Claim]:
    """Fewer than `count`, if none of `claims` turns on some rule that is drawn."""
    traps = [rng.pick(_COLLIDER_TRAPS), *rng.sample(_OTHER_TRAPS, count - 1)]
    asked = set()
    for wanted in rng.shuffled(traps):
        for claim in rng.shuffled(claims):
            paths = separation(dag, *claim)
            if trap(paths) == wanted and _kind(paths) not in asked:
                asked.add(_kind(paths))
                yield claim
                break


def _candidates(own: Own, level: Level) -> list[Candidate[Roles]]:
    found = common_effects(own, with_risk=level != "easy", with_sign=False)
    direct = [each for each in found if not each.cast.sign]
    require(
        direct, "the evidence must be on the common effect itself; explaining-away takes a sign"
    )
    return direct


def _stage(rng: Rng, level: Level, own: Own, roles: Roles, focus: Event) -> competing_causes.Scene:
    return competing_causes.staged(rng, own, roles, focus, rules_out=level == "hard")


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    beliefs, written = _BELIEFS.draw(rng, level, own), own.asked(CLAIMS)
    claims = [Claim(*sides) for sides in written] if written else _own_claims(rng, own.dag, level)
    require(
        all(path_count(own.dag, *claim[:2]) <= _MOST_PATHS for claim in claims),
        f"each claim must involve at most {_MOST_PATHS} paths, as they are examined by hand",
    )
    return Scene(
        None,
        own.dag,
        beliefs.net,
        claims,
        blanket_of=own.asked(NODE) or rng.pick([beliefs.roles.cause, beliefs.roles.rival]),
        own_beliefs=beliefs,
        own_sizes={node: len(states) for node, states in own.states.items()},
        shared=own.material.outline.shared,
    )


def _own_claims(rng: Rng, dag: Dag, level: Level) -> list[Claim]:
    """Where the graph cannot test a rule, a claim of any other kind takes its place."""
    offered, count = list(map(rng.pick, _claims_by_kind(dag, level))), _SHAPES[level].claims
    claims = list(_draw_claims(rng, dag, offered, count))
    spare = [claim for claim in rng.shuffled(offered) if claim not in claims]
    return rng.shuffled([*claims, *spare][:count])


@lru_cache(maxsize=16)
def _claims_by_kind(dag: Dag, level: Level) -> list[list[Claim]]:
    # A small graph has too few claims to pass over those with less evidence.
    observed = _SHAPES[level].observed
    kinds: dict[Hashable, list[Claim]] = {}
    for claim in _all_claims(dag, observed if len(dag.nodes) > 4 else range(max(observed) + 1)):
        if path_count(dag, *claim[:2]) <= _MOST_PATHS_DRAWN:
            kinds.setdefault(_kind(separation(dag, *claim)), []).append(claim)
    return list(kinds.values())


def pose(scene: Scene) -> Problem:
    dag, beliefs = scene.dag, explaining_away.pose(scene.beliefs, asks_first_steps=False)
    blanket = _blanket(dag, scene.blanket_of)
    claims = frozenset(tuple(positions(dag, side) for side in own) for own in scene.claims)
    sizes = tuple(scene.sizes.get(node, 2) for node in dag.nodes)
    asked = claims, sizes, positions(dag, [scene.blanket_of])
    derived = [
        node for node, own in scene.net.graph.parents.items() if set(own) != set(dag.parents[node])
    ]
    return Problem(
        [*_joint(scene), *verdict_parts(dag, scene.claims), blanket, *beliefs.parts],
        identity=(structure(dag), beliefs.identity, asked),
        facts={**beliefs.facts, "derived": derived},
        figures={
            "graph": graph_figure(dag),
            "blanket": graph_figure(dag, blanket.value, marked=[scene.blanket_of]),
        },
        aims=beliefs.aims,
    )


def _joint(scene: Scene) -> list[Ask[Any]]:
    dag = scene.dag
    count = count_parameters(dag, {**scene.own_sizes, **scene.sizes}, scene.shared)
    points = 2 if scene.sizes or scene.shared or set(scene.own_sizes.values()) - {2} else 1
    slips = {COUNT_ALL_CELLS: count.cells, ONE_PER_ROW: count.rows}
    return [
        Product("product", factorization(dag), slips={PRODUCT_OF_MARGINALS: unlinked(dag)}),
        Count("count", count.value, points=points, slips=slips, facts={"count": count}),
    ]


def _blanket(dag: Dag, node: str) -> NodeSet:
    slips = wrong_blankets(dag, node, OMIT_COPARENTS, ADD_GRANDCHILDREN)
    return blanket_part(dag, node, slips, names_roles=False)


def recompute(scene: Scene) -> dict[str, object]:
    dag, size = scene.dag, dict.fromkeys(scene.dag.nodes, 2) | {**scene.own_sizes, **scene.sizes}
    borrowers = {node for group in scene.shared for node in group[1:]}
    above = {node: [tail for tail, head in dag.edges if head == node] for node in dag.nodes}
    rows = {node: prod(size[parent] for parent in own) for node, own in above.items()}
    claims = enumerate(scene.claims, start=1)
    return {
        "product": Factorization(dag.nodes, True, tuple((*own, n) for n, own in above.items())),
        "count": sum(own * size[node] - own for node, own in rows.items() if node not in borrowers),
        **{f"claim-{number}": is_separated(dag, *claim) for number, claim in claims},
        "blanket": moral_graph(dag).neighbours[scene.blanket_of],
        **explaining_away.recompute(scene.beliefs),
    }


_BELIEFS = Casting(
    [QUERY, GIVEN], _candidates, _stage, explaining_away.pose, lambda scene: is_handy(scene.net)
)
_OWN = Adapter(draw_own, ["network"], settled_by=[QUERY, GIVEN, CLAIMS, NODE])
FAMILY = Family(draw, pose, recompute, own=_OWN)
