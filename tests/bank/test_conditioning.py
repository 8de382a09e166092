"""The families on conditioning, and the exam question, pose problems with known answers."""

from fractions import Fraction

import pytest
from support import keys, sensor, wrong

from pgmquiz.bank.conditioning import posterior
from pgmquiz.generator.engine import issue
from pgmquiz.solver.models import BayesNet

SERVER_TABLES = {
    "G": ([], ["0.1"]),
    "U": ([], ["0.1"]),
    "P": (["G", "U"], ["0.001", "0.3", "0.05", "0.95"]),
}


def test_posterior_in_the_sensor():
    exercise = issue("posterior", posterior.Scene(sensor(), {"L": "1"}, {"F": "1"}))
    assert keys(exercise) == {
        "row": "0.02025",  # 0.5 * 0.9 * 0.05 * 0.9
        "joint": "0.0905",
        "evidence": "0.1517",
        "posterior": "905/1517",
    }
    assert Fraction(wrong(exercise, "posterior")["sum-over-evidence"]) == Fraction("0.1")
    assert Fraction(wrong(exercise, "posterior")["skip-normalising"]) == Fraction("0.0905")
    assert wrong(exercise, "row") == {"drop-prior": "0.045", "entry-for-zero": "0.00225"}


@pytest.mark.parametrize(
    ("given", "expected"), [({}, "1400/4181"), ({"U": "0"}, "50/59"), ({"U": "1"}, "19/73")]
)
def test_posterior_in_the_server(given, expected):
    scene = posterior.Scene(BayesNet.binary(SERVER_TABLES), {"G": "1"}, {"P": "1", **given})
    assert keys(issue("posterior", scene))["posterior"] == expected
