"""Where the solver skips work, it must find what the long way would."""

from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest

from pgmquiz import BayesNet, load_model, solve
from pgmquiz.solver.errors import ImpossibleEvidence, ModelError
from pgmquiz.solver.exact import over_one_denominator
from pgmquiz.solver.graphs.directed import numbered
from pgmquiz.solver.graphs.maps import all_dags, all_undirected_graphs, independences, perfect_maps


def test_floats_are_the_decimals_that_they_print_as():
    rng = Random(0)
    lists = [[round(rng.random(), places) for _ in range(4)] for places in [*range(18)] * 20]
    odd = [0.1 + 0.2, 1e-9, 1e-10, 5e-324, 1 - 1e-16, -0.25, 1e15 + 0.5, "1/3", Fraction(0.1)]
    for values in [*lists, *([0.5, value] for value in odd)]:
        numerators, denominator = over_one_denominator(values)
        assert [Fraction(n, denominator) for n in numerators] == [Fraction(str(v)) for v in values]


@pytest.mark.parametrize("value", [float("nan"), float("inf")])
def test_a_float_that_is_no_number_is_refused(value):
    with pytest.raises(ModelError, match="is not a number"):
        over_one_denominator([0.5, value])


def test_every_inner_node_of_a_long_chain_separates_its_ends():
    nodes = numbered(6_000)
    found = solve(load_model("--".join(nodes)), "separators(x1; x6000)").value
    assert found == tuple(frozenset([node]) for node in nodes[1:-1])


def test_a_long_chain_of_nodes_with_one_state_leaves_a_belief_alone():
    *constants, last = nodes = numbered(80)
    states = {**dict.fromkeys(constants, ("on",)), last: ("0", "1")}
    rows = {**{node: [[1]] for node in constants}, last: [[0.3, 0.7]]}
    net = BayesNet(states, {child: [parent] for parent, child in pairwise(nodes)}, rows)
    assert solve(net, f"P({last}=1)").value == Fraction(7, 10)


def test_evidence_far_from_the_query_is_refused_only_if_it_is_impossible():
    # B to F copy A, whose likelier state is 0. Q has no link to them.
    copies = {child: ([parent], [0, 1]) for parent, child in ("AB", "BC", "AD", "DE", "EF")}
    net = BayesNet.binary({"A": ([], [0.1]), **copies, "Q": ([], [0.4])})
    assert solve(net, "P(Q=1 | C=1, F=1)").value == Fraction(2, 5)
    with pytest.raises(ImpossibleEvidence):
        solve(net, "P(Q=1 | C=1, F=0)")


def test_perfect_maps_are_all_the_graphs_with_the_same_independences():
    kinds = {True: list(all_dags("ABCD")), False: list(all_undirected_graphs("ABCD"))}
    claims = {graph: independences(graph) for graphs in kinds.values() for graph in graphs}
    for target in [*kinds[True][::11], *kinds[False]]:
        for directed, graphs in kinds.items():
            alike = [graph.edges for graph in graphs if claims[graph] == claims[target]]
            assert [graph.edges for graph in perfect_maps(target, directed)] == alike
