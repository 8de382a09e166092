"""Which independence holds? Each false option is one that a known misreading would accept."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import NamedTuple

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import all_but, candidate_graphs, distant_pairs
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.independence import (
    EVIDENCE_ONLY_SEPARATES,
    IGNORE_DESCENDANTS,
    OBSERVED_COLLIDER_BLOCKS,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import CLAIMS
from pgmquiz.bank.own.preferences import favoured
from pgmquiz.bank.parts import Choice, NodeSet
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.claims import Claim
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.bank.separation.paths import evidence_to_try, path_count, verdict_figure
from pgmquiz.bank.separation.survey import Judged, claims_on_offer, written_claims
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Edge, Nodes, in_order, numbered
from pgmquiz.solver.graphs.separation import Separation, is_separated, moral_separation, separation


@dataclass(frozen=True)
class Scene:
    dag: Dag
    claims: tuple[Claim, ...]

    @property
    def options(self) -> dict[str, Claim]:
        """They are lettered, unless the nodes have the letters."""
        prefix = "" if any(len(node) == 1 for node in self.dag.nodes) else "claim-"
        return {f"{prefix}{number}": own for number, own in enumerate(self.claims, start=1)}


class _Shape(NamedTuple):
    nodes: int
    edges: int
    observed: tuple[int, ...]  # the size of each option's evidence
    lesson: NamedMistake  # which one of the false options must catch


_SHAPES = {
    "easy": _Shape(5, 4, (0, 1, 1, 1), OBSERVED_COLLIDER_BLOCKS),
    "medium": _Shape(6, 6, (1, 1, 2, 2), EVIDENCE_ONLY_SEPARATES),
    "hard": _Shape(7, 8, (1, 2, 2, 2, 3), IGNORE_DESCENDANTS),
}
_MAX_PATHS = 3


def draw(rng: Rng, level: Level) -> Scene:
    shape = _SHAPES[level]
    sizes, fragile = _toss(rng, shape)
    # Nodes are numbered, because the options have the letters.
    return next(
        Scene(dag, tuple(rng.shuffled(claims)))
        for dag in candidate_graphs(rng, numbered(shape.nodes), shape.edges)
        if (claims := _options(rng, dag, sizes, shape.lesson, fragile))
    )


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    dag, written = own.dag, own.asked(CLAIMS)
    claims = written_claims(dag, written) if written else _own_options(rng, dag, _SHAPES[level])
    return Scene(dag, tuple(rng.shuffled(claims)))


def _toss(rng: Rng, shape: _Shape) -> tuple[list[int], bool]:
    """The size of each option's evidence, and whether one more node can spoil the true option.

    That option's size comes first, and is tossed so that the length of a statement is no clue.
    """
    true_size, *false_sizes = rng.shuffled(shape.observed)
    return [true_size, *sorted(false_sizes, reverse=True)], rng.chance(0.75)


def _own_options(rng: Rng, dag: Dag, shape: _Shape) -> list[Claim]:
    (true_size, *false_sizes), fragile = _toss(rng, shape)
    claims = claims_on_offer(dag, _MAX_PATHS, max(shape.observed))
    true, false = ([own for own in claims if own.holds == holds] for holds in (True, False))
    require(false, "the graph must have an arrow, or every statement holds")
    right = favoured(
        rng,
        true,
        lambda own: own.paths,
        lambda own: len(own.claim.given) == true_size,
        lambda own: bool(_spoilers(dag, own.claim)) == fragile,
    )
    found = [right]
    for size in false_sizes[: len(false)]:
        found.append(_distractor(rng, dag, false, found, size, shape.lesson))
        false.remove(found[-1])
    return [own.claim for own in found]


def _distractor(
    rng: Rng, dag: Dag, false: list[Judged], found: list[Judged], size: int, lesson: NamedMistake
) -> Judged:
    """The first teaches the lesson. Each later one has a pair and a trap of its own, if it can."""
    pairs, traps = {own.ends for own in found}, {own.trap for own in found}
    is_first = len(found) == 1
    cause = OBSERVED_COLLIDER_BLOCKS if lesson == EVIDENCE_ONLY_SEPARATES else lesson
    return favoured(
        rng,
        false,
        lambda own: not own.is_obvious,
        lambda own: is_first and own.trap == cause,
        lambda own: own.ends not in pairs,
        lambda own: own.trap not in traps,
        lambda own: len(own.claim.given) == size,
        lambda own: not is_first or _misreading(dag, own.claim) == lesson,
    )


def _options(
    rng: Rng, dag: Dag, sizes: list[int], lesson: NamedMistake, fragile: bool
) -> list[Claim] | None:
    """One claim for each misreading and one that holds, each about a pair of its own."""
    pairs = distant_pairs(dag)
    evidence = evidence_to_try(dag, sizes[1], lesson)
    tempting = (c for c in _claims(rng, dag, pairs, evidence, False) if _part_separates(dag, c))
    if not (first := next((c for c in tempting if _misreading(dag, c) == lesson), None)):
        return None
    pairs = [p for p in pairs if path_count(dag, p[:1], p[1:]) <= _MAX_PATHS]
    found: dict[NamedMistake | None, Claim] = {lesson: first}
    for size, holds in [(sizes[0], True), *((size, False) for size in sizes[2:])]:
        free = [p for p in pairs if all(p != c.left + c.right for c in found.values())]
        for claim in _claims(rng, dag, free, list(combinations(dag.nodes, size)), holds):
            caught = None if holds else _misreading(dag, claim)
            if caught not in found and (not holds or bool(_spoilers(dag, claim)) == fragile):
                found[caught] = claim
                break
        else:
            return None
    return list(found.values()) if first.left + first.right in pairs else None


def _claims(
    rng: Rng, dag: Dag, pairs: list[Edge], evidence: list[Nodes], holds: bool
) -> Iterator[Claim]:
    evidence = rng.shuffled(evidence)
    for one, other in rng.shuffled(pairs):
        for given in evidence:
            is_apart = one not in given and other not in given
            if is_apart and is_separated(dag, (one,), (other,), given) == holds:
                yield Claim((one,), (other,), given)


def _part_separates(dag: Dag, claim: Claim) -> bool:
    """Whether it would hold with one observed node fewer."""
    parts = combinations(claim.given, len(claim.given) - 1) if claim.given else ()
    return any(is_separated(dag, claim.left, claim.right, part) for part in parts)


def _misreading(dag: Dag, claim: Claim) -> NamedMistake | None:
    caught = trap(separation(dag, *claim))
    if caught == OBSERVED_COLLIDER_BLOCKS and len(claim.given) > 1 and _part_separates(dag, claim):
        return EVIDENCE_ONLY_SEPARATES
    return caught


def _enlarged(dag: Dag, claim: Claim) -> dict[str, Claim]:
    """The claim with each other node added to its evidence."""
    return {
        node: claim._replace(given=in_order({*claim.given, node}, dag.nodes))
        for node in all_but(dag, *claim.left, *claim.right, *claim.given)
    }


def _spoilers(dag: Dag, claim: Claim) -> Collection[str]:
    return [node for node, own in _enlarged(dag, claim).items() if not is_separated(dag, *own)]


def pose(scene: Scene) -> Problem:
    dag, claims = scene.dag, scene.options
    verdicts = {option: separation(dag, *claim) for option, claim in claims.items()}
    holding = [option for option, verdict in verdicts.items() if verdict.value]
    require(len(holding) == 1, f"exactly one statement must hold, and {len(holding)} of these do")
    require(len(claims) > 1, "a statement must be false too, or there is nothing to choose")
    true = claims[holding[0]]
    caught = {_misreading(dag, claim): o for o, claim in claims.items() if claim != true}
    trials = {node: separation(dag, *own) for node, own in _enlarged(dag, true).items()}
    subtlest = (caught[s.lesson] for s in reversed(_SHAPES.values()) if s.lesson in caught)
    featured = next(subtlest, next(iter(caught.values())))
    return Problem(
        [_choice(claims, holding[0], caught), *([_spoiling(dag, true, trials)] if trials else [])],
        identity=up_to_names(dag, frozenset(claim.unordered for claim in scene.claims)),
        facts={
            "verdicts": verdicts,
            "trials": trials,
            "featured": featured,
            "moral": moral_separation(dag, *true),
        },
        figures={"graph": graph_figure(dag), "path": verdict_figure(dag, verdicts[featured])},
    )


def _choice(claims: dict[str, Claim], true: str, caught: dict[NamedMistake | None, str]) -> Choice:
    return Choice(
        "statement",
        true,
        options=list(claims),
        aliases={option: _spellings(claim) for option, claim in claims.items()},
        points=2,
        mistakes={mistake: option for mistake, option in caught.items() if mistake},
    )


def _spellings(claim: Claim) -> list[str]:
    """The statement as it might be typed, with either side first."""
    given = f" | {', '.join(claim.given)}" if claim.given else ""
    sides = permutations(", ".join(side) for side in (claim.left, claim.right))
    return [f"{one} ⊥ {other}{given}" for one, other in sides]


def _spoiling(dag: Dag, true: Claim, trials: dict[str, Separation]) -> NodeSet:
    spoilers = [node for node, verdict in trials.items() if not verdict.value]
    colliders = [node for node in spoilers if trap(trials[node]) != IGNORE_DESCENDANTS]
    return NodeSet(
        "spoilers",
        spoilers,
        nodes=dag.nodes,
        roles=dict.fromkeys(spoilers, "node"),
        slips={EVIDENCE_ONLY_SEPARATES: (), IGNORE_DESCENDANTS: colliders},
    )


def recompute(scene: Scene) -> dict[str, object]:
    holds = [is_separated(scene.dag, *claim) for claim in scene.claims]
    true = holds.index(True)
    return {
        "statement": list(scene.options)[true] if sum(holds) == 1 else None,
        "spoilers": _spoilers(scene.dag, scene.claims[true]),
    }


FAMILY = Family(draw, pose, recompute, own=Adapter(draw_own, ["dag"], settled_by=[CLAIMS]))
