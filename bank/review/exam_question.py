"""One network from start to finish: its product, size, independences, a blanket and beliefs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import prod
from typing import Any, NamedTuple

from pgmquiz.bank.conditioning import explaining_away
from pgmquiz.bank.family import Family, Problem, Rejected
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import positions, structure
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
from pgmquiz.bank.parts import Ask, Count, NodeSet, Product, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.claims import Claim, verdict_part
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.factorization import Factorization, factorization
from pgmquiz.solver.graphs.parameters import count_parameters
from pgmquiz.solver.graphs.separation import is_separated, separation
from pgmquiz.solver.graphs.undirected import moral_graph
from pgmquiz.solver.models import BayesNet


@dataclass(frozen=True)
class Scene:
    """`dag` is the whole graph. `net` has the printed tables: the effect's and its ancestors'."""

    story: TwoCauses
    dag: Dag
    net: BayesNet
    claims: Sequence[Claim]
    blanket_of: str
    sizes: Mapping[str, int] = field(default_factory=dict)  # supposed for the count alone
    rules_out: bool = False  # whether to ask about the rival's absence too

    @property
    def beliefs(self) -> explaining_away.Scene:
        return explaining_away.Scene(self.story, self.net, rules_out=self.rules_out)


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
    return Scene(
        story,
        dag,
        story_network(rng, story, [role for role in roles if "sign" not in role]),
        tuple(_draw_claims(rng, dag, shape)),
        blanket_of=rng.pick([story.cause, story.rival]).node,
        sizes={} if level == "easy" else {rng.pick(dag.nodes): rng.between(3, 4)},
        rules_out=level == "hard",
    )


def _draw_claims(rng: Rng, dag: Dag, shape: _Shape) -> Iterator[Claim]:
    claims = [
        Claim((one,), (other,), given)
        for one, other in combinations(dag.nodes, 2)
        if other not in dag.neighbours[one]
        for size in shape.observed
        for given in combinations([node for node in dag.nodes if node not in (one, other)], size)
    ]
    traps = [rng.pick(_COLLIDER_TRAPS), *rng.sample(_OTHER_TRAPS, shape.claims - 1)]
    asked = set()
    for wanted in rng.shuffled(traps):
        for claim in rng.shuffled(claims):
            paths = separation(dag, *claim)
            # The same rule on the same kind of path would be one question asked twice.
            shapes = tuple(own.shape for path in paths.paths for own in path.junctions)
            kind = wanted, "collider" in shapes or shapes
            if kind not in asked and trap(paths) == wanted:
                asked.add(kind)
                yield claim
                break
        else:
            raise Rejected("the graph must allow a different question on each rule")


def pose(scene: Scene) -> Problem:
    dag, beliefs = scene.dag, explaining_away.pose(scene.beliefs, asks_first_steps=False)
    blanket = _blanket(dag, scene.blanket_of)
    claims = frozenset(tuple(positions(dag, side) for side in own) for own in scene.claims)
    sizes = tuple(scene.sizes.get(node, 2) for node in dag.nodes)
    asked = claims, sizes, positions(dag, [scene.blanket_of])
    return Problem(
        [*_joint(scene), *_verdicts(scene), blanket, *beliefs.parts],
        identity=(structure(dag), beliefs.identity, asked),
        facts=beliefs.facts,
        figures={
            "graph": graph_figure(dag),
            "blanket": graph_figure(dag, blanket.value, marked=[scene.blanket_of]),
        },
        aims=beliefs.aims,
    )


def _joint(scene: Scene) -> list[Ask[Any]]:
    dag, count = scene.dag, count_parameters(scene.dag, scene.sizes)
    unlinked = Factorization(dag.nodes, True, tuple((node,) for node in dag.nodes))
    points = 2 if scene.sizes else 1
    slips = {COUNT_ALL_CELLS: count.cells, ONE_PER_ROW: count.rows}
    return [
        Product("product", factorization(dag), slips={PRODUCT_OF_MARGINALS: unlinked}),
        Count("count", count.value, points=points, slips=slips, facts={"count": count}),
    ]


def _verdicts(scene: Scene) -> Iterator[YesNo]:
    for number, claim in enumerate(scene.claims, start=1):
        paths = separation(scene.dag, *claim)
        yield verdict_part(number, paths, trap(paths))


def _blanket(dag: Dag, node: str) -> NodeSet:
    blanket = markov_blanket(dag, node)
    grandchildren = [own for child in blanket.children for own in dag.children[child]]
    return NodeSet(
        "blanket",
        blanket.value,
        points=2,
        nodes=dag.nodes,
        excluded=(node,),
        slips={
            OMIT_COPARENTS: (*blanket.parents, *blanket.children),
            ADD_GRANDCHILDREN: (*blanket.value, *grandchildren),
        },
        facts={"blanket": blanket},
    )


def recompute(scene: Scene) -> dict[str, object]:
    dag, size = scene.dag, dict.fromkeys(scene.dag.nodes, 2) | dict(scene.sizes)
    above = {node: [tail for tail, head in dag.edges if head == node] for node in dag.nodes}
    rows = {node: prod(size[parent] for parent in own) for node, own in above.items()}
    claims = enumerate(scene.claims, start=1)
    return {
        "product": Factorization(dag.nodes, True, tuple((*own, n) for n, own in above.items())),
        "count": sum(own * size[node] - own for node, own in rows.items()),
        **{f"claim-{number}": is_separated(dag, *claim) for number, claim in claims},
        "blanket": moral_graph(dag).neighbours[scene.blanket_of],
        **explaining_away.recompute(scene.beliefs),
    }


FAMILY = Family(draw, pose, recompute)
