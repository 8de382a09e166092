"""Blocked paths: find every path between two nodes, and the nodes at which each is stopped."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import all_but, candidate_graphs, distant_pairs, node_names
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.independence import (
    EVIDENCE_ONLY_SEPARATES,
    FOLLOW_ARROWS_ONLY,
    IGNORE_DESCENDANTS,
    OBSERVED_COLLIDER_BLOCKS,
    UNOBSERVED_COLLIDER_OPEN,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import BETWEEN, OBSERVED, Key, node
from pgmquiz.bank.own.preferences import favoured
from pgmquiz.bank.parts import Count, NodeSet, YesNo
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.claims import Claim
from pgmquiz.bank.separation.misreadings import MISREAD_JUNCTIONS, is_directed, trap
from pgmquiz.bank.separation.paths import (
    bearing_on,
    blockers_by_ancestry,
    evidence_to_try,
    path_count,
    verdict_figure,
)
from pgmquiz.bank.separation.survey import Judged, judged, require_listable, survey, workable_pairs
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes
from pgmquiz.solver.graphs.separation import (
    Junction,
    Path,
    Separation,
    is_separated,
    moral_separation,
    separation,
)

_ADDED = Key("then_observed", node)


@dataclass(frozen=True)
class Scene:
    dag: Dag
    ends: Edge
    given: Nodes
    routes: tuple[Nodes, ...]  # the paths that are asked about by name
    added: str | None  # observed as well in a last part

    @property
    def enlarged(self) -> Nodes:
        return tuple(node for node in self.dag.nodes if node in (*self.given, self.added))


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
    count, verdicts = rng.pick(list(shape.edges)), _toss_verdicts(rng)
    return next(
        scene
        for dag in candidate_graphs(rng, node_names(rng, shape.nodes), shape.edges[count])
        if (scene := _search(rng, shape, dag, count, verdicts))
    )


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    dag, shape, (before, after) = own.dag, _SHAPES[level], _toss_verdicts(rng)
    first = favoured(
        rng,
        _own_questions(own, shape),
        lambda j: len(j.paths) > 1,
        lambda j: not j.is_obvious,
        lambda j: len(j.ends + j.claim.given) < len(dag.nodes),
        lambda j: any(_catches(path, shape.lesson) for path in j.paths),
        lambda j: j.holds == before,
        lambda j: len(j.claim.given) == shape.observed,
        lambda j: _bears_on(dag, j.paths, j.claim.given),
    )
    inner = rng.shuffled([path for path in first.paths if path.junctions])
    inner.sort(key=lambda path: not _catches(path, shape.lesson))
    routes = tuple(path.nodes for path in first.paths if path in inner[: min(shape.edges)])
    added = own.asked(_ADDED)
    if added is None and (own.asked(BETWEEN) is None or own.asked(OBSERVED) is None):
        added = _one_more(rng, dag, first, after)
    return Scene(dag, (first.ends[0], first.ends[1]), first.claim.given, routes, added)


def _own_questions(own: Own, shape: _Shape) -> list[Judged]:
    """The ends and the evidence that fit whatever the file fixes."""
    dag, ends, given, added = own.dag, own.asked(BETWEEN), own.asked(OBSERVED), own.asked(_ADDED)
    named = [*(ends or ()), *(given or ()), *([added] if added else [])]
    require(
        len(set(named)) == len(named),
        "a node must be in only one of `between`, `observed` and `then_observed`",
    )
    if ends:
        require_listable(dag, ends[:1], ends[1:])
    free = combinations(all_but(dag, *named), 2)
    pairs = [ends] if ends else workable_pairs(dag, max(shape.edges), free)
    if given is None:
        surveyed = survey(dag, pairs, range(shape.observed + 1))
        found = [j for j in surveyed if added not in j.claim.given]
    else:
        found = [judged(dag, Claim(pair[:1], pair[1:], given)) for pair in pairs]
    found = [j for j in found if any(path.junctions for path in j.paths)]
    require(found, "a path must join the two ends by way of a third node, which might block it")
    return found


def _one_more(rng: Rng, dag: Dag, first: Judged, verdict: bool) -> str | None:
    left, right, given = first.claim
    if not (spare := all_but(dag, *left, *right, *given)):
        return None
    return favoured(
        rng,
        spare,
        bearing_on(dag, first.paths).__contains__,
        lambda added: is_separated(dag, left, right, (*given, added)) == verdict,
    )


def _toss_verdicts(rng: Rng) -> tuple[bool, bool]:
    """Before the last node is observed, and after."""
    before = rng.chance(0.4)
    return before, before != rng.chance(0.7)


def _catches(path: Path, mistake: NamedMistake) -> bool:
    return _blockers(path) != _blockers(path, MISREAD_JUNCTIONS[mistake])


def _search(
    rng: Rng, shape: _Shape, dag: Dag, count: int, verdicts: tuple[bool, bool]
) -> Scene | None:
    evidence = rng.shuffled(evidence_to_try(dag, shape.observed, shape.lesson))
    for ends in rng.shuffled(distant_pairs(dag)):
        for given, added in _with_verdicts(rng, dag, ends, evidence, verdicts):
            if path_count(dag, ends[:1], ends[1:]) != count:
                break
            paths = separation(dag, ends[:1], ends[1:], given).paths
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
    return not bearing_on(dag, paths).isdisjoint(nodes)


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
            *([_verdict(before, after)] if scene.added else []),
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
    is_undone = before.given and before.value and not after.value
    caught = EVIDENCE_ONLY_SEPARATES if is_undone else trap(after)
    mistakes = {caught: not after.value} if caught else {}
    return YesNo("verdict", after.value, about="independence", mistakes=mistakes)


def recompute(scene: Scene) -> dict[str, object]:
    dag, (start, end) = scene.dag, scene.ends
    trails: list[Nodes] = [(start,)]
    for trail in trails:
        if trail[-1] != end:
            trails += [(*trail, step) for step in dag.neighbours[trail[-1]] if step not in trail]
    routes = [trail for trail in trails if trail[-1] == end]
    blockers = {route: blockers_by_ancestry(dag, route, scene.given) for route in routes}
    return {
        "count": len(routes),
        **{f"path-{n}": blockers[route] for n, route in enumerate(scene.routes, start=1)},
        "open": sum(not own for own in blockers.values()),
        "verdict": is_separated(dag, [start], [end], scene.enlarged),
    }


_OWN = Adapter(draw_own, ["dag"], settled_by=[BETWEEN, OBSERVED], extras=[_ADDED])
FAMILY = Family(draw, pose, recompute, own=_OWN)
