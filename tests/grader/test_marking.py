"""Marking the two-alarms problem: scores 1/12 and 1/10, posterior 5/11, class 2."""

import pytest

from pgmquiz.bank.classification.naive_bayes import Scene
from pgmquiz.bank.stories.classes import STORIES
from pgmquiz.generator.engine import issue
from pgmquiz.grader.errors import GraderError
from pgmquiz.grader.formula import Formula
from pgmquiz.grader.kinds import NumberPart
from pgmquiz.grader.marking import mark_parts


@pytest.fixture(scope="module")
def exercise():
    cases = (("11", "10", "01"), ("00", "10", "00", "01", "00"))
    return issue("naive-bayes", Scene(STORIES[1], cases, "10"))


@pytest.mark.parametrize(
    ("scores", "posterior", "outcome"),
    [
        (("", ""), "0.455", ("correct", 1, None)),
        (("0.0833", "0.101"), "0.452", ("correct", 1, "follow-through")),
        (("1/12", "1/5"), "5/17", ("incorrect", 0.5, "follow-through")),
        (("1/4", "1/8"), "0.667", ("incorrect", 0.5, "skip-absent")),
        (("0.9", "0.3"), "0.75", ("incorrect", 0, None)),
        (("0", "0"), "0.3", ("incorrect", 0, None)),
        (("", ""), "2/3", ("incorrect", 0, "skip-absent")),
        (("", ""), "0.0833", ("incorrect", 0, "skip-normalising")),
        (("", ""), "6/11", ("incorrect", 0, "complement")),
        (("1/12", "1/10"), "0.444", ("incorrect", 0.5, "rounded-early")),
        (("", ""), "0.45", ("incorrect", 0, "too-few-figures")),
        (("", ""), "45.5", ("invalid", 0, "out-of-range")),
        (("", ""), "-0.2", ("invalid", 0, "out-of-range")),
    ],
)
def test_the_posterior(exercise, scores, posterior, outcome):
    responses = {"score-1": scores[0], "score-2": scores[1], "posterior": posterior}
    result = exercise.grade(responses).parts["posterior"]
    assert (result.verdict, result.score, result.diagnosis) == outcome


def test_a_missing_percent_sign_is_queried(exercise):
    assert "percentage" in exercise.grade({"posterior": "45.5"}).parts["posterior"].feedback


def test_a_two_way_choice_never_follows_through(exercise):
    result = exercise.grade({"score-1": "1/4", "score-2": "1/8", "class": "1"}).parts["class"]
    assert (result.verdict, result.score) == ("incorrect", 0)


@pytest.mark.parametrize("typed", ["2", "Class 2", "y=2", "sound", "class 2 (sound)", 2])
def test_a_class_may_be_named_in_any_way(exercise, typed):
    assert exercise.grade({"class": typed}).parts["class"].verdict == "correct"


def test_points_add_up_and_parts_may_go_by_letter(exercise):
    result = exercise.grade({"a": 0.375, "(B)": "2/3", "c": "1/12", "d": "1/5", "e": "5/17"})
    assert (result.earned, result.possible) == (4, 7)
    assert result.parts["class"].verdict == "invalid"


def test_an_unknown_or_doubled_part_is_an_error(exercise):
    with pytest.raises(GraderError, match="did you mean 'posterior'"):
        exercise.grade({"posterio": "1"})
    with pytest.raises(GraderError, match="answered twice"):
        exercise.grade({"posterior": "1", "e": "0"})


@pytest.mark.parametrize(("tolerance", "verdict"), [(None, "correct"), ("0.0000001", "incorrect")])
def test_four_figures_will_do_even_where_terms_cancel(tolerance, verdict):
    """2/3 - 0.66 is 0.00667, but 0.6667 - 0.66 is 0.0067."""
    follows = Formula("difference", (Formula("part", ("a",)), "0.66"))
    first = NumberPart(id="a", answer="2/3")
    second = NumberPart(id="b", answer="1/150", tolerance=tolerance, follows=follows)
    assert mark_parts([first, second], {"a": "2/3", "b": "0.0067"})["b"].verdict == verdict
    assert mark_parts([first, second], {"a": "2/3", "b": "0.0068"})["b"].verdict == "incorrect"
