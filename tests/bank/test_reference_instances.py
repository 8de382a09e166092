"""The families pose problems whose answers are known from elsewhere."""

from fractions import Fraction

import pytest
from support import SENSOR_STORY, agreement_field, graph_g, keys, sensor, wrong

from pgmquiz.bank.classification import naive_bayes
from pgmquiz.bank.conditioning import explaining_away
from pgmquiz.bank.directed import count_parameters
from pgmquiz.bank.family import Rejected
from pgmquiz.bank.separation import d_separation
from pgmquiz.bank.stories.classes import STORIES
from pgmquiz.bank.undirected import partition_function
from pgmquiz.generator.engine import issue

TWO_ALARMS = (("11", "10", "01"), ("00", "10", "00", "01", "00"))


def test_two_alarms():
    exercise = issue("naive-bayes", naive_bayes.Scene(STORIES[1], TWO_ALARMS, "10"))
    assert keys(exercise) == {
        "share": "3/8",
        "rate": "2/3",
        "score-1": "1/12",
        "score-2": "1/10",
        "posterior": "5/11",
        "class": "2",
    }
    assert wrong(exercise, "posterior") == {
        "skip-absent": "2/3",
        "theta-for-absent": "20/23",
        "divide-by-n": "36/71",
        "skip-shares": "25/43",
        "skip-normalising": "1/12",
    }


@pytest.mark.filterwarnings("ignore:naive-bayes")
@pytest.mark.parametrize("new_case", ["010", "011"])
def test_pipe(new_case):
    cases = (("111", "111", "100", "010"), ("100", "010", "001", "001", "001", "000"))
    exercise = issue("naive-bayes", naive_bayes.Scene(STORIES[1], cases, new_case))
    assert (keys(exercise)["posterior"], keys(exercise)["class"]) == ("9/19", "2")


def test_square():
    scene = partition_function.Scene(
        agreement_field(["12", "23", "34", "41"], same=2),
        world=dict.fromkeys(["x1", "x2", "x3", "x4"], "1"),
        query={"x1": "1", "x3": "1"},
        given={"x2": "1", "x4": "1"},
        multipliers={0: 10, 1: 10},
    )
    assert list(keys(issue("partition-function", scene)).values()) == [
        *("82", "8/41", "16/25", "8200", "A")
    ]


def test_count_sensor():
    exercise = issue("count-parameters", count_parameters.Scene(sensor().graph, asked=("F",)))
    assert keys(exercise) == {"table-F": "4", "total": "10", "full": "31"}
    assert wrong(exercise, "full") == {"count-all-cells": "32"}


def test_sensor_away():
    exercise = issue("explaining-away", explaining_away.Scene(SENSOR_STORY, sensor(), False, True))
    assert list(keys(exercise).values()) == ["0.1", "0.1517", "905/1517", "19/109", "5/6"]
    assert wrong(exercise, "after")["observed-collider-blocks"] == "905/1517"
    assert Fraction(wrong(exercise, "before")["skip-normalising"]) == Fraction("0.0905")


def test_sensor_descendant():
    exercise = issue("explaining-away", explaining_away.Scene(SENSOR_STORY, sensor(), True))
    assert (keys(exercise)["before"], keys(exercise)["after"]) == ("14345/25433", "301/1741")


def test_g_23():
    claims = tuple(d_separation.Claim(("x2",), ("x3",), z) for z in [("x1",), ("x1", "x5")])
    exercise = issue("d-separation", d_separation.Scene(graph_g(), claims))
    assert list(keys(exercise).values()) == ["yes", "no"]
    assert wrong(exercise, "claim-2") == {"ignore-descendants": "yes"}


def test_a_dull_fixed_scene_is_issued_with_a_warning():
    with pytest.warns(UserWarning, match="absent must change the answer"):
        exercise = issue("naive-bayes", naive_bayes.Scene(STORIES[1], TWO_ALARMS, "11"))
    assert "skip-absent" not in wrong(exercise, "posterior")


def test_a_fixed_scene_without_an_answer_is_refused():
    tied = (("10", "01"), ("10", "01"))
    with pytest.raises(Rejected, match="one class must score highest"):
        issue("naive-bayes", naive_bayes.Scene(STORIES[1], tied, "10"))
