"""Asking for the product of a directed graph, and finding that product a second way."""

import re
from dataclasses import replace

from pgmquiz.bank.mistakes.directed import CHILDREN_AS_PARENTS, LAST_PARENT_ONLY, TABLE_PER_EDGE
from pgmquiz.bank.parts import Product
from pgmquiz.solver.graphs.directed import Dag, in_order
from pgmquiz.solver.graphs.factorization import Factorization, factorization
from pgmquiz.solver.graphs.separation import is_separated


def by_name(dag: Dag) -> Dag:
    """The same graph in alphabetical order, which says nothing about its arrows."""
    nodes = sorted(dag.nodes, key=lambda node: re.sub(r"\d+", lambda own: own[0].zfill(4), node))
    return Dag({node: in_order(dag.parents[node], nodes) for node in nodes})


def backwards(dag: Dag) -> Dag:
    return Dag(dag.children)


def as_chain(dag: Dag) -> Dag:
    """Each node keeps only its last parent."""
    return Dag({node: parents[-1:] for node, parents in dag.parents.items()})


def unlinked(dag: Dag) -> Factorization:
    """The product of the marginals."""
    return Factorization(dag.nodes, True, tuple((node,) for node in dag.nodes))


def product_part(dag: Dag) -> Product:
    right = factorization(dag)
    roots = [(node,) for node in dag.nodes if not dag.parents[node]]
    return Product(
        "product",
        right,
        points=2,
        slips={
            TABLE_PER_EDGE: replace(right, scopes=(*roots, *dag.edges)),
            CHILDREN_AS_PARENTS: factorization(backwards(dag)),
            LAST_PARENT_ONLY: factorization(as_chain(dag)),
        },
    )


def reread(dag: Dag) -> Dag:
    """The graph, rebuilt from its independences: each node keeps the earlier ones that it needs."""
    parents = {}
    for place, node in enumerate(dag.order):
        earlier = dag.order[:place]
        parents[node] = [n for n in earlier if not is_separated(dag, [node], [n], {*earlier} - {n})]
    return Dag(parents)
