"""The learning families pose problems whose answers are known from elsewhere."""

from fractions import Fraction as F
from math import log

import pytest
from support import keys, variants, wrong

from pgmquiz.bank.learning import em_coins, em_step
from pgmquiz.bank.learning.mixtures import Pattern
from pgmquiz.bank.stories import hidden_classes
from pgmquiz.generator.engine import issue
from pgmquiz.generator.prose import explain
from pgmquiz.solver.learning.em import EmStep

# The known problems are too small or too symmetric to meet every aim of a drawn one.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

HALVES = (F(1, 2), F(1, 2))
CLEAN = (Pattern("11", 1), Pattern("00", 1))
MIXED = (Pattern("11", 4), Pattern("00", 2), Pattern("10", 1), Pattern("01", 1))


def value(exercise, part_id):
    [part] = [part for part in exercise.parts if part.id == part_id]
    return float(part.key)


def marks(exercise, responses):
    results = exercise.grade(responses).parts
    return {name: (results[name].score, results[name].diagnosis) for name in responses}


def two_ratings(tally, rates=((F(3, 5), F(2, 5)),), **more):
    return em_step.Scene(HALVES, rates, tally, story=hidden_classes.STORIES[0], **more)


def test_em_clean():
    exercise = issue("em-step", two_ratings(CLEAN))
    assert list(keys(exercise).values())[:3] == ["(9/13, 4/13)", "1/2", "(9/13, 4/13)"]
    assert round(value(exercise, "before"), 5) == -2.69415
    assert round(value(exercise, "after"), 5) == -2.49667
    assert wrong(exercise, "rates")["unit-weights"] == "(1/2, 1/2)"
    assert wrong(exercise, "rates")["hard-assignment"] == "(1, 0)"


def test_em_mixed():
    exercise = issue("em-step", two_ratings(MIXED))
    assert (keys(exercise)["shares"], keys(exercise)["rates"]) == ("57/104", "(85/114, 45/94)")
    assert wrong(exercise, "rates")["ignore-repeats"] == "(31/52, 21/52)"


def test_em_symmetric():
    exercise = issue("em-step", two_ratings(CLEAN, rates=(HALVES,)))
    assert keys(exercise)["rates"] == "(1/2, 1/2)"
    assert value(exercise, "before") == value(exercise, "after") == pytest.approx(-log(16))


@pytest.mark.parametrize(
    ("tally", "rate", "key"), [(CLEAN, "1/2", "A"), (MIXED, "1/2", "B"), (MIXED, "5/8", "A")]
)
def test_a_symmetric_restart_moves_only_to_the_overall_frequency(tally, rate, key):
    exercise = issue("em-step", two_ratings(tally, restart=(F(rate),)))
    assert keys(exercise)["restart"] == key
    assert wrong(exercise, "restart") == {"symmetric-start": "C", "em-is-global": "D"}


def test_recorded_classes_count_in_full_and_break_the_symmetry():
    tally = (Pattern("10", 2), Pattern("11", 1, "1"), Pattern("00", 1, "2"))
    more = {"restart": HALVES, "outcomes": ("stay", "pool", "separate")}
    exercise = issue("em-step", two_ratings(tally, ((F(3, 5), F(2, 5)), HALVES), **more))
    # Class 1 gets 2 * 3/5 + 1 = 11/5 cases, and class 2 the other 9/5.
    assert list(keys(exercise).values())[:3] == ["(3/5)", "11/20", "(1, 4/9, 5/11, 0)"]
    assert value(exercise, "before") == pytest.approx(2 * log(0.25) + 2 * log(0.15))
    assert keys(exercise)["restart"] == "C"


def test_the_m_step_follows_from_a_students_own_weights():
    exercise = issue("em-step", two_ratings(MIXED))
    # The joints 0.18, 0.08, 0.12 and 0.12, never normalised, give class 1 a count of 1.12.
    typed = {"weights-1": "0.18, 0.08, 0.12, 0.12", "shares": "0.14", "rates": "0.75, 0.605"}
    found = marks(exercise, typed)
    assert found["weights-1"] == (0, "skip-normalising")
    assert found["shares"] == (0.5, "follow-through")
    assert found["rates"][0] >= 0.5


def test_em_coins():
    tally = (em_coins.draws_with(1, 1, 124), em_coins.draws_with(0, 1, 76))
    exercise = issue("em-coins", em_coins.Scene(HALVES, ((F(2, 5), F(3, 5)),), tally))
    assert (keys(exercise)["shares"], keys(exercise)["rates"]) == ("119/250", "(62/119, 93/131)")
    assert value(exercise, "after") == pytest.approx(124 * log(0.62) + 76 * log(0.38))


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
@pytest.mark.parametrize("family", ["em-step", "em-coins"])
def test_the_old_log_likelihood_never_passes_for_the_new(family, level):
    for exercise in variants(family, level).exercises:
        assert marks(exercise, {"after": keys(exercise)["before"]})["after"][0] == 0


def test_the_step_is_among_the_facts_and_explains_itself():
    step = em_step.pose(two_ratings(CLEAN)).facts["step"]
    assert isinstance(step, EmStep)
    assert r"| $p(X_1=1 \mid Z=1)$ | $2\,q_{1}(1)$ | $1.385$ | $2$ | $0.6923$ |" in explain(step)
