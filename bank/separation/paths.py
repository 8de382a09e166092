"""What the families that work path by path have in common."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import combinations

from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.independence import IGNORE_DESCENDANTS
from pgmquiz.grader.figures import GraphFigure
from pgmquiz.solver.errors import TooLarge
from pgmquiz.solver.graphs.directed import Dag, Nodes, reachable
from pgmquiz.solver.graphs.separation import MAX_PATHS, Graph, Path, Separation, routes


@lru_cache(maxsize=1024)
def path_count(graph: Graph, left: Nodes, right: Nodes) -> int:
    """Or some number above MAX_PATHS, if they are too many to count."""
    try:
        return len(routes(graph, left, right))
    except TooLarge:
        return MAX_PATHS + 1


def evidence_to_try(dag: Dag, size: int, lesson: NamedMistake) -> list[Nodes]:
    """The sets of this size that might catch the mistake. Few can catch the one on descendants."""
    sets = list(combinations(dag.nodes, size))
    if lesson != IGNORE_DESCENDANTS:
        return sets
    below = {node: {*dag.descendants(node)} for node, own in dag.parents.items() if len(own) > 1}
    opening = {s for n, own in below.items() for s in sets if n not in s and not own.isdisjoint(s)}
    return [own for own in sets if own in opening]


def has_collider(dag: Dag) -> bool:
    return any(len(parents) > 1 for parents in dag.parents.values())


def bearing_on(dag: Dag, paths: Iterable[Path]) -> set[str]:
    """The nodes that are inside one of the paths, or below one of their colliders."""
    junctions = [junction for path in paths for junction in path.junctions]
    below = (n for j in junctions if j.shape == "collider" for n in dag.descendants(j.node))
    return {*(junction.node for junction in junctions), *below}


def verdict_figure(dag: Dag, verdict: Separation) -> GraphFigure:
    """Mark the first open path or, if there is none, the nodes that block."""
    if verdict.open_paths:
        return graph_figure(dag, verdict.given, verdict.open_paths[0].nodes)
    blockers = {junction.node for path in verdict.paths for junction in path.blockers}
    return graph_figure(dag, verdict.given, marked=blockers)


def blockers_by_ancestry(dag: Dag, route: Nodes, given: Collection[str]) -> list[str]:
    """A second way to the blocking nodes, for `recompute`: climb from the evidence."""
    opened = reachable(dag.parents, given)
    return [
        node
        for before, node, after in zip(route, route[1:], route[2:], strict=False)
        if (node not in opened if {before, after} <= {*dag.parents[node]} else node in given)
    ]
