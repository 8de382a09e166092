"""MAP inference and rejection sampling, on scenes that were worked by hand."""

from fractions import Fraction

import pytest
from support import SENSOR_STORY, keys, sensor, wrong

from pgmquiz.bank.family import Rejected
from pgmquiz.bank.inference import map_inference, rejection_sampling
from pgmquiz.generator.engine import issue
from pgmquiz.solver.models import BayesNet

SAMPLES = tuple(
    dict(zip("WRLFS", bits, strict=True))
    for bits in ("00000", "10111", "01011", "10100", "00111", "10000", "11011", "10110")
)


def fair_causes(*likelihoods):
    return BayesNet.binary({"A": ([], ["0.5"]), "B": ([], ["0.5"]), "C": (["A", "B"], likelihoods)})


def test_the_marginal_winners_lose():
    """The weights for AB = 00, 01, 10, 11 are as 1 : 7 : 8 : 4."""
    scene = map_inference.Scene(fair_causes("0.1", "0.7", "0.8", "0.4"), {"C": "1"}, ("B",))
    exercise = issue("map-inference", scene)
    assert list(keys(exercise).values()) == ["0.5", "(1, 0)", "2/5", "(3/5, 11/20)", "1/5", "(1)"]
    assert wrong(exercise, "best")["marginal-winners"] == "(1, 1)"
    assert wrong(exercise, "winners")["product-of-marginals"] == "33/100"
    assert wrong(exercise, "partial") == {"maximise-for-sum": "(0)"}
    assert exercise.grade({"best": "B=0, A=1"}).parts["best"].verdict == "correct"


def test_a_tie_is_refused():
    scene = map_inference.Scene(fair_causes("0.1", "0.8", "0.8", "0.4"), {"C": "1"})
    with pytest.raises(Rejected, match="tie"):
        issue("map-inference", scene)


def test_rejection_in_the_sensor_network():
    uniforms = tuple(map(Fraction, ("0.62", "0.07", "0.30", "0.41", "0.97")))
    scene = rejection_sampling.Scene(
        SENSOR_STORY, sensor(), {"L": "1"}, {"F": "1"}, SAMPLES, 30, uniforms
    )
    exercise = issue("rejection-sampling", scene)
    assert keys(exercise) == {
        "kept": "5",
        "estimate": "3/5",
        "sample": "(0, 1, 0, 1, 0)",
        "updated": "1/2",
        "rate": "0.1517",
        "cost": "300000/1517",
        "limit": "905/1517",
    }
    assert wrong(exercise, "estimate") == {
        "divide-by-all-samples": "3/8",
        "keep-every-sample": "1/2",
    }
    # A sample wrongly drawn with L = 1 makes four hits in six.
    slipped = keys(exercise) | {"sample": "0, 1, 1, 1, 0", "updated": "2/3"}
    assert exercise.grade(slipped).parts["updated"].score > 0
