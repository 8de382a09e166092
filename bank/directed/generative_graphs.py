"""Generative models as graphs: how a model draws a sample fixes its product and independences."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from pgmquiz.bank.blankets.sets import blanket_part, inseparable, wrong_blankets
from pgmquiz.bank.directed.products import as_chain, backwards, product_part, reread
from pgmquiz.bank.family import Family, Problem, Rejected
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import all_but, distant_pairs
from pgmquiz.bank.mistakes.directed import (
    AGAINST_GENERATION,
    FORGET_LATENTS,
    LAST_PARENT_ONLY,
    NORMALISE_CONDITIONALS,
)
from pgmquiz.bank.mistakes.independence import OMIT_COPARENTS
from pgmquiz.bank.mistakes.undirected import POTENTIAL_IS_PROBABILITY
from pgmquiz.bank.parts import Arrows, Ask, Choice, NodeSet, Product, YesNo
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.claims import verdict_part
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.bank.separation.paths import path_count
from pgmquiz.bank.stories.generative import COMBINED, PLAIN, SMALL, Generative
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order, reachable
from pgmquiz.solver.graphs.factorization import Factorization, factorization
from pgmquiz.solver.graphs.separation import Graph, is_separated, moral_separation, separation

# By whether some variable is summed out, and whether there is a constant to divide by.
_RECIPES = {
    (False, False): "multiply",
    (True, False): "sum",
    (False, True): "divide",
    (True, True): "both",
}
_MAX_PATHS, _TRIES = 7, 80


class Claim(NamedTuple):
    left: str
    right: str
    given: Nodes = ()


@dataclass(frozen=True)
class Scene:
    story: Generative
    claims: tuple[Claim, ...]
    drawn: bool = False  # whether the graph is given, or has to be found
    centre: str | None = None  # whose Markov blanket is asked for
    recipes: Sequence[str] = tuple(_RECIPES.values())


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(rng.pick({"easy": SMALL, "medium": PLAIN, "hard": COMBINED}[level]))
    first = _draw_claim(rng, story.graph)
    claims = first, _draw_claim(rng, story.graph, first)
    centre = _draw_centre(rng, story.graph) if level == "hard" else None
    return Scene(story, claims, level == "easy", centre, rng.shuffled(list(_RECIPES.values())))


def _draw_claim(rng: Rng, graph: Graph, other: Claim | None = None) -> Claim:
    """The verdict is tossed first, except in a complete graph, where no claim holds."""
    apart = distant_pairs(graph)
    holds = bool(apart) and rng.chance(0.55)
    pairs = apart or [(a, b) for i, a in enumerate(graph.nodes) for b in graph.nodes[i + 2 :]]
    for _ in range(_TRIES):
        left, right = rng.pick(pairs)
        rest = all_but(graph, left, right)
        given = in_order(rng.sample(rest, rng.pick((0, 1, 1, 2, 2))), graph.nodes)
        claim, question = Claim(left, right, given), ([left], [right], given)
        fits = claim != other and is_separated(graph, *question) == holds
        if fits and path_count(graph, (left,), (right,)) <= _MAX_PATHS:
            return claim
    raise Rejected("a claim with few paths must have the verdict that was tossed")


def _draw_centre(rng: Rng, graph: Graph) -> str:
    """A node with several neighbours, whose blanket still leaves something out."""
    inner = [node for node in graph.nodes if len(graph.neighbours[node]) > 1]
    return rng.pick(
        [n for n in inner if len(markov_blanket(graph, n).value) < len(graph.nodes) - 1]
    )


def pose(scene: Scene) -> Problem:
    graph, at = scene.story.graph, scene.story.at
    directed = isinstance(graph, Dag)
    hidden = [node for node in graph.nodes if node not in scene.story.data]
    parts: list[Ask[Any]] = [
        *([] if scene.drawn else [_edges(graph)]),
        _product(graph),
        *(_verdict(graph, n, claim) for n, claim in enumerate(scene.claims, start=1)),
        *([_blanket(graph, scene.centre)] if scene.centre else []),
        _recipe(scene, bool(hidden), not directed),
    ]
    left, right, given = scene.claims[0]
    return Problem(
        parts,
        identity=(directed, _identity(scene)),
        facts={
            "graph": graph,
            "directed": directed,
            "hidden": hidden,
            "moral": isinstance(graph, Dag) and moral_separation(graph, [left], [right], given),
            "reached": in_order(reachable(graph.neighbours, [left], given) - {left}, graph.nodes),
        },
        figures={"graph": graph_figure(graph, at=at)},
    )


def _identity(scene: Scene) -> Hashable:
    """An undirected graph's edges run from layer to layer, so a layer's units can still swap."""
    graph = scene.story.graph
    claims = frozenset((frozenset((a, b)), frozenset(given)) for a, b, given in scene.claims)
    return up_to_names(Dag.from_edges(graph.edges, graph.nodes), (claims, scene.centre or ()))


def _product(graph: Graph) -> Product:
    if isinstance(graph, Dag):
        return product_part(graph)
    return Product("product", factorization(graph), points=2)


def _edges(graph: Graph) -> Arrows:
    if not isinstance(graph, Dag):
        return Arrows("edges", graph.edges, nodes=graph.nodes, directed=False, points=2)
    slips = {AGAINST_GENERATION: backwards(graph).edges, LAST_PARENT_ONLY: as_chain(graph).edges}
    return Arrows("edges", graph.edges, nodes=graph.nodes, points=2, slips=slips)


def _verdict(graph: Graph, number: int, claim: Claim) -> YesNo:
    question = [claim.left], [claim.right], claim.given
    paths, is_joined = separation(graph, *question), claim.right in graph.neighbours[claim.left]
    if is_joined and isinstance(graph, Dag) and is_separated(as_chain(graph), *question):
        return verdict_part(number, paths, LAST_PARENT_ONLY)
    return verdict_part(number, paths, trap(paths))


def _blanket(graph: Graph, node: str) -> NodeSet:
    slips = wrong_blankets(graph, node, OMIT_COPARENTS)
    return blanket_part(graph, node, slips, points=1, names_roles=False)


def _recipe(scene: Scene, sums: bool, divides: bool) -> Choice:
    constant = POTENTIAL_IS_PROBABILITY if divides else NORMALISE_CONDITIONALS
    wrong = {constant: _RECIPES[sums, not divides]}
    if sums:
        wrong[FORGET_LATENTS] = _RECIPES[False, divides]
    return Choice("recipe", _RECIPES[sums, divides], options=scene.recipes, mistakes=wrong)


def recompute(scene: Scene) -> dict[str, object]:
    """From separation tests alone."""
    graph, nodes = scene.story.graph, scene.story.graph.nodes
    if isinstance(graph, Dag):
        edges, product = list(reread(graph).edges), factorization(reread(graph))
    else:
        # These graphs have no triangle, so each edge is a maximal clique.
        blankets = {node: inseparable(graph, node) for node in nodes}
        edges = [(a, b) for a, b in combinations(nodes, 2) if b in blankets[a]]
        product = Factorization(nodes, False, tuple(edges))
    left_over = {node for scope in product.scopes for node in scope} - {*scene.story.data}
    return {
        "edges": edges,
        "product": product,
        **{
            f"claim-{number}": is_separated(graph, [left], [right], given)
            for number, (left, right, given) in enumerate(scene.claims, start=1)
        },
        "blanket": scene.centre and inseparable(graph, scene.centre),
        "recipe": _RECIPES[bool(left_over), not product.directed],
    }


FAMILY = Family(draw, pose, recompute)
