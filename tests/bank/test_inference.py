"""Elimination, orders, factor graphs and messages, on problems worked elsewhere or by hand."""

from fractions import Fraction

import pytest
from support import agreement_field, arrows, keys, sensor, variants, wrong

from pgmquiz.bank.inference import (
    belief_propagation,
    elimination_order,
    factor_graph,
    variable_elimination,
)
from pgmquiz.bank.inference.costing import Task
from pgmquiz.generator.engine import issue
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.models import BINARY, BayesNet, RandomField


def verdicts(exercise, answers):
    marked = exercise.grade(answers).parts
    return [(marked[part].score, marked[part].diagnosis) for part in answers]


def chain_elimination():
    net = BayesNet.binary(
        {
            "A": ([], ["0.3"]),
            "B": (["A"], ["0.2", "0.9"]),
            "C": (["B"], ["0.5", "0.1"]),
            "D": (["C"], ["0.4", "0.8"]),
        }
    )
    return issue("variable-elimination", variable_elimination.Scene(net, "D", ("A", "B", "C")))


def test_ve_chain():
    # By hand: 0.7 * 0.2 + 0.3 * 0.9 = 0.41, then 0.59 * 0.5 + 0.41 * 0.1 = 0.336, and so on.
    exercise = chain_elimination()
    assert list(keys(exercise).values()) == ["(0.59, 0.41)", "(0.664, 0.336)", "(0.4656, 0.5344)"]
    for part, name in zip(
        exercise.parts, [r"\tau_{1}(B)", r"\tau_{2}(C)", r"\tau_{3}(D)"], strict=True
    ):
        assert name in part.prompt
    assert wrong(exercise, "factor-1") == {
        "table-transposed": "(0.62, 0.34)",
        "factor-left-out": "(0.9, 1.1)",
    }


def test_a_wrong_factor_is_followed_through():
    answers = {"factor-1": "0.9 1.1", "factor-2": "tau2(1) = 0.56, tau2(0) = 1.44"}
    assert verdicts(chain_elimination(), answers) == [
        (0, "factor-left-out"),
        (0.5, "follow-through"),
    ]


def test_sensor_descendant_by_elimination():
    scene = variable_elimination.Scene(sensor(), "L", ("W", "F", "R"), {"S": "1"})
    exercise = issue("variable-elimination", scene)
    assert keys(exercise)["factor-1"] == "(0.9, 0.1)"
    assert Fraction(keys(exercise)["evidence"]) == Fraction(76299, 500000)
    assert keys(exercise)["posterior"] == "14345/25433"
    assert Fraction(wrong(exercise, "posterior")["skip-normalising"]) == Fraction(8607, 100000)


@pytest.mark.filterwarnings("ignore:elimination-order")
def test_ve_diamond():
    task = Task(arrows("A>B A>C B>D C>D"), dict.fromkeys("ABCD", 2), "D")
    exercise = issue("elimination-order", elimination_order.Scene(task, (*"CBA",), (*"ABC",)))
    assert list(keys(exercise).values()) == ["{A, D}", "(16, 8, 4)", "20", "A, B, C", "20"]
    assert wrong(exercise, "steps")["cost-after-summing"] == "(8, 4, 2)"
    assert wrong(exercise, "second")["order-irrelevant"] == "28"
    scores = [
        exercise.grade({"best": o}).parts["best"].score for o in ("A C B", "A -> B -> C", "B, A, C")
    ]
    assert scores == [1, 1, 0]


def test_the_cheapest_step_first_can_lose():
    # By hand: greed pays 24 + 45 + 60 + 15, and the best 40 + 30 + 18 + 6.
    sizes = dict(zip("ABCDEF", [4, 5, 2, 3, 3, 2], strict=True))
    task = Task(arrows("A>B A>C B>D C>E D>F E>F"), sizes, "E", observed=("F",))
    exercise = issue("elimination-order", elimination_order.Scene(task, (*"BDAC",), (*"ACBD",)))
    assert (keys(exercise)["best"], keys(exercise)["least"]) == ("A, B, D, C", "94")
    assert wrong(exercise, "least")["greedy-is-best"] == "144"


def test_greed_fails_at_hard_only():
    for level in ("easy", "medium", "hard"):
        for exercise in variants("elimination-order", level).exercises:
            assert ("greedy-is-best" in wrong(exercise, "best")) == (level == "hard")


def test_the_medical_factor_graph():
    exercise = issue("factor-graph", factor_graph.Scene(arrows("S>C P>C C>X C>B"), "S"))
    answers = {
        "scopes": "{S}, {P}, {C,S,P}, {X,C}, {B,C}",
        "edges": "9",
        "tree": "yes",
        "blanket": "C and P",
        "z": "1",
    }
    assert exercise.grade(answers).score == 1
    assert wrong(exercise, "tree") == {"clique-is-loop": "no"}


def test_triangles_that_share_one_node_give_a_tree():
    graph = UndirectedGraph(
        (f"x{a}", f"x{b}") for a, b in ["12", "13", "23", "34", "35", "45", "56"]
    )
    assert keys(issue("factor-graph", factor_graph.Scene(graph))) == {
        "scopes": "{{x1, x2, x3}, {x3, x4, x5}, {x5, x6}}",
        "edges": "8",
        "tree": "yes",
    }


@pytest.mark.parametrize(
    ("edges", "merged"), [("A>B A>C B>C C>D", "yes"), ("A>B A>C B>D C>D", "no")]
)
def test_moralising_absorbs_a_triangle_but_not_a_diamond(edges, merged):
    found = keys(issue("factor-graph", factor_graph.Scene(arrows(edges), moralise=True)))
    assert (found["tree"], found["moral-tree"]) == ("no", merged)


@pytest.mark.filterwarnings("ignore:belief-propagation")
def test_bp_chain():
    scene = belief_propagation.Scene(agreement_field(["12", "23"], 5), "x2", ((0, "x2"), (1, "x2")))
    exercise = issue("belief-propagation", scene)
    assert list(keys(exercise).values()) == ["(6, 6)", "(6, 6)", "72", "1/2"]


def there_and_back():
    potentials = [("AB", [1, 2, 3, 4]), ("A", [2, 1]), ("B", [1, 3])]
    field = RandomField(dict.fromkeys("AB", BINARY), potentials)
    return issue("belief-propagation", belief_propagation.Scene(field, "B", ((0, "B"),), (0, "A")))


def test_messages_both_ways():
    # By hand, the weights of 00, 01, 10 and 11 are 2, 12, 3 and 12.
    exercise = there_and_back()
    assert list(keys(exercise).values()) == ["(5, 8)", "29", "24/29", "(7, 15)", "15/29"]
    assert wrong(exercise, "outward")["echo-message"] == "(53, 111)"
    assert wrong(exercise, "message-1")["ignore-incoming"] == "(4, 6)"


def test_a_wrong_message_is_followed_through():
    answers = {"message-1": "[4, 6]", "z": "Z = 22", "marginal": "0.818"}
    assert verdicts(there_and_back(), answers) == [
        (0, "ignore-incoming"),
        (0.5, "follow-through"),
        (0.5, "follow-through"),
    ]


def test_renaming_the_nodes_makes_no_new_ordering_problem():
    def identity(a, b, c, d):
        task = Task(UndirectedGraph([(a, b), (a, c), (a, d)]), dict.fromkeys("ABCD", 2), d)
        return elimination_order.pose(elimination_order.Scene(task, (a, b, c), (b, a, c))).identity

    assert identity(*"ABCD") == identity(*"CADB")
