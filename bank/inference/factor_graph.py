"""Factor graphs: a square for each factor shows whether a cycle of the model is really a loop."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected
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


@dataclass(frozen=True)
class Scene:
    """A connected graph. With `node`, ask what shares its factors; with `moralise`, go on."""

    graph: Graph
    node: str | None = None
    moralise: bool = False


def converted(graph: Graph) -> FactorGraph:
    return factor_graph(graph.nodes, factorization(graph).scopes)


def draw(rng: Rng, level: Level) -> Scene:
    # The verdicts are tossed first and a graph is found for them, so that they stay balanced.
    is_tree = rng.chance(0.5)
    if level == "medium":
        graph = _draw_field(rng, node_names(rng, 6), is_tree)
        # A node in just one factor would only ask for that scope again.
        uses = Counter(node for scope in converted(graph).scopes for node in scope)
        return Scene(graph, rng.pick([node for node in graph.nodes if uses[node] > 1]))
    if level == "easy":
        dag = _draw_network(rng, node_names(rng, 5), is_tree, None)
        return Scene(dag, rng.pick([n for n in dag.nodes if markov_blanket(dag, n).coparents]))
    # A tree stays a tree when it is moralised, so only three pairs of verdicts can occur.
    verdicts = rng.pick([(True, True), (False, False)] * 2 + [(False, True)])
    return Scene(_draw_network(rng, node_names(rng, 7), *verdicts), moralise=True)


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


def _scopes_part(graph: Graph, own: FactorGraph, original: Graph) -> NodeSets:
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
            FACTOR_PER_EDGE: list(graph.edges),
            MAXIMAL_IS_LARGEST: [scope for scope in own.scopes if len(scope) == largest],
        }
    name = "scopes" if graph is original else "moral-scopes"
    return NodeSets(name, own.scopes, nodes=graph.nodes, points=2, slips={**slips})


def _tree_part(name: str, graph: Graph, own: FactorGraph, loop: Nodes) -> YesNo:
    slips = {ACYCLIC_IS_TREE: True} if isinstance(graph, Dag) else {}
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
    graph, own = scene.graph, converted(scene.graph)
    loop = shortest_loop(own)
    parts: list[Ask[Any]] = [
        _scopes_part(graph, own, graph),
        Count("edges", own.edges, mistakes={COUNT_MODEL_EDGES: len(graph.edges)}),
        _tree_part("tree", graph, own, loop),
        *(_node_parts(graph, own, scene.node) if scene.node else ()),
    ]
    figures = {"graph": graph_figure(graph), "tree": factor_figure(own, loop)}
    facts = {"factors": own, "directed": isinstance(graph, Dag)}
    if scene.moralise and isinstance(graph, Dag):
        moral = moral_graph(graph)
        merged, married = converted(moral), marriages(graph, moral)
        loop = shortest_loop(merged, "g")
        parts += _scopes_part(moral, merged, graph), _tree_part("moral-tree", moral, merged, loop)
        figures["moral"] = graph_figure(moral, marked_edges=married)
        figures["moral-tree"] = factor_figure(merged, loop, "g")
        facts |= {"merged": merged, "married": married}
    return Problem(parts, (graph.nodes, graph.edges, scene.node or ""), facts, figures)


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
    if isinstance(graph, Dag):
        scopes = [(n, *(tail for tail, head in graph.edges if head == n)) for n in graph.nodes]
        tables = {n: (own, ["1/3"] * 2 ** len(own)) for n, own in graph.parents.items()}
        keys["z"] = multiply(BayesNet.binary(tables).factors, onto=()).total
    else:
        scopes = _cliques_by_search(graph.nodes, set(map(frozenset, graph.edges)))
    if scene.node:
        keys["blanket"] = markov_blanket(graph, scene.node).value
    if scene.moralise:
        pairs = {frozenset(pair) for scope in scopes for pair in combinations(scope, 2)}
        merged = _cliques_by_search(graph.nodes, pairs)
        keys |= {"moral-scopes": merged, "moral-tree": is_forest(merged)}
    edges = sum(node in scope for node in graph.nodes for scope in scopes)
    return keys | {"scopes": scopes, "edges": edges, "tree": is_forest(scopes)}


FAMILY = Family(draw, pose, recompute, counts_relabellings=True)
