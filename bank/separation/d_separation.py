"""d-separation: verdicts on one graph, each drawn for the rule that it tests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import all_but, candidate_graphs, node_names
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.independence import (
    ANY_PATH_CONNECTS,
    FIRST_BLOCKED_PATH,
    FOLLOW_ARROWS_ONLY,
    IGNORE_DESCENDANTS,
    NO_ARROW_INDEPENDENT,
    OBSERVED_COLLIDER_BLOCKS,
    UNOBSERVED_COLLIDER_OPEN,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import CLAIMS
from pgmquiz.bank.own.preferences import favoured
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.claims import Claim, verdict_parts
from pgmquiz.bank.separation.misreadings import BY_SUBTLETY, trap
from pgmquiz.bank.separation.paths import has_collider, path_count, verdict_figure
from pgmquiz.bank.separation.survey import Judged, claims_on_offer, judged, written_claims
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.paths import judge_paths
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order
from pgmquiz.solver.graphs.separation import (
    Path,
    is_separated,
    moral_separation,
    routes,
    separation,
)


@dataclass(frozen=True)
class Scene:
    dag: Dag
    claims: tuple[Claim, ...]
    is_plain: bool = False  # an instructor's graph with no collider, so with few ways to go wrong


class _Shape(NamedTuple):
    nodes: int
    edges: int
    observed: tuple[int, ...]  # sizes of the conditioning set to draw from
    right_sizes: tuple[int, ...]  # one for each claim
    traps_when_dependent: tuple[NamedMistake, ...]


_TRAPS_WHEN_INDEPENDENT = (UNOBSERVED_COLLIDER_OPEN, ANY_PATH_CONNECTS)
_COLLIDER, _DESCENDANT = OBSERVED_COLLIDER_BLOCKS, IGNORE_DESCENDANTS
_SECOND_PATH, _FORK = FIRST_BLOCKED_PATH, FOLLOW_ARROWS_ONLY
_SHAPES = {
    "easy": _Shape(5, 4, (0, 1, 1), (1, 1, 1, 1), (_COLLIDER, _FORK, NO_ARROW_INDEPENDENT)),
    "medium": _Shape(6, 6, (0, 1, 1, 2, 2), (1, 1, 1, 1), (_COLLIDER, _SECOND_PATH, _DESCENDANT)),
    "hard": _Shape(7, 8, (1, 2, 2, 3), (1, 1, 2, 2), (*[_DESCENDANT] * 4, _COLLIDER, _SECOND_PATH)),
}
_MAX_PATHS = 4
_CLAIM_TRIES = 12


def draw(rng: Rng, level: Level) -> Scene:
    # The verdicts are tossed first and a graph is found for them, so that they stay balanced.
    shape = _SHAPES[level]
    traps = _deal_traps(rng, shape)
    return next(
        Scene(dag, claims)
        for dag in candidate_graphs(rng, node_names(rng, shape.nodes), shape.edges)
        if (claims := _find_claims(rng, dag, shape, traps))
    )


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    dag, written = own.dag, own.asked(CLAIMS)
    claims = written_claims(dag, written) if written else _own_claims(rng, dag, _SHAPES[level])
    return Scene(dag, claims, is_plain=not has_collider(dag))


def _own_claims(rng: Rng, dag: Dag, shape: _Shape) -> tuple[Claim, ...]:
    left = claims_on_offer(dag, _MAX_PATHS, max(shape.observed))
    claims: list[Claim] = []
    for wanted, right_size in zip(_deal_traps(rng, shape), shape.right_sizes, strict=True):
        for _ in range(min(_CLAIM_TRIES, len(left))):
            left.remove(chosen := _nearest(rng, left, wanted, rng.pick(shape.observed), claims))
            claim = _widened(rng, dag, chosen, claims) if right_size > 1 else chosen.claim
            if _is_new(claim, claims) and _are_unlike(dag, [*claims, claim]):
                claims.append(claim)
                # One obvious claim may make up the numbers in a small graph.
                left = [other for other in left if not (other.is_obvious and chosen.is_obvious)]
                break
    return tuple(claims)


def _nearest(
    rng: Rng, left: Sequence[Judged], wanted: NamedMistake, observed: int, found: Sequence[Claim]
) -> Judged:
    """A claim that sets the wanted trap, or else one with the same verdict."""
    used = {claim.left + claim.right for claim in found}
    return favoured(
        rng,
        left,
        lambda own: not own.is_obvious,
        lambda own: own.holds == (wanted in _TRAPS_WHEN_INDEPENDENT),
        lambda own: own.trap == wanted,
        lambda own: own.ends not in used,
        lambda own: len(own.claim.given) == observed,
    )


def _widened(rng: Rng, dag: Dag, narrow: Judged, found: Sequence[Claim]) -> Claim:
    """With a second node on one side, if the claim can keep its verdict and its trap."""
    ends, given = narrow.ends, narrow.claim.given
    wider = [
        Claim((node,), in_order((end, other), dag.nodes), given)
        for node, end in (ends, ends[::-1])
        for other in all_but(dag, *ends, *given, *dag.neighbours[node])
    ]
    for claim in rng.shuffled(wider):
        if _is_new(claim, found) and path_count(dag, claim.left, claim.right) <= _MAX_PATHS:
            wide = judged(dag, claim)
            if (wide.holds, wide.trap) == (narrow.holds, narrow.trap):
                return claim
    return narrow.claim


def _deal_traps(rng: Rng, shape: _Shape) -> list[NamedMistake]:
    verdicts = [rng.chance(0.5) for _ in shape.right_sizes]
    require(len(set(verdicts)) > 1, "the verdicts must not all be the same")
    # Dealt from shuffled packs, so that a variant repeats a rule as little as it can.
    packs = {True: _TRAPS_WHEN_INDEPENDENT, False: shape.traps_when_dependent}
    dealt = {holds: cycle(rng.shuffled(pack)) for holds, pack in packs.items()}
    return [next(dealt[holds]) for holds in verdicts]


def _find_claims(
    rng: Rng, dag: Dag, shape: _Shape, traps: Sequence[NamedMistake]
) -> tuple[Claim, ...] | None:
    if _DESCENDANT in traps and not _hidden_colliders(dag):
        return None
    found: dict[int, Claim] = {}
    for slot in sorted(range(len(traps)), key=lambda slot: BY_SUBTLETY.index(traps[slot])):
        tries = (_propose(rng, dag, shape, slot, traps[slot]) for _ in range(_CLAIM_TRIES))
        new = (claim for claim in tries if claim and _is_new(claim, found.values()))
        fitting = (claim for claim in new if _sets(dag, claim, traps[slot]))
        if (claim := next(fitting, None)) is None:
            return None
        found[slot] = claim
    return tuple(found[slot] for slot in range(len(traps)))


@lru_cache(maxsize=1)
def _hidden_colliders(dag: Dag) -> list[str]:
    """The nodes with a child, and with two parents that no arrow joins."""
    return [
        node
        for node, parents in dag.parents.items()
        if len(parents) == 2 and dag.children[node] and parents[0] not in dag.neighbours[parents[1]]
    ]


def _ends(rng: Rng, dag: Dag, wanted: NamedMistake) -> list[str]:
    if wanted != _DESCENDANT:
        return rng.sample(dag.nodes, 2)
    collider = rng.pick(_hidden_colliders(dag))
    below = (collider, *dag.descendants(collider))
    parents = rng.shuffled(dag.parents[collider])
    return [rng.pick([p, *(n for n in dag.neighbours[p] if n not in below)]) for p in parents]


def _propose(rng: Rng, dag: Dag, shape: _Shape, slot: int, wanted: NamedMistake) -> Claim | None:
    node, end = _ends(rng, dag, wanted)
    distant = [*all_but(dag, node, *dag.neighbours[node])]
    if end not in distant or len(distant) < shape.right_sizes[slot]:
        return None
    distant.remove(end)
    others = in_order([end, *rng.sample(distant, shape.right_sizes[slot] - 1)], dag.nodes)
    left, right = sorted([(node,), others]) if len(others) == 1 else ((node,), others)
    if len(routes(dag, left, right)) > _MAX_PATHS:
        return None
    given = _evidence_for(rng, dag, _bare_paths(dag, left, right), wanted)
    bystanders = all_but(dag, node, *others, *given)
    given.update(rng.sample(bystanders, int(len(given) < rng.pick(shape.observed))))
    if len(given) not in shape.observed or not given.isdisjoint((node, *others)):
        return None
    return Claim(left, right, in_order(given, dag.nodes))


@lru_cache(maxsize=32)
def _bare_paths(dag: Dag, left: Nodes, right: Nodes) -> tuple[Path, ...]:
    return separation(dag, left, right).paths


def _evidence_for(rng: Rng, dag: Dag, paths: Sequence[Path], wanted: NamedMistake) -> set[str]:
    """Open one path if the verdict is to be "no", and block the rest. Chance alone rarely would."""
    given = set()
    closed = [path for path in paths if not path.is_open]
    candidates = closed if closed and wanted in (_COLLIDER, _DESCENDANT) else paths
    shortest = [path for path in candidates if len(path.nodes) <= len(candidates[0].nodes) + 1]
    opened = () if wanted in _TRAPS_WHEN_INDEPENDENT else rng.pick(shortest).junctions
    for junction in opened:
        if junction.shape == "collider":
            below = dag.descendants(junction.node) if wanted == _DESCENDANT else ()
            given.add(rng.pick(below or [junction.node]))
    spared = {junction.node for junction in opened}
    for path in paths:
        valves = [j.node for j in path.junctions if j.shape != "collider" and j.node not in spared]
        must_block = path.is_open or wanted == ANY_PATH_CONNECTS
        if must_block and valves and given.isdisjoint(valves):
            given.add(rng.pick(valves))
    return given


def _is_new(claim: Claim, found: Iterable[Claim]) -> bool:
    """Whether no other claim asks about one of its pairs under the same evidence."""
    return not any(own.given == claim.given and _pairs(own) & _pairs(claim) for own in found)


def _pairs(claim: Claim) -> set[frozenset[str]]:
    return {frozenset((one, other)) for one in claim.left for other in claim.right}


def _are_unlike(dag: Dag, claims: Sequence[Claim]) -> bool:
    return len({up_to_names(dag, claim.unordered) for claim in claims}) == len(claims)


def _is_plainly_open(path: Path, given: Nodes) -> bool:
    """Whether it is open with no help from a descendant."""
    return all((own.node in given) == (own.shape == "collider") for own in path.junctions)


def _sets(dag: Dag, claim: Claim, wanted: NamedMistake) -> bool:
    # Most tries are for this trap, and most fail in this way.
    paths = _bare_paths(dag, claim.left, claim.right) if wanted == _DESCENDANT else ()
    if any(_is_plainly_open(path, claim.given) for path in paths):
        return False
    has_verdict = is_separated(dag, *claim) == (wanted in _TRAPS_WHEN_INDEPENDENT)
    return has_verdict and trap(separation(dag, *claim)) == wanted


def pose(scene: Scene) -> Problem:
    dag, claims = scene.dag, scene.claims
    parts = verdict_parts(dag, claims)
    # The subtlest dependence gets the figure, the check and the takeaway.
    featured = min(parts, key=lambda p: (p.value, (*BY_SUBTLETY, None).index(p.facts["trap"])))
    return Problem(
        parts,
        identity=up_to_names(dag, frozenset(claim.unordered for claim in claims)),
        facts={
            "featured": featured,
            "moral": moral_separation(dag, *claims[parts.index(featured)]),
        },
        figures={"graph": graph_figure(dag), "path": verdict_figure(dag, featured.facts["paths"])},
        aims={"no statement may be a mirror image of another": _are_unlike(dag, claims)},
    )


def recompute(scene: Scene) -> dict[str, object]:
    claims = enumerate(scene.claims, start=1)
    return {f"claim-{number}": is_separated(scene.dag, *claim) for number, claim in claims}


def walk(scene: Scene, problem: Problem, working: Working) -> dict[str, object]:
    verdicts: dict[str, object] = {}
    for part in problem.parts[:2]:
        oversight = part.facts["trap"] if scene.is_plain and not part.value else None
        verdicts[part.id] = judge_paths(working, part.facts["paths"], oversight)
    return verdicts


_OWN = Adapter(draw_own, ["dag"], settled_by=[CLAIMS])
FAMILY = Family(draw, pose, recompute, revision=2, walk=walk, own=_OWN)
