"""Factor graphs: a square for each factor shows whether a cycle of the model is really a loop."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.graphs import is_connected, node_names, random_dag
from pgmquiz.bank.inference.squares import factor_figure, is_forest, shortest_loop
from pgmquiz.bank.mistakes.directed import TABLE_PER_EDGE
from pgmquiz.bank.mistakes.independence import OMIT_COPARENTS
from pgmquiz.bank.mistakes.inference import (
    ACYCLIC_IS_TREE,
    CLIQUE_IS_LOOP,
    COUNT_MODEL_EDGES,
    FACTOR_PER_EDGE,
    FORGET_MARRIAGES,
    ROOTS_WITHOUT_FACTORS,
)
from pgmquiz.bank.mistakes.undirected import MAXIMAL_IS_LARGEST
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.fields import written_scopes
from pgmquiz.bank.own.keys import NODE
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.parts import Ask, Count, NodeSet, NodeSets, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.factor import multiply
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.cliques import maximal_cliques
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order
from pgmquiz.solver.graphs.factorization import FactorGraph, factor_graph, factorization
from pgmquiz.solver.graphs.separation import Graph, marriages
from pgmquiz.solver.graphs.undirected import UndirectedGraph, moral_graph
from pgmquiz.solver.models import BayesNet

_TRIES = 60
_MOST_EDGES = 32


@dataclass(frozen=True)
class Scene:
    """With `node`, ask what shares its factors; with `moralise`, go on to the maximal cliques."""

    graph: Graph
    node: str | None = None
    moralise: bool = False
    potentials: tuple[Nodes, ...] = ()  # a field's factors, if they are not its maximal cliques

    @property
    def factors(self) -> FactorGraph:
        if self.potentials:
            return factor_graph(self.graph.nodes, self.potentials)
        return converted(self.graph)

    @property
    def undirected(self) -> UndirectedGraph:
        return moral_graph(self.graph) if isinstance(self.graph, Dag) else self.graph


def converted(graph: Graph) -> FactorGraph:
    return factor_graph(graph.nodes, factorization(graph).scopes)


def draw(rng: Rng, level: Level) -> Scene:
    # The verdicts are tossed first and a graph is found for them, so that they stay balanced.
    is_tree = rng.chance(0.5)
    if level == "medium":
        graph = _draw_field(rng, node_names(rng, 6), is_tree)
        return Scene(graph, rng.pick(_in_several(converted(graph))))
    if level == "easy":
        dag = _draw_network(rng, node_names(rng, 5), is_tree, None)
        return Scene(dag, rng.pick(_with_coparents(dag)))
    # A tree stays a tree when it is moralised, so only three pairs of verdicts can occur.
    verdicts = rng.pick([(True, True), (False, False)] * 2 + [(False, True)])
    return Scene(_draw_network(rng, node_names(rng, 7), *verdicts), moralise=True)


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    graph, written = own.graph, written_scopes(own)
    are_maximal = Counter(map(frozenset, written)) == Counter(
        map(frozenset, converted(graph).scopes)
    )
    scene = Scene(graph, own.asked(NODE), potentials=() if are_maximal else written)
    require(graph.edges, "the graph must have a link, or no factor joins two variables")
    require(
        scene.factors.edges <= _MOST_EDGES,
        f"the factor graph must have at most {_MOST_EDGES} edges, as it is drawn by hand",
    )
    merges = isinstance(graph, Dag) or scene.potentials
    if level == "hard" and merges and converted(scene.undirected).edges <= _MOST_EDGES:
        return replace(scene, moralise=True)
    married = _with_coparents(graph) if isinstance(graph, Dag) else []
    joined = [node for node in graph.nodes if graph.neighbours[node]]
    several = [node for node in _in_several(scene.factors) if node in joined]
    return replace(scene, node=scene.node or rng.pick(married or several or joined))


def _in_several(own: FactorGraph) -> list[str]:
    """A node in just one factor would only ask for that scope again."""
    uses = Counter(node for scope in own.scopes for node in scope)
    return [node for node in own.nodes if uses[node] > 1]


def _with_coparents(dag: Dag) -> list[str]:
    return [node for node in dag.nodes if markov_blanket(dag, node).coparents]


def _draw_network(rng: Rng, nodes: Nodes, is_tree: bool, moral_tree: bool | None) -> Dag:
    for _ in range(_TRIES):
        dag = random_dag(rng, nodes, len(nodes) - is_tree, 2 if moral_tree is None else 3)
        moral = moral_graph(dag)
        usable = is_connected(dag) and marriages(dag, moral) and converted(dag).is_tree == is_tree
        if usable and (moral_tree is None or converted(moral).is_tree == moral_tree):
            return dag
    raise Rejected("the network must have unjoined parents, and give the verdicts")


def _draw_field(rng: Rng, nodes: Nodes, is_tree: bool) -> UndirectedGraph:
    """It always has a triangle, so that a glance at its cycles does not give the verdict."""
    for _ in range(_TRIES):
        dag = random_dag(rng, tuple(rng.shuffled(nodes)), rng.pick([6, 7, 7]), max_parents=3)
        graph = UndirectedGraph(dag.edges, nodes)
        own = converted(graph)
        if own.components == 1 and own.is_tree == is_tree and {*map(len, own.scopes)} == {2, 3}:
            return graph
    raise Rejected("the graph must have cliques of two sizes, and give the verdict")


def _scopes_part(name: str, graph: Graph, own: FactorGraph, original: Graph) -> NodeSets:
    if isinstance(graph, Dag):
        roots = [scope for scope in own.scopes if len(scope) == 1]
        slips = {
            ROOTS_WITHOUT_FACTORS: [scope for scope in own.scopes if len(scope) > 1],
            TABLE_PER_EDGE: [*roots, *graph.edges],
        }
    else:
        largest = max(map(len, own.scopes))
        slips = {
            FORGET_MARRIAGES: list(maximal_cliques(UndirectedGraph(original.edges, graph.nodes))),
            FACTOR_PER_EDGE: [*graph.edges, *(scope for scope in own.scopes if len(scope) == 1)],
            MAXIMAL_IS_LARGEST: [scope for scope in own.scopes if len(scope) == largest],
        }
    return NodeSets(name, own.scopes, nodes=graph.nodes, points=2, slips={**slips})


def _tree_part(name: str, graph: Graph, own: FactorGraph, loop: Nodes) -> YesNo:
    slips = {ACYCLIC_IS_TREE: True} if isinstance(graph, Dag) and loop else {}
    if any(len(scope) > 2 for scope in own.scopes):
        slips[CLIQUE_IS_LOOP] = False
    return YesNo(name, own.is_tree, slips=slips, block="tree", facts={"own": own, "route": loop})


def _node_parts(graph: Graph, own: FactorGraph, node: str) -> list[Ask[Any]]:
    shared = {other for scope in own.scopes if node in scope for other in scope} - {node}
    blanket = NodeSet(
        "blanket",
        in_order(shared, graph.nodes),
        nodes=graph.nodes,
        excluded=(node,),
        slips={OMIT_COPARENTS: graph.neighbours[node]},
    )
    return [blanket, Count("z", 1)] if isinstance(graph, Dag) else [blanket]


def pose(scene: Scene) -> Problem:
    graph, own = scene.graph, scene.factors
    loop = shortest_loop(own)
    parts: list[Ask[Any]] = [
        *(() if scene.potentials else [_scopes_part("scopes", graph, own, graph)]),
        Count("edges", own.edges, slips={COUNT_MODEL_EDGES: len(graph.edges)}),
        _tree_part("tree", graph, own, loop),
        *(_node_parts(graph, own, scene.node) if scene.node else ()),
    ]
    figures = {"graph": graph_figure(graph), "tree": factor_figure(own, loop)}
    facts = {"factors": own, "directed": isinstance(graph, Dag), **spare_letters(graph.nodes, "Z")}
    facts["has_lone_node"] = not all(graph.neighbours.values())
    problem = Problem(parts, (graph.nodes, graph.edges, scene.node or ""), facts, figures)
    return _with_merging(scene, problem) if scene.moralise else problem


def _with_merging(scene: Scene, problem: Problem) -> Problem:
    graph, moral = scene.graph, scene.undirected
    merged, married = converted(moral), marriages(graph, moral) if isinstance(graph, Dag) else ()
    loop = shortest_loop(merged, "g")
    scopes = _scopes_part("moral-scopes", moral, merged, graph)
    figures = {
        "moral": graph_figure(moral, marked_edges=married),
        "moral-tree": factor_figure(merged, loop, "g"),
    }
    return replace(
        problem,
        parts=[*problem.parts, scopes, _tree_part("moral-tree", moral, merged, loop)],
        facts={**problem.facts, "merged": merged, "married": married},
        figures={**problem.figures, **figures},
    )


def _cliques_by_search(nodes: Nodes, pairs: set[frozenset[str]]) -> list[Nodes]:
    found: list[Nodes] = []
    for size in range(len(nodes), 0, -1):
        for own in combinations(nodes, size):
            complete = all(frozenset(pair) in pairs for pair in combinations(own, 2))
            if complete and not any({*own} <= {*larger} for larger in found):
                found.append(own)
    return found


def recompute(scene: Scene) -> dict[str, object]:
    """From the list of edges alone, trying every set of nodes as a clique."""
    graph, keys = scene.graph, dict[str, object]()
    is_whole = is_connected(graph)
    if isinstance(graph, Dag):
        scopes = [(n, *(tail for tail, head in graph.edges if head == n)) for n in graph.nodes]
        tables = {n: (own, ["1/3"] * 2 ** len(own)) for n, own in graph.parents.items()}
        keys["z"] = multiply(BayesNet.binary(tables).factors, onto=()).total
    else:
        scopes = [*scene.potentials] or _cliques_by_search(
            graph.nodes, {*map(frozenset, graph.edges)}
        )
    if scene.node:
        keys["blanket"] = markov_blanket(graph, scene.node).value
    if scene.moralise:
        pairs = {frozenset(pair) for scope in scopes for pair in combinations(scope, 2)}
        merged = _cliques_by_search(graph.nodes, pairs)
        keys |= {"moral-scopes": merged, "moral-tree": is_whole and is_forest(merged)}
    edges = sum(node in scope for node in graph.nodes for scope in scopes)
    return keys | {"scopes": scopes, "edges": edges, "tree": is_whole and is_forest(scopes)}


_OWN = Adapter(draw_own, ["dag", "undirected"], settled_by=[NODE])
FAMILY = Family(draw, pose, recompute, counts_relabellings=True, own=_OWN)
