"""Faults that other quiz systems and libraries have had, where no other test would show them."""

import json
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from classes import build, current, grade, totals
from pins import pin, pinned
from support import DATA, ROOT, assert_fails, variants

import pgmquiz
from pgmquiz.generator.export import FORMATS

DASHES = "−–—‐‑‒﹣－"


def verdict(typed, kind, key):
    return pgmquiz.check(typed, kind=kind, expected=key).verdict


@pytest.mark.parametrize(
    "typed",
    [
        *("0.0025", "0.002500000000", "2.5e-3", "1/400", "0.002 5"),
        *("0.25%", ".25 %", "0,25%", "1/4%", "¼%", r"\frac{1}{4}\%", "25e-2%", "0.25 per cent"),
        *("2.5×10^-1 %", "2.5×10⁻¹%", r"2.5 \times 10^{-1}\%", "0.025*10^1%", "5%*5%/100%"),
    ],
)
def test_a_number_is_judged_by_its_value_wherever_it_stands(typed):
    assert verdict(typed, "number", "1/400") == "correct"
    assert verdict(f"1%; {typed}", "vector", "1/100, 1/400") == "correct"
    assert verdict(f"1%; {typed}\n1; 2", "table", "1/100, 1/400; 1, 2") == "correct"


def test_a_percent_sign_that_could_apply_to_two_things_is_queried():
    assert verdict("100*5/11 %", "number", "5/11") == "invalid"
    assert verdict("(100*5/11) %", "number", "5/11") == "correct"


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        *[("number", "-2e-3"), ("integer", "-3"), ("vector", "-1, 2"), ("table", "1, -2; 3, 4")],
        *[("expression", "1 - x"), ("arrows", "A->B"), ("arrows", "A-B"), ("ordering", "A->B")],
        *[("grid", "-1 1; 1 1"), ("matching", "1-B, 2-A"), ("set_of_sets", "A-B, B-C")],
        *[("boolean", "d-separated"), ("factorization", "Z^-1 psi(A, B)")],
    ],
)
def test_any_dash_is_a_minus_in_every_kind(kind, key):
    assert {verdict(key.replace("-", dash), kind, key) for dash in DASHES} == {"correct"}


@pytest.mark.parametrize("space", " \xa0\u2009\u202f")
def test_a_space_groups_digits_but_does_not_join_a_mixed_number(space):
    assert verdict(f"12{space}345", "integer", 12345) == "correct"
    assert verdict(f"1{space}1/2", "number", "3/2") == "correct"


def test_commas_that_could_be_decimal_are_queried_with_advice_that_works():
    result = pgmquiz.check("0,5,1,5", kind="vector", expected="0.5, 1.5")
    assert (result.verdict, "semicolons" in result.feedback) == ("invalid", True)
    assert verdict("0,5;1,5", "vector", "0.5, 1.5") == verdict("A;B", "set", "A, B") == "correct"


@pytest.mark.parametrize(
    ("kind", "meanings"),
    [
        ("number", {"1/97": "1/97", "0.0103": "103/10000", "1.03%": "103/10000"}),
        ("integer", {"1234": 1234, "2^9 + 7": 519}),
        ("vector", {"(1/97, 0.0103)": "1/97, 103/10000"}),
        ("table", {"11, 12; 21, 22": "[[11, 12], [21, 22]]"}),
        ("set", {"{U, V}": "V U", "{}": "none"}),
        ("set_of_sets", {"{U, V}, {V, W}": "{{W, V}, {V, U}}"}),
        ("arrows", {"U->V, V->W": "U->V->W"}),
        ("ordering", {"U, V, W": "U < V < W"}),
        ("factorization", {"P(U | V, W)": "p(U|W,V)"}),
        ("expression", {"7u^3/(u + 13)": "7*u*u*u/(13 + u)"}),
    ],
)
def test_the_examples_that_students_are_shown_can_be_typed(kind, meanings):
    for example, key in meanings.items():
        assert example in pgmquiz.check("", kind=kind, expected=key).feedback
        assert verdict(example, kind, key) == "correct"


@pytest.mark.parametrize("typed", ["x^x^x^x^x^x^x^x", "(x+1)^999999", "(" * 99 + "x" + ")" * 99])
def test_an_enormous_formula_is_sent_back_with_a_reason(typed):
    result = pgmquiz.check(typed, kind="expression", expected="x + 1")
    assert result.verdict == "invalid" and re.search("too large|nested", result.feedback)


def test_feedback_and_the_gradebook_agree_on_follow_through(cli):
    """A named mistake in one score, and the posterior that follows from it, for half of 2."""
    build(cli)
    first, second = current()["007", "naive-bayes"]["parts"][2:4]
    wrong, right = Fraction(first["mistakes"][0]["answer"]), Fraction(second["answer"])
    posterior = current()["007", "naive-bayes"]["parts"][4]["answer"]
    asked = right if Fraction(posterior) == right / (right + Fraction(first["answer"])) else wrong
    typed = {"c": wrong, "d": right, "e": asked / (wrong + right)}
    grade(cli, [("007", "1", letter, own) for letter, own in typed.items()])
    assert totals()["007"] == "2"
    assert "**2 of 9**" in Path("results/feedback/007-feedback.md").read_text("utf-8")


def test_the_right_option_moves_from_part_to_part_and_problem_to_problem():
    choices = [own.parts[0].answer for own in variants("true-statement", "easy", 24).exercises]
    assert max(Counter(choices).values()) < 16
    verdicts = [own.parts[:2] for own in variants("concept-check", "easy", 24).exercises]
    assert len({(first.answer, second.answer) for first, second in verdicts}) == 4


def test_no_two_options_make_the_same_claim():
    for exercise in variants("true-statement", "easy", 24).exercises:
        options = [
            re.split(r"\\perp|\\mid", own.text.strip("$")) for own in exercise.parts[0].options
        ]
        sides = [[frozenset(re.findall(r"\w+", side)) for side in own] for own in options]
        claims = {(frozenset([left, right]), *given) for left, right, *given in sides}
        assert len(claims) == len(options) > 2


def test_a_seed_draws_what_it_did_unless_the_revision_was_raised():
    drawn = {entry.id: pin(entry) for entry in pgmquiz.families()}
    assert drawn == pinned(), "raise the family's revision, and run python tests/pins.py"


def test_the_manual_says_what_each_lms_format_was_run_against():
    page = (ROOT / "docs/lms.md").read_text("utf-8")
    rows = "".join(re.findall(r"(?m)^\|(.*?)\|", page.partition("Run against")[2].split("\n\n")[0]))
    assert [n for n, own in FORMATS.items() if "." in own.writer and f"`{n}`" not in rows] == []


def test_a_paper_exam_is_editable_latex_with_a_key_to_the_same_variants(cli):
    build(cli, "--versions", 2, "--format", "tex", roster=None)
    for (version, _), exercise in current().items():
        sheet = Path(f"hw1/students/{version}/{version}.tex").read_text("utf-8")
        key = Path(f"hw1/key/{version}/{version}-key.tex").read_text("utf-8")
        assert exercise["id"] in sheet and exercise["id"] in key
        assert ("Takeaway" in sheet, "Takeaway" in key) == (False, True)


def test_no_separator_is_not_the_empty_one(cli):
    def separators(graph):
        return json.loads(cli("solve", graph, "separators(A; B)", "--json").stdout)["value"]

    assert (separators("A->B"), separators("A->C, B->C")) == ([], [[]])
    assert cli("solve", "A->B", "separators(A; B)").stdout == "No set separates them.\n"


@pytest.mark.parametrize(("node", "blanket"), [("A", "C, B"), ("C", "A, B"), ("D", "")])
def test_the_blanket_of_a_root_a_leaf_and_a_lone_node(cli, node, blanket):
    assert cli("solve", "A->C, B->C, D", f"blanket({node})").stdout.endswith(f"= {{{blanket}}}\n")


@pytest.mark.parametrize(
    ("family", "graph", "mix_up"),
    [
        ("markov-blanket", "Bayesian network", "omit-coparents"),
        ("undirected-separation", "Markov random field", "undirected-coparents"),
    ],
)
def test_a_blanket_question_names_its_kind_of_graph_and_knows_the_other(family, graph, mix_up):
    for exercise in variants(family, "medium", 3).exercises:
        [part] = [own for own in exercise.parts if own.id == "blanket"]
        [mistake] = [own for own in part.mistakes if own.id == mix_up]
        assert graph in exercise.statement
        assert exercise.grade({part.id: mistake.answer}).parts[part.id].diagnosis == mix_up


def test_a_transposed_table_is_refused(cli):
    text = (DATA / "sensor.bif").read_text("utf-8")
    Path("m.bif").write_text(text.replace("0.95, 0.85, 0.05, 0.15", "0.95, 0.05, 0.85, 0.15"))
    assert_fails(cli("solve", "m.bif", "tables"), "line 12", "sums to 1.8")
