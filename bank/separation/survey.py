"""The questions about separation that an instructor's graph allows.

A built-in draw looks for a graph to fit its question. Here the graph is given, so its questions are
listed once, and every draw chooses among them.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from pgmquiz.bank.family import require
from pgmquiz.bank.graphs import all_but, distant_pairs
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.separation.claims import Claim
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.bank.separation.paths import bearing_on, path_count
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes
from pgmquiz.solver.graphs.separation import Path, separation

MOST_PATHS = 10
_MOST_CLAIMS = 10
_ENOUGH_PAIRS = 4


class Judged(NamedTuple):
    claim: Claim
    paths: tuple[Path, ...]
    holds: bool
    trap: NamedMistake | None

    @property
    def ends(self) -> Nodes:
        return self.claim.left + self.claim.right

    @property
    def is_obvious(self) -> bool:
        """Whether the two sides share an arrow, or have no path between them."""
        return not (self.paths and self.paths[0].junctions)


def judged(dag: Dag, claim: Claim) -> Judged:
    verdict = separation(dag, *claim)
    return Judged(claim, verdict.paths, verdict.value, trap(verdict))


def require_listable(dag: Dag, left: Nodes, right: Nodes) -> None:
    require(
        path_count(dag, left, right) <= MOST_PATHS,
        f"at most {MOST_PATHS} paths must lead from {', '.join(left)} to {', '.join(right)}, "
        "as they are listed by hand",
    )


def require_distant_pair(dag: Dag) -> None:
    require(
        distant_pairs(dag),
        "the graph must have two nodes that no arrow joins, as nothing can separate neighbours",
    )


def written_claims(dag: Dag, written: Sequence[tuple[Nodes, Nodes, Nodes]]) -> tuple[Claim, ...]:
    claims = tuple(Claim(*own) for own in written)
    require(len(claims) <= _MOST_CLAIMS, f"the claims must number at most {_MOST_CLAIMS}")
    require(
        len({claim.unordered for claim in claims}) == len(claims),
        "the claims must all differ, in more than the order of their nodes",
    )
    for claim in claims:
        require_listable(dag, claim.left, claim.right)
    return claims


def workable_pairs(dag: Dag, usual: int, among: Iterable[Edge] | None = None) -> list[Edge]:
    """Those with at most the `usual` number of paths, or a few more if that leaves too little."""
    pairs = combinations(dag.nodes, 2) if among is None else among
    counts = {own: path_count(dag, own[:1], own[1:]) for own in pairs}
    apart = sorted(n for (a, b), n in counts.items() if n and b not in dag.neighbours[a])
    most = max([usual, *(count for count in apart[:_ENOUGH_PAIRS] if count <= MOST_PATHS)])
    require(
        min(apart or counts.values(), default=0) <= MOST_PATHS,
        f"some two nodes that no arrow joins must have at most {MOST_PATHS} paths between them, "
        "as the paths are listed by hand",
    )
    most = most if apart else max(most, min(counts.values(), default=0))
    return [own for own, count in counts.items() if count <= most]


def claims_on_offer(dag: Dag, paths: int, observed: int) -> list[Judged]:
    """With up to this much evidence, or as much more as it takes for some claim to hold."""
    require_distant_pair(dag)
    pairs = workable_pairs(dag, paths)
    claims = survey(dag, pairs, range(observed + 1))
    for size in range(observed + 1, len(dag.nodes)):
        if any(own.holds for own in claims):
            break
        claims += survey(dag, pairs, [size])
    return claims


def survey(dag: Dag, pairs: Sequence[Edge], sizes: Iterable[int]) -> list[Judged]:
    """The claims about these pairs, with evidence of these sizes."""
    return [own for size in sizes for ends in pairs for own in _about(dag, ends, size)]


@lru_cache(maxsize=512)
def _about(dag: Dag, ends: Edge, size: int) -> list[Judged]:
    """One observed node at most is a bystander. More would add nothing but length."""
    bearing = bearing_on(dag, separation(dag, ends[:1], ends[1:]).paths)
    return [
        judged(dag, Claim(ends[:1], ends[1:], given))
        for given in combinations(all_but(dag, *ends), size)
        if len(set(given) - bearing) <= 1
    ]
