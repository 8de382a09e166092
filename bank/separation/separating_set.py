"""Separating sets: choose what to observe, so that every path is blocked and none is opened."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import all_but, candidate_graphs, distant_pairs, node_names
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.independence import EVIDENCE_ONLY_SEPARATES, MINIMAL_IS_SMALLEST
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import BETWEEN, OBSERVED
from pgmquiz.bank.own.preferences import favoured
from pgmquiz.bank.parts import NodeSet
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.bank.separation.paths import (
    blockers_by_ancestry,
    has_collider,
    path_count,
    verdict_figure,
)
from pgmquiz.bank.separation.survey import require_distant_pair, require_listable, workable_pairs
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, in_order, reachable
from pgmquiz.solver.graphs.separation import (
    Path,
    Separation,
    is_separated,
    moral_separation,
    routes,
    separation,
)
from pgmquiz.solver.graphs.separators import Separators, all_separators, minimal_separators, subsets

Kind = Literal["any", "extend", "minimal", "smallest"]


class Task(NamedTuple):
    ends: Edge
    kind: Kind = "any"
    seen: Nodes = ()  # the nodes that are observed already, if the task is to "extend" them

    @property
    def sides(self) -> tuple[Nodes, Nodes]:
        return self.ends[:1], self.ends[1:]


@dataclass(frozen=True)
class Scene:
    dag: Dag
    tasks: tuple[Task, ...]
    is_plain: bool = False  # whether the graph is excused from punishing one node too many


class _Shape(NamedTuple):
    nodes: int
    edges: int
    kinds: tuple[Kind, ...]  # the rarest last


_SHAPES = {
    "easy": _Shape(6, 6, ("any", "any", "any")),
    "medium": _Shape(6, 7, ("any", "minimal", "extend")),
    "hard": _Shape(7, 8, ("minimal", "extend", "smallest")),
}
_MAX_PATHS = 4
_ALONE: dict[Level, Kind] = {"easy": "any", "medium": "minimal", "hard": "smallest"}


def draw(rng: Rng, level: Level) -> Scene:
    shape = _SHAPES[level]
    return next(
        Scene(dag, tasks)
        for dag in candidate_graphs(rng, node_names(rng, shape.nodes), shape.edges)
        if (tasks := _tasks(rng, dag, shape.kinds))
        and any(_is_spoilable(dag, task) for task in tasks)
    )


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    dag, ends, seen = own.dag, own.asked(BETWEEN), own.asked(OBSERVED) or ()
    if ends:
        require(set(ends).isdisjoint(seen), "a node must not be in both `between` and `observed`")
        require_listable(dag, ends[:1], ends[1:])
        task = Task(ends, "extend" if seen else _ALONE[level], seen)
        return Scene(dag, (task,), is_plain=not has_collider(dag))
    require_distant_pair(dag)
    tasks: list[Task] = []
    for kind in reversed(_SHAPES[level].kinds):
        offered = _offered(dag, "extend" if seen else kind, seen)
        if fitting := [task for task in offered if _adds_to(dag, tasks, task)]:
            tasks.insert(0, _best(rng, dag, fitting, tasks))
    require(tasks, "some set that holds the observed nodes must separate two others")
    return Scene(dag, tuple(tasks), not any(_is_spoilable(dag, task) for task in tasks))


@lru_cache(maxsize=16)
def _offered(dag: Dag, kind: Kind, seen: Nodes) -> list[Task]:
    """The tasks of a kind in an instructor's graph, or plainer ones where it has no good one."""
    apart = [ends for ends in distant_pairs(dag) if set(ends).isdisjoint(seen)]
    pairs = workable_pairs(dag, _MAX_PATHS, apart)
    if seen:
        return [task for ends in pairs if _answers(dag, task := Task(ends, kind, seen))]
    tasks = [Task(ends, kind, own) for ends in pairs for own in _to_extend(dag, ends, kind)]
    if kind in ("any", "minimal"):
        return tasks
    return [task for task in tasks if _is_instructive(dag, task)] + _offered(dag, "minimal", ())


def _to_extend(dag: Dag, ends: Edge, kind: Kind) -> list[Nodes]:
    return [*zip(all_but(dag, *ends))] if kind == "extend" else [()]


def _adds_to(dag: Dag, tasks: list[Task], new: Task) -> bool:
    """Whether it has a pair of its own, and the answers so far will not do for it as well."""
    if any(task.ends == new.ends for task in tasks):
        return False
    answers = [_answers(dag, task) for task in (new, *tasks)]
    return _differ(answers) and sum(not own[0] for own in answers) <= 1


def _differ(answers: Sequence[Sequence[Hashable]]) -> bool:
    return len(answers) == 1 or not set(answers[0]).intersection(*answers)


def _best(rng: Rng, dag: Dag, fitting: list[Task], chosen: list[Task]) -> Task:
    has_spoiler = any(_is_spoilable(dag, task) for task in chosen)
    return favoured(
        rng,
        fitting,
        lambda task: path_count(dag, *task.sides),
        lambda task: task.kind != "minimal",  # which only stands in, unless it is all there is
        lambda task: has_spoiler or _is_spoilable(dag, task),
        lambda task: _is_instructive(dag, task),
    )


def _is_spoilable(dag: Dag, task: Task) -> bool:
    return bool(_spoiler(dag, task, _answers(dag, task)[0]))


def _tasks(rng: Rng, dag: Dag, kinds: tuple[Kind, ...]) -> tuple[Task, ...] | None:
    """A task of each kind, each on a pair of its own so that none answers another."""
    pairs, tasks = distant_pairs(dag), []
    for kind in reversed(kinds):
        proposed = (
            Task(ends, kind, seen)
            for ends in rng.shuffled(pairs)
            for seen in (rng.shuffled(_to_extend(dag, ends, kind)) if kind == "extend" else [()])
        )
        if not (task := next((own for own in proposed if _is_instructive(dag, own)), None)):
            return None
        pairs.remove(task.ends)
        tasks.append(task)
    return tuple(reversed(tasks))


def _is_instructive(dag: Dag, task: Task) -> bool:
    return _suits_its_kind(dag, task) and len(routes(dag, *task.sides)) <= _MAX_PATHS


def _suits_its_kind(dag: Dag, task: Task) -> bool:
    if task.kind == "any":
        return True
    separates, seen = partial(is_separated, dag, *task.sides), task.seen
    # Minimal answers lie among the ancestors of the two, and no other ancestor can spoil one.
    above = reachable(dag.parents, task.ends).difference(task.ends)
    if not above.isdisjoint(seen) or separates(seen):
        return False
    if task.kind == "extend":
        # What is seen must spoil an answer that would have done, and the damage must be reparable.
        plain = next(filter(separates, subsets(in_order(above, dag.nodes))), None)
        is_spoilt = plain is not None and not separates(seen + plain)
        return is_spoilt and separates(reachable(dag.parents, task.ends + seen) - {*task.ends})
    singles = {node for node in above if separates((node,))}
    if task.kind == "minimal":
        return not singles
    return bool(singles) and separates(above - singles)


@lru_cache(maxsize=512)
def _answers(dag: Dag, task: Task) -> list[Nodes]:
    """Every right answer, a shortest first. What is seen already may be repeated or left out."""
    if task.kind in ("minimal", "smallest"):
        found = minimal_separators(dag, *task.sides)
        return list(found.minimal if task.kind == "minimal" else found.smallest)
    whole = [own for own in all_separators(dag, *task.sides) if set(own) >= set(task.seen)]
    further = [tuple(node for node in own if node not in task.seen) for own in whole]
    return [in_order({*own, *again}, dag.nodes) for again in subsets(task.seen) for own in further]


def _spoiler(dag: Dag, task: Task, answer: Nodes) -> str | None:
    """A node that would make a right answer wrong, if it were added."""
    taken = (*task.seen, *answer)
    spare = all_but(dag, *task.ends, *taken)
    return next((n for n in spare if not is_separated(dag, *task.sides, (*taken, n))), None)


def _verdict(dag: Dag, task: Task, *chosen: str) -> Separation:
    return separation(dag, *task.sides, in_order({*task.seen, *chosen}, dag.nodes))


def _backfire(too_few: dict[Nodes, Separation]) -> tuple[Nodes, Path] | None:
    """Part of an answer that blocks the paths that were open, with a path that it opens."""
    for chosen, verdict in too_few.items():
        were_open = {path.nodes for path in too_few[()].open_paths}
        if were_open.isdisjoint(path.nodes for path in verdict.open_paths):
            return chosen, verdict.open_paths[0]
    return None


def _slips(
    key: Nodes, too_few: dict[Nodes, Separation], spoiler: str | None, minimal: Separators | None
) -> dict[NamedMistake, Nodes]:
    slips = {mistake: own for own, verdict in too_few.items() if (mistake := trap(verdict))}
    if spoiler:
        slips[EVIDENCE_ONLY_SEPARATES] = (*key, spoiler)
    if minimal:
        slips[MINIMAL_IS_SMALLEST] = minimal.minimal[-1]
    return slips


def _part(dag: Dag, number: int, task: Task) -> NodeSet:
    answers = _answers(dag, task)
    are_joined = task.ends[0] in dag.neighbours[task.ends[1]]
    hindrance = "an arrow joins them" if are_joined else "what is observed keeps a path open"
    require(answers, f"some set must separate {' and '.join(task.ends)}, but {hindrance}")
    key = answers[0]
    spoiler = _spoiler(dag, task, key)
    too_few = {own: _verdict(dag, task, *own) for own in subsets(key) if own != key}
    minimal = minimal_separators(dag, *task.sides) if task.kind == "smallest" else None
    return NodeSet(
        f"set-{number}",
        key,
        also=answers[1:],
        nodes=dag.nodes,
        excluded=task.ends,
        roles=dict.fromkeys(key, "node"),
        slips=_slips(key, too_few, spoiler, minimal),
        block="set",
        facts={
            "task": task,
            "start": too_few[()] if key else _verdict(dag, task),
            "finish": _verdict(dag, task, *key),
            "too_few": too_few,
            "backfire": _backfire(too_few),
            "others": [own for own in answers[1:] if set(own).isdisjoint(task.seen)],
            "minimal": minimal,
            "spoiler": spoiler,
            "spoiled": _verdict(dag, task, *key, spoiler) if spoiler else None,
        },
    )


def pose(scene: Scene) -> Problem:
    dag = scene.dag
    parts = [_part(dag, number, task) for number, task in enumerate(scene.tasks, start=1)]
    featured = next((part for part in parts if part.facts["spoiler"]), parts[0])
    finish = featured.facts["finish"]
    figures = {part.id: verdict_figure(dag, part.facts["finish"]) for part in parts}
    asked = frozenset((frozenset(t.ends), frozenset(t.seen), t.kind) for t in scene.tasks)
    return Problem(
        parts,
        identity=up_to_names(dag, asked),
        facts={
            "featured": featured,
            "kinds": [task.kind for task in scene.tasks],
            "moral": moral_separation(dag, finish.left, finish.right, finish.given),
        },
        figures={"graph": graph_figure(dag), **figures},
        aims={
            "observing one node too many must spoil some answer, or any large set would do": (
                scene.is_plain or bool(featured.facts["spoiler"])
            ),
            "no one set may answer every part": _differ([part.keys for part in parts]),
            "the empty set may answer one part at most": sum(not p.value for p in parts) <= 1,
        },
    )


def _by_trial(dag: Dag, task: Task) -> list[set[str]]:
    """Try every set against every path."""
    every = routes(dag, *task.sides)
    right = [
        set(own)
        for own in subsets(all_but(dag, *task.ends))
        if all(blockers_by_ancestry(dag, route, (*task.seen, *own)) for route in every)
    ]
    if task.kind == "minimal":
        return [own for own in right if not any(other < own for other in right)]
    return [own for own in right if task.kind != "smallest" or len(own) == len(right[0])]


def recompute(scene: Scene) -> dict[str, object]:
    found = enumerate((_by_trial(scene.dag, task) for task in scene.tasks), start=1)
    return {f"set-{number}": sets if len(sets) > 1 else sets[0] for number, sets in found}


_OWN = Adapter(draw_own, ["dag"], settled_by=[BETWEEN], extras=[OBSERVED])
FAMILY = Family(draw, pose, recompute, own=_OWN)
