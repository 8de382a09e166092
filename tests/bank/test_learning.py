"""The learning families pose problems whose answers are known from elsewhere."""

from fractions import Fraction as F
from math import log

import pytest
from support import keys, variants, wrong

from pgmquiz.bank.family import Rejected
from pgmquiz.bank.learning import (
    count_and_normalize,
    em_coins,
    em_step,
    laplace_smoothing,
    parameter_sharing,
)
from pgmquiz.bank.learning.mixtures import Pattern
from pgmquiz.bank.learning.ratings import Ratings
from pgmquiz.bank.stories import hidden_classes, ratings, sequences
from pgmquiz.generator.engine import issue
from pgmquiz.generator.prose import explain
from pgmquiz.solver.learning.em import EmStep

# The known problems are too small or too symmetric to meet every aim of a drawn one.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

STORY = ratings.STORIES[0]
HALVES = (F(1, 2), F(1, 2))
CLEAN = (Pattern("11", 1), Pattern("00", 1))
MIXED = (Pattern("11", 4), Pattern("00", 2), Pattern("10", 1), Pattern("01", 1))


def value(exercise, part_id):
    [part] = [part for part in exercise.parts if part.id == part_id]
    return float(part.key)


def marks(exercise, responses):
    results = exercise.grade(responses).parts
    return {name: (results[name].score, results[name].diagnosis) for name in responses}


def counted(records, asked, **more):
    """The records rate from 1 to 5. The rival is uniform in the first row that is asked for."""
    data, rival = Ratings(STORY, 5, tuple(records.split())), {tuple(asked[0]): (F(1, 5),) * 5}
    scene = count_and_normalize.Scene(data, "R", tuple(map(tuple, asked)), rival, **more)
    return issue("count-and-normalize", scene)


def test_fit_one():
    assert keys(counted("1 3 4 4 4 4 4 5 5 5", ("",)))["row"] == "(1/10, 0, 1/10, 1/2, 3/10)"


def test_fit_two():
    exercise = counted("14 14 15 01 05", ("1", "0"))
    assert list(keys(exercise).values())[:3] == [
        "3/5",
        "(0, 0, 0, 2/3, 1/3)",
        "(1/2, 0, 0, 0, 1/2)",
    ]
    assert wrong(exercise, "row-1") == {"normalise-whole-table": "(0, 0, 0, 2/5, 1/5)"}


def test_fit_collider():
    new = {"P": "1", "S": "0", "R": "3"}
    exercise = counted("103 115 101 005 014", ("10", "11"), used="joint", new=new)
    assert list(keys(exercise).values())[:5] == [
        *("3/5", "2/5", "(1/2, 0, 1/2, 0, 0)", "(0, 0, 0, 0, 1)", "9/50")
    ]
    assert wrong(exercise, "row-10")["parents-one-at-a-time"] == "(1/3, 0, 1/3, 0, 1/3)"


def test_a_fitted_marginal_is_not_the_raw_frequency():
    exercise = counted(
        "103 115 101 005 014", ("10", "11"), used="marginal", new={"P": "1", "R": "5"}
    )
    assert keys(exercise)["marginal"] == "2/5"
    assert wrong(exercise, "marginal") == {
        "parents-one-at-a-time": "1/3",
        "unweighted-average": "1/2",
    }


@pytest.mark.parametrize(
    ("records", "asked", "likelihood", "ratio"),
    [("1 5 5", ("",), "4/27", "500/27"), ("14 15 05", ("1", "0"), "1/27", "25/4")],
)
def test_mle_one_and_mle_two(records, asked, likelihood, ratio):
    found = keys(counted(records, asked))
    assert (found["likelihood"], found["ratio"]) == (likelihood, ratio)


def test_a_row_without_data_is_never_asked_for():
    with pytest.raises(Rejected, match="every setting"):
        counted("14 15", ("1", "0"))


def test_fit_shared():
    data = Ratings(STORY, 5, ("145", "144", "153", "012", "054"), judges=2)
    exercise = issue("parameter-sharing", parameter_sharing.Scene(data, data.event("134"), 2))
    assert keys(exercise) == {
        "cause": "(2/5, 3/5)",
        "rating": "1/4, 1/4, 0, 1/4, 1/4; 0, 0, 1/6, 1/2, 1/3",
        "joint": "1/20",
        "free": "9",
    }
    assert wrong(exercise, "rating")["ignore-sharing"] == "1/2, 0, 0, 0, 1/2; 0, 0, 0, 2/3, 1/3"
    assert wrong(exercise, "free") == {"ignore-sharing": "17", "count-all-cells": "12"}


def test_fit_hmm():
    paths = tuple(tuple(zip(*own, strict=True)) for own in [("010", "010"), ("000", "111")])
    data = parameter_sharing.Paths(sequences.STORIES[0], ("0", "1"), ("0", "1"), paths)
    new = {"Z1": "0", "X1": "1", "Z2": "1", "X2": "1"}
    exercise = issue("parameter-sharing", parameter_sharing.Scene(data, new, 10))
    assert list(keys(exercise).values()) == [
        "(1, 0)",
        "2/3, 1/3; 1, 0",
        "2/5, 3/5; 0, 1",
        "1/5",
        "5",
    ]
    assert wrong(exercise, "transition")["join-sequences"] == "3/4, 1/4; 1, 0"
    assert wrong(exercise, "start") == {"start-from-every-step": "(5/6, 1/6)"}


def smoothed(records, pseudo, setting="", target=None):
    data, used = Ratings(STORY, 5, tuple(records.split())), "posterior" if setting else "entries"
    scene = laplace_smoothing.Scene(data, "R", F(pseudo), tuple(setting), "4", "2", used, target)
    return issue("laplace-smoothing", scene)


@pytest.mark.parametrize(
    ("records", "pseudo", "expected"),
    [
        ("1 4", 0, "1/2 0 1/5 1/2"),
        ("1 4", 1, "2/7 1/7 1/5 1/2"),
        ("1 4", 20, "7/34 10/51 1/5 1/2"),
        ("4 " * 1000, 20, "51/55 1/55 1/5 1"),
    ],
    ids=["none", "one", "twenty", "outweighed"],
)
def test_laplace(records, pseudo, expected):
    assert list(keys(smoothed(records, pseudo)).values()) == expected.split()


def test_laplace_mistakes():
    exercise = smoothed("1 4", 1)
    assert wrong(exercise, "unseen") == {"zero-for-unseen": "0", "one-pseudo-count": "1/3"}
    assert wrong(exercise, "heavy") == {"zero-for-unseen": "1/2"}


def test_smoothing_rescues_a_posterior():
    found = keys(smoothed("114 111 012", 1, setting="11", target=F(1, 6)))
    # The weights are 3/5 * 1/7 and 2/5 * 2/6, and 2 / (2 + 5 * 2) is the target.
    assert (found["posterior"], found["strength"]) == ("9/23", "2")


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
    table = explain(step, stage="M", names={("X1", ("1",), "1"): "r"})
    assert table.endswith(r"| $r$ | $2\,q_{1}(1)$ | $1.385$ | $2$ | $0.6923$ |")


def test_renumbering_the_coins_or_the_children_makes_no_new_problem():
    tally = (em_coins.draws_with(3, 3, 4), em_coins.draws_with(1, 3, 6))
    shares, rates = (F(3, 10), F(7, 10)), (F(4, 5), F(1, 5))
    one, swapped, other = (
        em_coins.Scene(shares[::i], (rates[::j],), tally) for i, j in [(1, 1), (-1, -1), (1, -1)]
    )
    assert one.identity == swapped.identity != other.identity
    first, second = (two_ratings((*CLEAN, Pattern(bits, 2))) for bits in ("10", "01"))
    assert first.identity == second.identity


def test_a_ratio_that_four_figures_would_miss_is_not_drawn():
    # The ratio is 91.45, of which 3.333^5 * 0.2222 falls short by over half the tolerance.
    records = ("03",) * 5 + ("02", "11", "12")
    rival = {("0",): (F(0), F(3, 4), F(1, 4))}
    scene = count_and_normalize.Scene(Ratings(STORY, 3, records), "R", (("0",), ("1",)), rival)
    assert not count_and_normalize.pose(scene).aims["rounded entries must be enough for the ratio"]
