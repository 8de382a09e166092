"""Blocked paths: find every path between two nodes, and the nodes at which each is stopped."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import NamedTuple

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import node_names
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.independence import (
    EVIDENCE_ONLY_SEPARATES,
    FOLLOW_ARROWS_ONLY,
    IGNORE_DESCENDANTS,
    OBSERVED_COLLIDER_BLOCKS,
    UNOBSERVED_COLLIDER_OPEN,
)
from pgmquiz.bank.parts import Count, NodeSet, YesNo
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.misreadings import MISREAD_JUNCTIONS, is_directed, trap
from pgmquiz.bank.separation.paths import (
    all_but,
    blockers_by_ancestry,
    candidate_graphs,
    distant_pairs,
    evidence_to_try,
    verdict_figure,
)
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, in_order
from pgmquiz.solver.graphs.separation import (
    Junction,
    Path,
    Separation,
    is_separated,
    moral_separation,
    separation,
)


@dataclass(frozen=True)
class Scene:
    dag: Dag
    ends: Edge
    given: Nodes
    routes: tuple[Nodes, ...]  # the paths that are asked about by name
    added: str  # observed as well in the last part

    @property
    def enlarged(self) -> Nodes:
        return in_order({*self.given, self.added}, self.dag.nodes)


class _Shape(NamedTuple):
    nodes: int
    edges: dict[int, int]  # for each number of paths
    observed: int
    lesson: NamedMistake  # which one of the named paths must catch


_SHAPES = {
    "easy": _Shape(5, {2: 5, 3: 6}, 1, UNOBSERVED_COLLIDER_OPEN),
    "medium": _Shape(6, {2: 6, 3: 7, 4: 7}, 2, OBSERVED_COLLIDER_BLOCKS),
    "hard": _Shape(7, {3: 8, 4: 8, 5: 9}, 2, IGNORE_DESCENDANTS),
}


def draw(rng: Rng, level: Level) -> Scene:
    # The count and the two verdicts are tossed first, so that they stay balanced.
    shape = _SHAPES[level]
    count, before = rng.pick(list(shape.edges)), rng.chance(0.4)
    after = before != rng.chance(0.7)
    return next(
        scene
        for dag in candidate_graphs(rng, node_names(rng, shape.nodes), shape.edges[count])
        if (scene := _search(rng, shape, dag, count, (before, after)))
    )


def _search(
    rng: Rng, shape: _Shape, dag: Dag, count: int, verdicts: tuple[bool, bool]
) -> Scene | None:
    evidence = rng.shuffled(evidence_to_try(dag, shape.observed, shape.lesson))
    for ends in rng.shuffled(distant_pairs(dag)):
        for given, added in _with_verdicts(rng, dag, ends, evidence, verdicts):
            paths = separation(dag, ends[:1], ends[1:], given).paths
            if len(paths) != count:
                break
            # As many are named as the level's smallest count, so that they do not betray the count.
            named = sorted(rng.sample(paths, min(shape.edges)), key=paths.index)
            keys = [frozenset(_blockers(path)) for path in named]
            wrong = [frozenset(_blockers(path, MISREAD_JUNCTIONS[shape.lesson])) for path in named]
            relevant = _bears_on(dag, paths, given) and _bears_on(dag, paths, [added])
            if relevant and keys != wrong and len(set(keys)) == len(keys):
                return Scene(dag, ends, given, tuple(path.nodes for path in named), added)
    return None


def _with_verdicts(
    rng: Rng, dag: Dag, ends: Edge, evidence: list[Nodes], verdicts: tuple[bool, bool]
) -> Iterator[tuple[Nodes, str]]:
    """Evidence that gives the first verdict, with a further node that then gives the second."""
    sides = ends[:1], ends[1:]
    for given in evidence:
        if set(ends).isdisjoint(given) and is_separated(dag, *sides, given) == verdicts[0]:
            spare = all_but(dag, *ends, *given)
            if fit := [n for n in spare if is_separated(dag, *sides, (*given, n)) == verdicts[1]]:
                yield given, rng.pick(fit)


def _bears_on(dag: Dag, paths: Sequence[Path], nodes: Sequence[str]) -> bool:
    """Whether one of the nodes is on a path, or below one of its colliders."""
    junctions = [junction for path in paths for junction in path.junctions]
    below = (n for j in junctions if j.shape == "collider" for n in dag.descendants(j.node))
    return not {*(junction.node for junction in junctions), *below}.isdisjoint(nodes)


def _blockers(path: Path, blocks: Callable[[Junction], bool] = lambda j: j.blocks) -> list[str]:
    return [junction.node for junction in path.junctions if blocks(junction)]


def pose(scene: Scene) -> Problem:
    dag, sides = scene.dag, (scene.ends[:1], scene.ends[1:])
    before, after = (separation(dag, *sides, given) for given in (scene.given, scene.enlarged))
    by_route = {path.nodes: path for path in before.paths}
    require(by_route.keys() >= set(scene.routes), "each route must be a path between the two ends")
    named = [by_route[route] for route in scene.routes]
    directed = sum(map(is_directed, before.paths))
    return Problem(
        [
            Count("count", len(before.paths), slips={FOLLOW_ARROWS_ONLY: directed}),
            *(_blocking(scene, number, path) for number, path in enumerate(named, start=1)),
            _open_count(before),
            _verdict(before, after),
        ],
        identity=up_to_names(dag, (frozenset(scene.ends), frozenset(scene.given), scene.added)),
        facts={
            "before": before,
            "after": after,
            "moral": moral_separation(dag, *sides, after.given),
        },
        figures={
            "graph": graph_figure(dag, scene.given),
            "before": verdict_figure(dag, before),
            "after": verdict_figure(dag, after),
        },
    )


def _blocking(scene: Scene, number: int, path: Path) -> NodeSet:
    return NodeSet(
        f"path-{number}",
        _blockers(path),
        nodes=scene.dag.nodes,
        excluded=all_but(scene.dag, *path.nodes[1:-1]),
        roles=dict.fromkeys(path.nodes, "blocking node"),
        slips={mistake: _blockers(path, rule) for mistake, rule in MISREAD_JUNCTIONS.items()},
        block="path",
        facts={"path": path, "first": number == 1},
    )


def _open_count(verdict: Separation) -> Count:
    slips = {
        mistake: sum(not _blockers(path, rule) for path in verdict.paths)
        for mistake, rule in MISREAD_JUNCTIONS.items()
    }
    return Count("open", len(verdict.open_paths), slips=slips)


def _verdict(before: Separation, after: Separation) -> YesNo:
    caught = EVIDENCE_ONLY_SEPARATES if before.value and not after.value else trap(after)
    mistakes = {caught: not after.value} if caught else {}
    return YesNo("verdict", after.value, about="independence", mistakes=mistakes)


def recompute(scene: Scene) -> dict[str, object]:
    dag, (start, end) = scene.dag, scene.ends
    inner = all_but(dag, start, end)
    orders = ((start, *own, end) for n in range(len(inner) + 1) for own in permutations(inner, n))
    routes = [own for own in orders if all(b in dag.neighbours[a] for a, b in pairwise(own))]
    blockers = {route: blockers_by_ancestry(dag, route, scene.given) for route in routes}
    return {
        "count": len(routes),
        **{f"path-{n}": blockers[route] for n, route in enumerate(scene.routes, start=1)},
        "open": sum(not own for own in blockers.values()),
        "verdict": is_separated(dag, [start], [end], scene.enlarged),
    }


FAMILY = Family(draw, pose, recompute)
