"""The families on undirected graphs, against published answers and NetworkX."""

import re
from fractions import Fraction
from itertools import combinations
from math import exp, tanh

import networkx as nx
import pytest
from support import arrows, keys, variants, wrong

from pgmquiz.bank.family import Rejected
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.undirected import cliques, ising, perfect_map, undirected_separation
from pgmquiz.bank.undirected.drawings import random_drawing
from pgmquiz.generator.engine import issue
from pgmquiz.solver.graphs.directed import numbered
from pgmquiz.solver.graphs.maps import Statement
from pgmquiz.solver.graphs.undirected import UndirectedGraph, grid_graph

LEVELS = ["easy", "medium", "hard"]


def edges(text):
    """A graph from words such as "12 23"."""
    nodes = numbered(int(max(text)))
    return UndirectedGraph([(f"x{one}", f"x{other}") for one, other in text.split()], nodes)


H = edges("12 13 23 34 35 45 56")
LOOP = edges("12 23 34 14")


def marked(exercise, part, typed):
    return exercise.grade({part: typed}).parts[part]


def is_right(exercise, **typed):
    return all(marked(exercise, *answer).verdict == "correct" for answer in typed.items())


def printed_graph(exercise):
    return nx.Graph(re.findall(r"(\w+) \u2013 (\w+)", exercise.statement))


def named(latex):
    return re.findall(r"x\d|[A-H]", latex.replace("_", ""))


def sets_in(answer):
    return {frozenset(named(own)) for own in re.findall(r"\{[^{}]+\}", answer)}


def test_cliques_of_h():
    exercise = issue("cliques", cliques.Scene(H, "x2"))
    assert keys(exercise) == {
        "holding": "{{x1, x2}, {x1, x2, x3}, {x2, x3}}",
        "count": "9",
        "maximal": "{{x1, x2, x3}, {x3, x4, x5}, {x5, x6}}",
        "product": "(1/Z) psi(x1, x2, x3) psi(x3, x4, x5) psi(x5, x6)",
    }
    assert wrong(exercise, "count") == {"only-maximal-cliques": "3", "single-node-cliques": "15"}
    assert wrong(exercise, "maximal") == {"maximal-is-largest": "{{x1, x2, x3}, {x3, x4, x5}}"}
    assert is_right(
        exercise,
        maximal="{5,6}, {1,2,3}, {3,4,5}",
        product="psi_1(x1,x2,x3) psi_2(x3,x4,x5) psi_3(x5,x6) / Z",
    )


def test_a_loop_of_four_is_no_clique():
    exercise = issue("cliques", cliques.Scene(LOOP, "x1"))
    assert keys(exercise)["maximal"] == "{{x1, x2}, {x1, x4}, {x2, x3}, {x3, x4}}"
    assert wrong(exercise, "maximal") == {"loop-is-clique": "{{x1, x2, x3, x4}}"}


@pytest.mark.parametrize(
    ("graph", "change"), [(edges("12 13 14 23 24 34"), ("x2", "x4")), (LOOP, ("x1", "x3"))]
)
def test_one_missing_edge(graph, change):
    exercise = issue("cliques", cliques.Scene(graph, "x1", change))
    assert keys(exercise)["changed"] == "{{x1, x2, x3}, {x1, x3, x4}}"


@pytest.mark.parametrize("level", LEVELS)
def test_cliques_follow_from_the_printed_graph(level):
    for exercise in variants("cliques", level).exercises:
        graph, found = printed_graph(exercise), keys(exercise)
        assert int(found["count"]) == sum(len(own) > 1 for own in nx.enumerate_all_cliques(graph))
        assert sets_in(found["maximal"]) == set(map(frozenset, nx.find_cliques(graph)))
        if "changed" in found:
            prompt = exercise.parts[-1].prompt
            (graph.add_edge if "add" in prompt else graph.remove_edge)(*named(prompt))
            assert sets_in(found["changed"]) == set(map(frozenset, nx.find_cliques(graph)))


def test_separation_in_h():
    claims = tuple(Statement(("x1",), ("x6",), (given,)) for given in ("x3", "x4"))
    scene = undirected_separation.Scene(H, claims, "x2", ends=("x1", "x6"))
    exercise = issue("undirected-separation", scene)
    assert list(keys(exercise).values()) == ["yes", "no", "{x1, x3}", "{x3}"]
    assert wrong(exercise, "blanket") == {"undirected-coparents": "{x1, x3, x4, x5}"}
    assert is_right(exercise, separator="x5")
    assert not is_right(exercise, separator="x3, x5")
    other = issue("undirected-separation", undirected_separation.Scene(H, claims, "x3"))
    assert keys(other)["blanket"] == "{x1, x2, x4, x5}"


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_the_paths_that_bound_a_separator_share_only_their_ends(level):
    for exercise in variants("undirected-separation", level).exercises:
        graph = printed_graph(exercise)
        one, other = map(
            named, re.search(r"The paths (.+?) and (.+?) share", exercise.solution).groups()
        )
        assert nx.is_simple_path(graph, one)
        assert nx.is_simple_path(graph, other)
        assert set(one) & set(other) == {one[0], one[-1]} == {other[0], other[-1]}
        assert nx.node_connectivity(graph, one[0], one[-1]) == 2


@pytest.mark.parametrize("level", LEVELS)
def test_verdicts_follow_from_the_printed_graph(level):
    for exercise in variants("undirected-separation", level).exercises:
        graph = printed_graph(exercise)
        for part in exercise.parts[:3]:
            claim = re.search(r"\$.*\$", part.prompt)[0]
            left, right, given = map(named, re.split(r"\\perp|\\mid", claim))
            rest = nx.restricted_view(graph, given, [])
            connected = any(nx.has_path(rest, one, other) for one in left for other in right)
            assert part.answer == ("no" if connected else "yes")


@pytest.mark.parametrize(("size", "count", "four"), [(6, 6, False), (8, 10, False), (7, 11, True)])
def test_edges_cross_only_in_a_clique_of_four(size, count, four):
    for seed in range(50):
        graph, at, _ = random_drawing(Rng(seed), numbered(size), count, four)
        assert len(graph.edges) == count
        assert nx.is_connected(nx.Graph(graph.edges))
        middles = [[at[a][axis] + at[b][axis] for axis in (0, 1)] for a, b in graph.edges]
        assert sum(one == pytest.approx(other) for one, other in combinations(middles, 2)) == four


def test_the_two_by_two_ising_model():
    exercise = issue("ising", ising.Scene(grid_graph(2, 2), Fraction(1), Fraction(0), {"x1": 1}))
    assert is_right(
        exercise, formula="2e^(4β) + 12 + 2e^(-4β)", z="121.23293", aligned="0.900715", spin="0.5"
    )
    assert is_right(exercise, formula="Z = 12 + 2 exp(4 beta) + 2 exp(-4 beta)", z="2e^4+12+2e^-4")
    assert is_right(exercise, formula="12 + 4cosh(4 beta)")
    assert round(float(wrong(exercise, "z")["pairs-twice"]), 3) == 5973.917
    assert marked(exercise, "aligned", "109.2").diagnosis == "potential-is-probability"
    assert marked(exercise, "aligned", "0.450").diagnosis == "one-aligned-state"


def test_the_ends_of_an_ising_chain():
    """Along a chain, the correlation is tanh(beta) to the power of the distance."""
    scene = ising.Scene(edges("12 23 34"), Fraction(1, 2), Fraction(0), {"x1": 1}, given={"x4": 1})
    assert is_right(issue("ising", scene), conditional=str((1 + tanh(0.5) ** 3) / 2))


def test_a_positive_field_favours_plus_one():
    scene = ising.Scene(edges("12"), Fraction(1), Fraction(1, 2), {"x1": 1})
    exercise, z = issue("ising", scene), exp(2) + 2 * exp(-1) + 1
    formula = "e^(beta + 2h) + e^(beta - 2h) + 2e^(-beta)"
    assert is_right(exercise, formula=formula, z=str(z), spin=str((exp(2) + exp(-1)) / z))
    assert is_right(exercise, formula="2 e^beta cosh(2h) + 2 e^(-beta)")
    assert marked(exercise, "spin", str((1 + exp(-1)) / z)).diagnosis == "field-sign"


def test_no_dag_is_a_perfect_map_of_a_loop():
    unmarried = arrows("x1>x2 x2>x3 x1>x4 x4>x3")
    married = arrows("x1>x2 x2>x3 x1>x4 x4>x3 x2>x4")
    scene = perfect_map.Scene(LOOP, (unmarried, married, edges("12 23 34")), numbered(4))
    exercise = issue("perfect-map", scene)
    verdicts = {"graph-1": "neither", "graph-2": "I-map", "graph-3": "D-map"}
    assert is_right(exercise, **verdicts, converts="no")
    assert keys(exercise)["minimal"] == "x1->x2, x1->x3, x1->x4, x2->x3, x3->x4"


def test_no_undirected_graph_is_a_perfect_map_of_a_collider():
    collider = arrows("x1>x2 x3>x2")
    exercise = issue("perfect-map", perfect_map.Scene(collider, (edges("12 23"),)))
    assert is_right(exercise, **{"graph-1": "neither"}, minimal="1-2, 2-3, 3-1", converts="no")
    assert marked(exercise, "graph-1", "perfect").diagnosis == "skeleton-decides"


def test_a_chain_has_perfect_maps_of_both_kinds():
    scene = perfect_map.Scene(arrows("x1>x2 x2>x3"), (arrows("x2>x1 x2>x3"),))
    exercise = issue("perfect-map", scene)
    assert is_right(exercise, **{"graph-1": "perfect map"}, minimal="x1-x2-x3", converts="yes")


def test_an_undirected_source_needs_an_order():
    with pytest.raises(Rejected, match="order"):
        issue("perfect-map", perfect_map.Scene(LOOP, ()))
