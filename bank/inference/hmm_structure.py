"""What the graph of a hidden Markov model says: a product, independences, a blanket, a count."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from pgmquiz.bank.blankets.sets import blanket_part, inseparable, wrong_blankets
from pgmquiz.bank.directed.products import unlinked
from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure, hmm_positions
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import COUNT_ALL_CELLS, PRODUCT_OF_MARGINALS
from pgmquiz.bank.mistakes.hmm import ASSUME_PLAIN_HMM, OMIT_START, READING_AS_CAUSE, READING_BLOCKS
from pgmquiz.bank.mistakes.independence import ADD_GRANDCHILDREN, OMIT_CHILDREN, OMIT_COPARENTS
from pgmquiz.bank.mistakes.learning import IGNORE_SHARING
from pgmquiz.bank.parts import Count, NodeSet, Product, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.claims import Claim, verdict_part
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.bank.separation.paths import path_count
from pgmquiz.bank.stories.sequences import STORIES, SequenceStory
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.closed_forms import Real
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order, numbered
from pgmquiz.solver.graphs.factorization import Factorization, factorization
from pgmquiz.solver.graphs.parameters import count_parameters
from pgmquiz.solver.graphs.separation import is_separated, moral_separation, separation
from pgmquiz.solver.inference.hmm import hmm_graph, hmm_sharing

# What else a reading may depend on: the state before it, or the reading before it.
Extra = Literal["Z", "X"] | None

_OBSERVED = {"easy": (0, 1, 1, 1), "medium": (1, 2, 2), "hard": (1, 2, 2, 3)}
_MAX_PATHS, _TRIES = 4, 200


@dataclass(frozen=True)
class Scene:
    story: SequenceStory
    length: int
    claims: tuple[Claim, ...]
    node: str  # whose blanket is asked for
    sizes: tuple[int, int] = (2, 2)  # the numbers of states and of symbols
    extra: Extra = None


@cache
def _graph(length: int, extra: Extra) -> Dag:
    parents = dict(hmm_graph(length).parents)
    for time in range(2, length + 1) if extra else ():
        parents[f"X{time}"] = (f"{extra}{time - 1}", f"Z{time}")
    return Dag(parents)


def draw(rng: Rng, level: Level) -> Scene:
    length = 3 if level == "easy" else 4
    extras: tuple[Extra, ...] = ("Z", "X") if level == "hard" else (None,)
    dag = _graph(length, extra := rng.pick(extras))
    # One claim sets the trap that is special to this kind of graph, and one holds.
    special = ASSUME_PLAIN_HMM if extra else READING_BLOCKS
    claims: list[Claim] = []
    for holds, wanted in [(False, special), (True, None), (rng.chance(0.5), None)]:
        claims.append(_find_claim(rng, dag, level, holds, wanted, claims))
    node = rng.pick(dag.nodes[2:-2] if extra else numbered(length, "Z"))
    sizes = rng.between(2, 3), rng.between(2, 3)
    return Scene(rng.pick(STORIES), length, tuple(rng.shuffled(claims)), node, sizes, extra)


def _find_claim(
    rng: Rng, dag: Dag, level: Level, holds: bool, wanted: NamedMistake | None, taken: list[Claim]
) -> Claim:
    width = 2 if level == "medium" and not wanted and rng.chance(0.5) else 1
    for _ in range(_TRIES):
        node, *others = rng.sample(dag.nodes, 1 + width + rng.pick(_OBSERVED[level]))
        right, given = in_order(others[:width], dag.nodes), in_order(others[width:], dag.nodes)
        claim = Claim((node,), right, given)
        is_forward = dag.nodes.index(node) < dag.nodes.index(right[0])
        is_new = all(own.left != claim.left or {*own.right}.isdisjoint(right) for own in taken)
        if not (is_forward and is_new and {*right}.isdisjoint(dag.neighbours[node])):
            continue
        if is_separated(dag, *claim) != holds or path_count(dag, (node,), right) > _MAX_PATHS:
            continue
        if wanted is None or _trap(dag, claim) == wanted:
            return claim
    raise Rejected("each claim must have the verdict that was chosen for it")


def _trap(dag: Dag, claim: Claim) -> NamedMistake | None:
    paths, plain = separation(dag, *claim), _graph(len(dag.nodes) // 2, None)
    if paths.value != is_separated(plain, *claim):
        return ASSUME_PLAIN_HMM
    as_states = {f"Z{node[1:]}" for node in claim.given} - {*claim.left, *claim.right}
    would_block = is_separated(dag, claim.left, claim.right, as_states | {*claim.given})
    if dag is plain and would_block and not paths.value:
        return READING_BLOCKS
    return trap(paths)


def _product_part(dag: Dag, length: int) -> Product:
    def reversed_scope(node: str) -> Nodes:
        return (*dag.parents[node], f"X{node[1:]}", node) if node[0] == "Z" else (node,)

    slips = {
        READING_AS_CAUSE: Factorization(dag.nodes, True, tuple(map(reversed_scope, dag.nodes))),
        PRODUCT_OF_MARGINALS: unlinked(dag),
        ASSUME_PLAIN_HMM: factorization(_graph(length, None)),
    }
    return Product("product", factorization(dag), slips=slips)


def _claim_part(dag: Dag, number: int, claim: Claim) -> YesNo:
    paths, caught = separation(dag, *claim), _trap(dag, claim)
    return verdict_part(number, paths, caught, trap=caught and caught.id, claim=claim)


def _blanket_part(dag: Dag, node: str, length: int) -> NodeSet:
    slips = {
        **wrong_blankets(dag, node, OMIT_COPARENTS),
        ASSUME_PLAIN_HMM: markov_blanket(_graph(length, None), node).value,
        **wrong_blankets(dag, node, OMIT_CHILDREN, ADD_GRANDCHILDREN),
    }
    return blanket_part(dag, node, slips)


def _count_part(dag: Dag, scene: Scene) -> Count:
    sizes = {node: scene.sizes[node[0] == "X"] for node in dag.nodes}
    # With an extra parent, the later readings have a table of another shape than the first.
    shared = [
        group[group[0] == "X1" and bool(scene.extra) :] for group in hmm_sharing(scene.length)
    ]
    count = count_parameters(dag, sizes, shared)
    slips: dict[NamedMistake, Real] = {
        IGNORE_SHARING: count_parameters(dag, sizes).value,
        COUNT_ALL_CELLS: count.cells,
        OMIT_START: count.value - count.table("Z1").free,
    }
    return Count("count", count.value, points=2, slips=slips, facts={"count": count})


def pose(scene: Scene) -> Problem:
    require(scene.length > 1 and scene.claims, "there must be two steps and a claim")
    dag, at = _graph(scene.length, scene.extra), hmm_positions(scene.length)
    claims = [_claim_part(dag, number, own) for number, own in enumerate(scene.claims, start=1)]
    blanket = _blanket_part(dag, scene.node, scene.length)
    # The dependence that is special to these graphs gets the figure, the check and the takeaway.
    ranks = {ASSUME_PLAIN_HMM.id: 0, READING_BLOCKS.id: 1}
    featured = min(claims, key=lambda part: (part.value, ranks.get(part.facts["trap"], 2)))
    claim = featured.facts["claim"]
    route = next((path.nodes for path in featured.facts["paths"].open_paths), ())
    return Problem(
        [_product_part(dag, scene.length), *claims, blanket, _count_part(dag, scene)],
        identity=(scene.extra or "", scene.length, scene.node, scene.sizes, *sorted(scene.claims)),
        facts={"dag": dag, "featured": featured, "moral": moral_separation(dag, *claim)},
        figures={
            "graph": graph_figure(dag, at=at),
            "path": graph_figure(dag, claim.given, route, at),
            "blanket": graph_figure(dag, blanket.value, at=at, marked=[scene.node]),
        },
    )


def recompute(scene: Scene) -> dict[str, object]:
    """The product and the count from their formulas, and the blanket from its definition."""
    dag, (k, m), times = _graph(scene.length, scene.extra), scene.sizes, range(2, scene.length + 1)
    scopes: list[Nodes] = [("Z1",), ("Z1", "X1"), *((f"Z{t - 1}", f"Z{t}") for t in times)]
    scopes += [
        (*([f"{scene.extra}{t - 1}"] if scene.extra else []), f"Z{t}", f"X{t}") for t in times
    ]
    later_rows = {None: 0, "Z": k * k, "X": k * m}[scene.extra]
    return {
        "product": Factorization(dag.nodes, True, tuple(scopes)),
        **{f"claim-{i}": is_separated(dag, *own) for i, own in enumerate(scene.claims, start=1)},
        "blanket": inseparable(dag, scene.node),
        "count": (1 + k) * (k - 1) + (k + later_rows) * (m - 1),
    }


FAMILY = Family(draw, pose, recompute)
