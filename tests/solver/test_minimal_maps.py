"""Minimal I-maps, against a search of every graph."""

from itertools import combinations, permutations

import pytest

from pgmquiz.solver.errors import QueryError
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.maps import all_dags, all_undirected_graphs, independences
from pgmquiz.solver.graphs.minimal_maps import minimal_directed_map, minimal_undirected_map

NODES = "ABCD"


def claims_by_edges(graphs):
    return {frozenset(graph.edges): set(independences(graph)) for graph in graphs}


def common_to_every_i_map(target, claims):
    true = set(independences(target))
    i_maps = [edges for edges, own in claims.items() if own <= true]
    common = frozenset.intersection(*i_maps)
    assert common in i_maps
    return common


def test_the_undirected_map_lies_inside_every_other():
    claims = claims_by_edges(all_undirected_graphs(NODES))
    for dag in all_dags(NODES):
        assert set(minimal_undirected_map(dag).value.edges) == common_to_every_i_map(dag, claims)


@pytest.mark.parametrize("order", list(permutations(NODES))[::7])
def test_the_directed_map_lies_inside_every_other_for_its_order(order):
    forward = list(combinations(order, 2))
    chosen = (edges for size in range(7) for edges in combinations(forward, size))
    claims = claims_by_edges(Dag.from_edges(edges, NODES) for edges in chosen)
    for graph in all_undirected_graphs(NODES):
        found = minimal_directed_map(graph, order).value
        assert set(found.edges) == common_to_every_i_map(graph, claims)


def test_an_order_must_name_every_node():
    with pytest.raises(QueryError, match="every node once"):
        minimal_directed_map(Dag.from_edges(["AB", "BC"]), "AB")
