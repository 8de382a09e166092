import json
from fractions import Fraction
from pathlib import Path

import pytest
from classes import ASSIGNMENT, build, current, files, grade, right_rows, totals
from support import assert_fails


@pytest.fixture
def regrade(cli):
    """007 is right throughout, but for a posterior 13% too low. 042 is 1 in a million out."""
    build(cli, roster="id\n007\n042\n099\n")
    rows = []
    for student, share in (("007", "0.87"), ("042", "0.999999")):
        for row in right_rows([current()[student, "naive-bayes"]]):
            rows.append(
                (*row[:3], Fraction(row[3]) * Fraction(share)) if row[2] == "posterior" else row
            )
    grade(cli, rows)
    assert totals() == {"007": "5", "042": "7", "099": ""}
    return lambda *words: cli("regrade", "hw1", "results", *words)


def test_a_preview_changes_nothing(regrade):
    before = files("results")
    result = regrade("--problem", 1, "--part", "e", "--tolerance", "13%")
    assert result.stdout.splitlines()[1].split()[:3] == ["007", "5", "7"]
    assert files("results") == before


def test_a_tolerance_is_applied_once_and_kept_in_the_history(cli, regrade):
    for _ in range(2):
        regrade("--problem", "naive-bayes", "--tolerance", "13%", "--reason", "appeal", "--apply")
    assert totals()["007"] == "7"
    assert "**7 of 9**" in Path("results/feedback/007-feedback.md").read_text("utf-8")
    [change] = json.loads(regrade("--history", "--json").stdout)
    assert (change["kind"], change["value"], change["reason"]) == ("tolerance", "13%", "appeal")
    saved, old = (
        json.loads(Path(f"results/{n}.json").read_bytes()) for n in ("results", "history/results-1")
    )
    assert saved["results"][0]["parts"]["posterior"]["rule"] == "within 13%, regrade 1"
    assert old["results"][0]["earned"] == 5
    cli("grade", "hw1", "responses.csv", "-o", "results")
    assert totals()["007"] == "7"


def test_no_mark_falls_unless_that_is_allowed(regrade):
    tighter = ("--problem", 1, "--part", "posterior", "--tolerance", "exact", "--apply")
    assert "keep a higher mark: 1" in regrade(*tighter).stdout
    regrade("--problem", 2, "--part", "a", "--void", "--allow-lower", "--apply")
    assert totals()["042"] == "7.5"
    regrade(*tighter, "--allow-lower")
    assert totals()["042"] == "5.5"


def test_another_answer_is_accepted_for_one_student(regrade):
    wanted = Fraction(current()["007", "naive-bayes"]["parts"][4]["answer"]) * Fraction("0.87")
    regrade(
        "--problem", 1, "--part", "e", "--student", 7, "--accept", f"{float(wanted):.5f}", "--apply"
    )
    assert totals()["007"] == "7"


def test_a_named_mistake_is_accepted_in_every_variant(cli, regrade):
    for student in ("007", "042"):
        mistakes = current()[student, "naive-bayes"]["parts"][4]["mistakes"]
        [answer] = [own["answer"] for own in mistakes if own["id"] == "skip-absent"]
        grade(cli, [(student, "1", "e", answer)])
    result = regrade("--problem", 1, "--part", "e", "--accept", "skip-normalising", "--json")
    assert json.loads(result.stdout)["moves"] == []
    result = regrade("--problem", 1, "--part", "e", "--accept", "skip-absent", "--json")
    assert [move["after"] for move in json.loads(result.stdout)["moves"]] == [7, 7]


def test_unreadable_text_can_be_accepted_as_it_stands(cli, regrade):
    grade(cli, [("007", "1", "e", "11-May")])
    regrade("--problem", 1, "--part", "e", "--student", "007", "--accept", "11-May", "--apply")
    assert totals()["007"] == "7"


def test_a_void_reaches_those_who_left_it_blank_but_not_those_who_handed_in_nothing(regrade):
    regrade("--problem", "paths", "--void", "--apply")
    assert totals() == {"007": "7", "042": "9", "099": ""}
    assert_fails(regrade("--undo", 1, "--apply"), "would lower marks")
    regrade("--undo", 1, "--apply", "--allow-lower")
    assert totals() == {"007": "5", "042": "7", "099": ""}
    assert len(regrade("--history").stdout.splitlines()) == 3


def test_an_override_stands_through_later_regrades(regrade):
    for student in ("007", "042", "099"):
        regrade("--problem", 1, "--part", "e", "--student", student, "--override", "1.5", "--apply")
    assert totals() == {"007": "6.5", "042": "7", "099": "1.5"}
    regrade(
        "--problem",
        1,
        "--part",
        "e",
        "--student",
        "042",
        "--override",
        0,
        "--apply",
        "--allow-lower",
    )
    regrade("--problem", 1, "--tolerance", "50%", "--apply", "--allow-lower")
    assert totals() == {"007": "6.5", "042": "5", "099": "1.5"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--problem 1", "exactly one of"),
        ("--void", "name the problem"),
        ("--problem 3 --void", "no problem '3'"),
        ("--problem 1 --part z --void", "no part 'z'"),
        ("--problem 2 --tolerance 1%", "applies to nothing"),
        ("--problem 1 --tolerance loose", "not a tolerance"),
        ("--problem 1 --part e --accept skip-absnet", "did you mean 'skip-absent'"),
        ("--problem 1 --accept 1", "needs --part"),
        ("--problem 1 --part a --override 1", "needs --student"),
        ("--problem 1 --part a --student 007 --override 2", "from 0 to 1 points"),
        ("--problem 1 --student 8 --void", "not on the roster"),
        ("--undo 1", "no regrade 1"),
    ],
)
def test_a_bad_request_changes_nothing(regrade, words, message):
    before = files("results")
    assert_fails(regrade(*words.split(), "--apply"), message)
    assert files("results") == before


def test_an_override_scales_with_the_problems_points(cli, regrade):
    regrade("--problem", 1, "--part", "e", "--student", "099", "--override", "1.5", "--apply")
    doubled = ASSIGNMENT.replace('"easy"', '"easy"\npoints = 14', 1)
    build(cli, "--allow-changes", assignment=doubled, roster=None)
    cli("grade", "hw1", "responses.csv", "-o", "results")
    assert totals() == {"007": "10", "042": "14", "099": "3"}
