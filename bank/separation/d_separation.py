"""d-separation: verdicts on one graph, each drawn for the rule that it tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pgmquiz.bank import mistakes
from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import is_connected, node_names, positions, random_dag, structure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.parts import YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.misreadings import BY_SUBTLETY, trap
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order
from pgmquiz.solver.graphs.separation import is_separated, moral_separation, separation


class Claim(NamedTuple):
    left: Nodes
    right: Nodes
    given: Nodes = ()


@dataclass(frozen=True)
class Scene:
    dag: Dag
    claims: tuple[Claim, ...]


class _Shape(NamedTuple):
    nodes: int
    edges: int
    observed: tuple[int, ...]  # sizes of the conditioning set to draw from
    right_sizes: tuple[int, ...]  # one for each claim
    traps_when_dependent: tuple[NamedMistake, ...]


_TRAPS_WHEN_INDEPENDENT = (mistakes.UNOBSERVED_COLLIDER_OPEN, mistakes.ANY_PATH_CONNECTS)
_COLLIDER, _DESCENDANT = mistakes.OBSERVED_COLLIDER_BLOCKS, mistakes.IGNORE_DESCENDANTS
_SECOND_PATH, _FORK = mistakes.FIRST_BLOCKED_PATH, mistakes.FOLLOW_ARROWS_ONLY
_SHAPES = {
    "easy": _Shape(
        5, 4, (0, 1, 1), (1, 1, 1, 1), (_COLLIDER, _FORK, mistakes.NO_ARROW_INDEPENDENT)
    ),
    "medium": _Shape(6, 6, (0, 1, 1, 2, 2), (1, 1, 1, 1), (_COLLIDER, _SECOND_PATH, _DESCENDANT)),
    "hard": _Shape(7, 8, (1, 2, 2, 3), (1, 1, 2, 2), (*[_DESCENDANT] * 4, _COLLIDER, _SECOND_PATH)),
}
_MAX_PATHS = 4
_GRAPH_TRIES, _CLAIM_TRIES = 60, 40


def draw(rng: Rng, level: Level) -> Scene:
    # The verdicts are tossed first and a graph is found for them, so that they stay balanced.
    shape = _SHAPES[level]
    verdicts = [rng.chance(0.5) for _ in shape.right_sizes]
    require(len(set(verdicts)) > 1, "the verdicts must not all be the same")
    traps = [
        rng.pick(_TRAPS_WHEN_INDEPENDENT if holds else shape.traps_when_dependent)
        for holds in verdicts
    ]
    nodes = node_names(rng, shape.nodes)
    for _ in range(_GRAPH_TRIES):
        dag = random_dag(rng, nodes, shape.edges)
        if len(dag.edges) == shape.edges and (claims := _find_claims(rng, dag, shape, traps)):
            return Scene(dag, claims)
    raise Rejected("the graph must allow a question on each rule")


def _find_claims(
    rng: Rng, dag: Dag, shape: _Shape, traps: Sequence[NamedMistake]
) -> tuple[Claim, ...] | None:
    colliders = [node for node in dag.nodes if len(dag.parents[node]) > 1]
    if not is_connected(dag) or not any(
        _DESCENDANT not in traps or dag.children[c] for c in colliders
    ):
        return None
    found: dict[int, Claim] = {}
    for slot in sorted(range(len(traps)), key=lambda slot: BY_SUBTLETY.index(traps[slot])):
        tries = (_random_claim(rng, dag, shape, slot, traps[slot]) for _ in range(_CLAIM_TRIES))
        fitting = (c for c in tries if c and _is_new(c, found) and _sets(dag, c, traps[slot]))
        if (claim := next(fitting, None)) is None:
            return None
        found[slot] = claim
    return tuple(found[slot] for slot in range(len(traps)))


def _random_claim(
    rng: Rng, dag: Dag, shape: _Shape, slot: int, wanted: NamedMistake
) -> Claim | None:
    given = set(rng.sample(dag.nodes, rng.pick(shape.observed)))
    if wanted == _DESCENDANT:  # chance alone would almost never observe the right node
        collider = rng.pick([n for n in dag.nodes if len(dag.parents[n]) > 1 and dag.children[n]])
        given = {*in_order(given, dag.nodes)[1:], rng.pick(dag.descendants(collider))} - {collider}
    node = rng.pick([other for other in dag.nodes if other not in given])
    distant = [
        n for n in dag.nodes if n != node and n not in given and n not in dag.neighbours[node]
    ]
    if len(distant) < shape.right_sizes[slot]:
        return None
    right = in_order(rng.sample(distant, shape.right_sizes[slot]), dag.nodes)
    left, right = sorted([(node,), right]) if len(right) == 1 else ((node,), right)
    return Claim(left, right, in_order(given, dag.nodes))


def _is_new(claim: Claim, found: dict[int, Claim]) -> bool:
    """Whether no other claim asks about one of its pairs under the same evidence."""

    def pairs(of: Claim) -> set[frozenset[str]]:
        return {frozenset((one, other)) for one in of.left for other in of.right}

    return not any(c.given == claim.given and pairs(c) & pairs(claim) for c in found.values())


def _sets(dag: Dag, claim: Claim, wanted: NamedMistake) -> bool:
    if is_separated(dag, *claim) != (wanted in _TRAPS_WHEN_INDEPENDENT):
        return False
    paths = separation(dag, *claim)
    return len(paths.paths) <= _MAX_PATHS and trap(paths) == wanted


def pose(scene: Scene) -> Problem:
    parts = []
    for number, claim in enumerate(scene.claims, start=1):
        paths = separation(scene.dag, *claim)
        caught = trap(paths)
        parts.append(
            YesNo(
                f"claim-{number}",
                paths.value,
                about="independence",
                mistakes={caught: not paths.value} if caught else {},
                block="claim",
                facts={"paths": paths, "trap": caught},
            )
        )
    # The subtlest dependence gets the figure, the check and the takeaway.
    featured = min(parts, key=lambda p: (p.value, (*BY_SUBTLETY, None).index(p.facts["trap"])))
    claim = scene.claims[parts.index(featured)]
    route = next((path.nodes for path in featured.facts["paths"].open_paths), ())
    named = frozenset(tuple(positions(scene.dag, side) for side in c) for c in scene.claims)
    return Problem(
        parts,
        identity=(structure(scene.dag), named),
        facts={"featured": featured, "moral": moral_separation(scene.dag, *claim)},
        figures={
            "graph": graph_figure(scene.dag),
            "path": graph_figure(scene.dag, observed=claim.given, path=route),
        },
    )


def recompute(scene: Scene) -> dict[str, object]:
    claims = enumerate(scene.claims, start=1)
    return {f"claim-{number}": is_separated(scene.dag, *claim) for number, claim in claims}


FAMILY = Family(draw, pose, recompute)
