"""Elimination, orders, factor graphs and messages, on problems worked elsewhere or by hand."""

from fractions import Fraction

from support import keys, sensor, wrong

from pgmquiz.bank.inference import variable_elimination
from pgmquiz.generator.engine import issue
from pgmquiz.solver.models import BayesNet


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
