"""The families on hidden Markov models, against known answers."""

from fractions import Fraction

import pytest
from support import keys, variants, wrong

from pgmquiz.bank.family import Rejected
from pgmquiz.bank.inference import hmm_inference, hmm_structure
from pgmquiz.bank.inference.hmm_structure import Claim
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.sequences import STORIES
from pgmquiz.generator.engine import issue
from pgmquiz.solver.inference.hmm import Hmm, best_path, forward_backward, viterbi

STORY = STORIES[0]
STATES, SYMBOLS = ("dry", "wet"), ("limp", "firm")


def verdict(exercise, part, typed):
    return exercise.grade({part: typed}).parts[part].verdict


@pytest.mark.parametrize("story", STORIES)
def test_a_state_can_be_typed_as_its_first_letter(story):
    assert len({word[0] for word in story.states + story.symbols}) == 6


def test_dsep_hmm_and_mb_hmm():
    claims = (
        Claim(("X1",), ("X3",), ("Z1", "Z3")),
        Claim(("X1",), ("X3",), ("Z1",)),
        Claim(("X1",), ("X4",)),
        Claim(("X1",), ("X3",), ("X2",)),
    )
    exercise = issue("hmm-structure", hmm_structure.Scene(STORY, 4, claims, "Z2"))
    assert list(keys(exercise).values())[1:] == ["yes", "yes", "no", "no", "{Z1, X2, Z3}", "5"]
    assert wrong(exercise, "claim-4") == {"reading-blocks": "yes"}
    assert wrong(exercise, "count")["ignore-sharing"] == "15"
    typed = "p(z1) p(z2|z1) p(z3|z2) p(z4|z3) p(x1|z1) p(x2|z2) p(x3|z3) p(x4|z4)"
    assert verdict(exercise, "product", typed) == "correct"


def test_a_reading_that_depends_on_the_last_one():
    claims = (Claim(("X1",), ("X3",), ("Z2",)),)
    exercise = issue("hmm-structure", hmm_structure.Scene(STORY, 3, claims, "Z2", (2, 3), "X"))
    # The tables need 1, 2, 2 * 2 and 6 * 2 numbers.
    assert list(keys(exercise).values())[1:] == ["no", "{Z1, X1, X2, Z3}", "19"]
    assert wrong(exercise, "claim-1") == {"assume-plain-hmm": "yes"}
    assert wrong(exercise, "blanket")["omit-coparents"] == "{Z1, X2, Z3}"


def test_two_steps_by_hand():
    moves, readings = [["0.8", "0.2"], ["0.1", "0.9"]], [["0.7", "0.3"], ["0.1", "0.9"]]
    hmm = Hmm(STATES, SYMBOLS, ["0.3", "0.7"], moves, readings)
    exercise = issue("hmm-inference", hmm_inference.Scene(STORY, hmm, SYMBOLS, "wet", 1))
    # The paths dd, dw, wd and ww weigh 0.0504, 0.0378, 0.0021 and 0.0567.
    assert list(keys(exercise).values()) == [
        *("(0.0525, 0.0945)", "0.147", "9/14", "2/5", "Z1: 2, Z2: 2")
    ]
    assert Fraction(wrong(exercise, "smoothed")["filter-for-smooth"]) == Fraction(1, 4)
    assert wrong(exercise, "path") == {"marginal-winners": "Z1: 1, Z2: 2"}
    for typed in ("wet, wet", "(wet, wet)", "wet wet", "ww", "2, 2", "Z1 = wet, Z2 = wet"):
        assert verdict(exercise, "path", typed) == "correct"
    assert verdict(exercise, "forward", "wet: 0.0945, dry: 0.0525") == "correct"


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_best_paths_both_stay_and_switch(level):
    paths = [keys(own)["path"] for own in variants("hmm-inference", level).exercises]
    stays = {len({pair[-1] for pair in path.split(", ")}) == 1 for path in paths}
    assert stays == {True, False}


def test_tied_paths_are_refused():
    fair = [["0.5", "0.5"]] * 2
    scene = hmm_inference.Scene(STORY, Hmm(STATES, SYMBOLS, fair[0], fair, fair), SYMBOLS, "wet", 1)
    with pytest.raises(Rejected, match="one path"):
        issue("hmm-inference", scene)


@pytest.mark.parametrize("seed", range(40))
def test_the_viterbi_table_agrees_with_elimination(seed):
    rng = Rng(seed)
    start, *rows = (
        rng.shuffled(rng.pick([["0.5", "0.5", 0], ["0.2", "0.3", "0.5"]])) for _ in "1234"
    )
    hmm = Hmm("abc", "xy", start, rows, [["0.8", "0.2"], ["0.5", "0.5"], ["0.2", "0.8"]])
    readings = [rng.pick("xy") for _ in range(4)]
    table, best = viterbi(forward_backward(hmm, readings)), best_path(hmm, readings)
    assert (table.weight, table.is_unique) == (best.weight, best.is_unique)
    assert table.value in [tuple(own.values()) for own in best.assignments]
