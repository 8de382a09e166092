"""Conventions that hold in every family. Those of one topic are tested with its families."""

import re
from pathlib import Path

import pytest
from support import FAMILIES, ROOT, assert_fails

import pgmquiz
from pgmquiz.answers import as_text
from pgmquiz.bank.catalogue import LEVELS, select
from pgmquiz.generator.blemishes import texts
from pgmquiz.generator.contract import faults

COURSE = ROOT / "examples/course"
# A chain that is not a junction of three nodes.
OTHER_CHAINS = re.compile(r"chain[- ]rule|Markov chain", re.I)


def sensor_problem(tmp_path, precision):
    text = (ROOT / "examples/sensor.toml").read_text() + '[question]\nquery = "L=1"\ngiven = "F=1"'
    (tmp_path / "m.toml").write_text(text)
    with pgmquiz.customised({"precision": precision}):
        return pgmquiz.generate("posterior", model=tmp_path / "m.toml").exercises[0]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_keeps_the_contract_in_the_other_conventions(family):
    with pgmquiz.customised(COURSE / "conventions.toml"):
        sets = [pgmquiz.generate(family, 3, seed=1, level=level).exercises for level in LEVELS]
        modes = set(select([family])[0].load().modes) - {"bare", "worked"}
        tasks = [pgmquiz.generate(family, seed=1, mode=mode).exercises[0] for mode in modes]
    assert [fault for exercises in sets for fault in faults(exercises)] == []
    for exercise in [*tasks, *(own for exercises in sets for own in exercises)]:
        for text in [*texts(exercise), *(part.answer for part in exercise.parts)]:
            assert not re.search(r"(?i:\b(collider|fork)s?\b)|(?<![\w\\])p\(", text), text
        assert "3 significant" not in exercise.notice


@pytest.mark.parametrize(
    ("precision", "asked", "right", "wrong"),
    [  # The key is 905/1517 = 0.596572...
        ("2 figures", "2 significant figures", "0.60", "0.58"),
        ("5 significant figures", "5 significant figures", "0.59657", "0.5966"),
        ("4 decimal places", "4 decimal places and 2 significant figures", "0.5966", "0.597"),
    ],
)
def test_the_precision_is_asked_for_and_marked(tmp_path, precision, asked, right, wrong):
    exercise = sensor_problem(tmp_path, precision)
    assert f"at least {asked}." in exercise.notice
    printed = re.findall(r"\\approx ([\d.]*\d)", exercise.hints[3])[-1]
    verdicts = [exercise.grade({"posterior": own}).parts["posterior"] for own in (right, printed)]
    assert [own.verdict for own in verdicts] == ["correct", "correct"]
    assert exercise.grade({"posterior": wrong}).parts["posterior"].verdict == "incorrect"


def test_decimal_places_do_not_let_zero_pass_for_a_small_key():
    marks = [
        pgmquiz.check(own, kind="number", expected="0.000437", tolerance="2 decimals").verdict
        for own in ("0", "0.00044")
    ]
    assert marks == ["incorrect", "correct"]


def test_a_product_is_keyed_and_echoed_in_the_course_s_letter_and_read_in_either():
    for letter, other in ("pP", "Pp"):
        with pgmquiz.customised({"probability": letter}):
            [exercise] = pgmquiz.generate("factorization", seed=1).exercises
        part = next(own for own in exercise.parts if own.kind == "factorization")
        result = exercise.grade({part.id: part.answer.replace(f"{letter}(", f"{other}(")})
        assert result.parts[part.id].verdict == "correct"
        assert (part.answer[:2], result.parts[part.id].read_as[:2]) == (f"{letter}(",) * 2


def test_the_solver_s_steps_follow_them(cli):
    command = ("solve", "A->C<-B", "A _|_ B", "--steps")
    assert "collider" in cli(*command).stdout
    steps = cli(*command, "--conventions", COURSE / "conventions.toml").stdout
    assert ("head-to-head" in steps, "collider" in steps) == (True, False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('probabilty = "P"', ["did you mean 'probability'"]),
        ('[conventions]\nvariance = "n+1"', ["variance:", 'write "n" or "n-1"']),
        ("single_node_cliques = 1", ["single_node_cliques:", "write true or false"]),
        ("log_base = 3", ["log_base:", '"e" or "2" or "10"']),
        ("precision = 4", ["precision:", '"4 figures"']),
        ('precision = "1 figure"', ["precision:", "ask for 2 to 8"]),
        ("variance = n-1", ["line 1", "put quotes"]),
    ],
)
def test_a_fault_names_the_file_the_key_and_the_mend(cli, text, words):
    Path("c.toml").write_text(text)
    assert_fails(cli("generate", "posterior", "--conventions", "c.toml"), "c.toml", *words)


def test_all_cliques_follows_the_convention_on_single_nodes():
    model = pgmquiz.load_model("A--B, C")
    with pgmquiz.customised({"single_node_cliques": True}):
        answer = pgmquiz.solve(model, "all cliques")
    assert as_text(answer) == "Cliques of one or more nodes: {A}, {B}, {C}, {A, B}"
    assert "A single node counts" in pgmquiz.steps(answer)
    assert as_text(pgmquiz.solve(model, "all cliques")) == "Cliques of two or more nodes: {A, B}"


@pytest.mark.parametrize(
    ("settings", "typed", "value"),
    [
        ({}, "log(8)", "3"),  # information is in bits
        ({}, r"2\log 8 + log2(4) - log_{10}(100)", "6"),
        ({}, "log p = LOG[8]", "3"),
        ({}, "np.log(e)", "1"),
        ({}, "ln(e)", "1"),
        ({"log_base": 10}, "log(100)", "2"),
        ({"log_base": 10}, "log 1000", "3"),
        ({"log_base": "e"}, "log(e)", "1"),
    ],
)
def test_a_log_without_a_base_has_the_problem_s(settings, typed, value):
    with pgmquiz.customised(settings):
        [exercise] = pgmquiz.generate("mutual-information", seed=1).exercises
    part = exercise.parts[-1]
    assert exercise.grade({part.id: typed}).parts[part.id].read_as == value
