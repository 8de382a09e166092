"""Known answers about graphs, from standard course exercises."""

from itertools import combinations

import pytest
from support import arrows, graph_g, sensor

from pgmquiz import load_model, solve
from pgmquiz.solver.factor import Factor, multiply
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.cliques import cliques, maximal_cliques
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.factorization import factor_graph, factorization
from pgmquiz.solver.graphs.maps import all_dags, all_undirected_graphs, independences, perfect_maps
from pgmquiz.solver.graphs.orders import find_cycle
from pgmquiz.solver.graphs.parameters import count_parameters
from pgmquiz.solver.graphs.separation import is_separated, separation
from pgmquiz.solver.graphs.separators import all_separators, minimal_separators, subsets
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.inference.hmm import hmm_graph, hmm_sharing
from pgmquiz.solver.inference.ordering import order_cost

SERVER = arrows("G>P U>P P>K P>M")
MEDICAL = arrows("S>C P>C C>X C>B")
DIAMOND = arrows("A>B A>C B>D C>D")
GREENHOUSE = arrows("season>rain season>pump rain>moist pump>moist moist>stress")


def undirected(text):
    return UndirectedGraph(map(tuple, text.split()), sorted(set(text) - {" "}))


H = undirected("12 13 23 34 35 45 56")
CYCLE4 = undirected("AB BC CD DA")


def chain(length):
    return Dag.from_edges((f"n{i}", f"n{i + 1}") for i in range(length - 1))


def joined(sets):
    return ["".join(nodes) for nodes in sets]


@pytest.mark.parametrize(
    ("size", "free"), [(2, 3), (5, 31), (10, 1023), (20, 1048575), (30, 1073741823)]
)
def test_full_table(size, free):
    assert count_parameters(chain(size)).full_table == free


@pytest.mark.parametrize(
    ("dag", "states", "free", "full"),
    [
        pytest.param(sensor().graph, {}, 10, 31, id="count-sensor"),
        pytest.param(graph_g(), {}, 14, 63, id="factor-G"),
        pytest.param(graph_g(), {"x1": 3}, 18, 95, id="factor-G, three values"),
        pytest.param(arrows("a>b a>c b>c"), {}, 7, 7, id="complete-dag"),
        pytest.param(GREENHOUSE, {"season": 3}, 14, 47, id="greenhouse"),
        pytest.param(SERVER, {}, 10, 31, id="count-server"),
        pytest.param(chain(3), {}, 5, 7, id="count-chain"),
        pytest.param(chain(100), {}, 199, 2**100 - 1, id="count-chain, 100"),
        pytest.param(MEDICAL, {}, 10, 31, id="count-medical"),
        pytest.param(DIAMOND, {}, 9, 15, id="count-diamond"),
    ],
)
def test_counts(dag, states, free, full):
    count = count_parameters(dag, states)
    assert (count.value, count.full_table) == (free, full)


@pytest.mark.parametrize(
    ("dag", "factors"),
    [
        (graph_g(), "P(x1) P(x6) P(x2|x1) P(x3|x1,x6) P(x4|x2,x3) P(x5|x4)"),
        (SERVER, "P(G) P(U) P(P|G,U) P(K|P) P(M|P)"),
        (MEDICAL, "P(S) P(P) P(C|S,P) P(X|C) P(B|C)"),
        (DIAMOND, "P(A) P(B|A) P(C|A) P(D|B,C)"),
        (hmm_graph(3), "P(Z1) P(Z2|Z1) P(Z3|Z2) P(X1|Z1) P(X2|Z2) P(X3|Z3)"),
        pytest.param(
            arrows("pi>z1 pi>z2 z1>x1 z2>x2 mu>x1 mu>x2 S>x1 S>x2"),
            "P(pi) P(mu) P(S) P(z1|pi) P(z2|pi) P(x1|z1,mu,S) P(x2|z2,mu,S)",
            id="plate-gmm, unrolled",
        ),
    ],
)
def test_factorizations(dag, factors):
    written = str(factorization(dag)).replace(" | ", "|").replace(", ", ",")
    assert sorted(written.split()) == sorted(factors.split())


@pytest.mark.parametrize("length", [2, 3, 50])
def test_factor_hmm_has_three_tables_at_any_length(length):
    count = count_parameters(hmm_graph(length), shared=hmm_sharing(length))
    assert (len(count.tables), count.value) == (3, 5)


def test_cycle():
    assert set(find_cycle([("a", "b"), ("b", "a")])) == {"a", "b"}
    copies = [Factor.of(scope, [2, 2], ["0.9", "0.1", "0.1", "0.9"]) for scope in ["ab", "ba"]]
    assert str(multiply(copies).total) == "41/25"


def test_g_23_and_g_16():
    assert all_separators(graph_g(), ["x2"], ["x3"]) == (("x1",), ("x1", "x6"))
    assert all_separators(graph_g(), ["x1"], ["x6"]) == ((), ("x2",))
    assert minimal_separators(graph_g(), ["x1"], ["x6"]).minimal == ((),)
    [path] = separation(graph_g(), ["x2"], ["x3"], ["x1", "x5"]).open_paths
    assert path.nodes == ("x2", "x4", "x3")
    assert path.junctions[0].observed_descendants == ("x5",)


def test_g_26():
    holding = [(), ("x1",), *(("x1", "x3", *more) for more in subsets(["x4", "x5"]))]
    assert all(is_separated(graph_g(), ["x2"], ["x6"], given) for given in holding)
    assert len(separation(graph_g(), ["x2"], ["x6"], ["x5"]).open_paths) == 2


def test_the_medical_network_has_one_path_from_x_to_b_and_it_is_a_fork():
    [path] = separation(MEDICAL, ["X"], ["B"], ["C"]).paths
    assert [(junction.node, junction.shape) for junction in path.blockers] == [("C", "fork")]


@pytest.mark.parametrize(
    ("graph", "blankets"),
    [
        (graph_g(), "x3:x1,x2,x4,x6 x4:x2,x3,x5 x1:x2,x3,x6 x2:x1,x3,x4 x5:x4 x6:x1,x3"),
        (sensor().graph, "L:W,F,R F:L,R,S"),
        (SERVER, "U:P,G"),
        (arrows("A>B A>C B>D C>D D>E"), "A:B,C B:A,C,D C:A,B,D D:B,C,E E:D"),
        (hmm_graph(4), "Z2:Z1,Z3,X2"),
        (H, "3:1,2,4,5 2:1,3"),
    ],
)
def test_blankets(graph, blankets):
    for node, members in (blanket.split(":") for blanket in blankets.split()):
        assert set(markov_blanket(graph, node).value) == set(members.split(","))


def test_cliques_h():
    assert (len(cliques(H)), len(cliques(H, smallest=1))) == (9, 15)
    assert joined(maximal_cliques(H)) == ["123", "345", "56"]
    assert str(factorization(H)) == "(1/Z) psi(1, 2, 3) psi(3, 4, 5) psi(5, 6)"
    assert is_separated(H, "1", "6", "3")


def test_missing_edge():
    graph = UndirectedGraph(pair for pair in combinations("1234", 2) if pair != ("2", "4"))
    assert joined(maximal_cliques(graph)) == ["123", "134"]
    assert independences(graph) == ((("2",), ("4",), ("1", "3")),)


def test_cycle4():
    assert joined(maximal_cliques(CYCLE4)) == ["AB", "AD", "BC", "CD"]
    assert list(map(joined, independences(CYCLE4))) == [["A", "C", "BD"], ["B", "D", "AC"]]


def test_z_terms():
    assert count_parameters(chain(6)).worlds == 64
    assert count_parameters(chain(10_000)).worlds == 2**10_000


def test_perfect_maps():
    assert (len([*all_dags("ABCD")]), len([*all_undirected_graphs("abc")])) == (543, 8)
    assert perfect_maps(CYCLE4, directed=True) == ()
    assert perfect_maps(arrows("a>c b>c"), directed=False) == ()
    assert len(perfect_maps(undirected("ab bc"), directed=True)) == 3


def test_factor_graph():
    graph = factor_graph(MEDICAL.nodes, factorization(MEDICAL).scopes)
    assert sorted(joined(map(sorted, graph.scopes))) == ["BC", "CPS", "CX", "P", "S"]
    assert graph.is_tree
    assert factor_graph(DIAMOND.nodes, factorization(DIAMOND).scopes).has_loop


def test_ve_chain():
    scopes = factorization(arrows("A>B B>C C>D")).scopes
    steps = order_cost(scopes, dict.fromkeys("ABCD", 5), "ABC").steps
    assert [(*step.scope, step.product_size) for step in steps] == [(n, 25) for n in "BCD"]


@pytest.mark.parametrize(
    ("order", "sizes"),
    [("C, B, A", [(16, 8), (8, 4), (4, 2)]), ("A, B, C", [(8, 4), (8, 4), (4, 2)])],
)
def test_ve_diamond(order, sizes):
    steps = solve(load_model("A->B->D, A->C->D"), f"cost({order})").trace.steps
    assert [(step.product_size, step.result_size) for step in steps] == sizes
