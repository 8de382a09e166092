"""The law of total probability, against sums worked by hand."""

from fractions import Fraction

import pytest
from support import sensor

from pgmquiz.solver.errors import QueryError
from pgmquiz.solver.inference.total_probability import total_probability
from pgmquiz.solver.models import BayesNet


def test_the_terms_are_those_of_the_hand_calculation():
    average = total_probability(sensor(), {"F": "1"}, {"W": "1"}, over="L")
    expected = [("0.85", "0.068"), ("0.15", "0.905")]
    assert average.terms == tuple((Fraction(share), Fraction(own)) for share, own in expected)
    assert average.value == Fraction(3871, 20000)


def test_an_impossible_state_has_no_term():
    net = BayesNet.binary({"A": ([], [1]), "B": (["A"], ["0.2", "0.7"])})
    assert total_probability(net, {"B": "1"}, {}, over="A").terms == ((1, Fraction("0.7")),)


@pytest.mark.parametrize("over", ["F", "W"])
def test_the_node_summed_over_is_not_part_of_the_question(over):
    with pytest.raises(QueryError):
        total_probability(sensor(), {"F": "1"}, {"W": "1"}, over)
