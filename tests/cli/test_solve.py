import json
import re
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from support import DATA, ROOT, assert_fails

import pgmquiz
from pgmquiz.solver.errors import TooLarge
from pgmquiz.solver.graphs.undirected import grid_graph
from pgmquiz.solver.inference import elimination

SENSOR, SQUARE = (ROOT / "examples" / f"{name}.toml" for name in ("sensor", "square"))
ANSWERS = [
    (SENSOR, "P(L=1 | F=1)", "P(L=1 | F=1) = 905/1517 ≈ 0.5966"),
    (SENSOR, r"p( L = 1 \mid F=1,R=1 )", "P(L=1 | F=1, R=1) = 19/109 ≈ 0.1743"),
    (SENSOR, "P(L)", "P(L=0) = 9/10 = 0.9\nP(L=1) = 1/10 = 0.1"),
    (SENSOR, "P(W=0, R=1, L=0, F=1, S=0)", "P(W=0, R=1, L=0, F=1, S=0) = 19/16000 ≈ 0.001188"),
    (SENSOR, "Z", "Z = 1"),
    (SENSOR, "MAP(L | F=1, R=0)", "P(L=1 | F=1, R=0) = 5/6 ≈ 0.8333"),
    (SENSOR, "independent(W; F | L)", "independent(W; F | L): true"),
    (SENSOR, "independent(L; R | F)", "independent(L; R | F): false"),
    (SENSOR, "I(W; R)", "I(W; R) = 0 bits"),
    (SENSOR, "parameters", "10 free parameters, against 31 for the full table"),
    (SENSOR, "blanket(L)", "blanket(L) = {W, R, F}"),
    (SENSOR, "order", "W, R, L, F, S"),
    (DATA / "sensor.uai", "P(x2=1 | x3=1)", "P(x2=1 | x3=1) = 905/1517 ≈ 0.5966"),
    (SQUARE, "Z", "Z = 82"),
    (SQUARE, "P(x1=1, x3=1 | x2=1, x4=1)", "P(x1=1, x3=1 | x2=1, x4=1) = 16/25 = 0.64"),
    (SQUARE, "MAP(x1)", "2 assignments tie:\nP(x1=0) = 1/2 = 0.5\nP(x1=1) = 1/2 = 0.5"),
    (SQUARE, "separators(x1; x3)", "Minimal: {x2, x4}\nSmallest: {x2, x4}"),
    ("A->C, B->C", "A _|_ B", "A _|_ B: true (d-separated)"),
    ("A->C, B->C, C->D, E", "A ⊥ {B, E} | D", "A _|_ {B, E} | D: false (d-connected)"),
    ("A--B, B--C", "A _|_ C | B", "A _|_ C | B: true (separated)"),
    ("A--B, B--C", "blanket(A)", "blanket(A) = {B}"),
    ("A->B, C", "blanket(C)", "blanket(C) = {}"),
    ("A->B", "separators(A; B)", "No set separates them."),
    ("A->C, B->C", "separators(A; B)", "Minimal: {}\nSmallest: {}"),
    ("A->C, B->C", "factorization", "P(A) P(B) P(C | A, B)"),
    ("A--B--C--A, C--D", "factorization", "(1/Z) psi(A, B, C) psi(C, D)"),
    ("A--B--C--A, C--D", "cliques", "Maximal cliques: {A, B, C}, {C, D}"),
    ("A--B, C", "all cliques", "Cliques of two or more nodes: {A, B}"),
    ("A->C, B->C", "moral graph", "A--C, A--B, C--B"),
    ("A--B--C", "factor graph", "Scopes: {A, B}, {B, C}\nThe factor graph is a tree."),
    ("A->B->D, A->C->D", "cost(C, B, A)", "28 products in all; the largest table has 16"),
]


@pytest.mark.parametrize(("model", "query", "answer"), ANSWERS)
def test_plain_json_and_steps_agree(cli, model, query, answer):
    assert cli("solve", model, query).stdout == answer + "\n"
    both = json.loads(cli("solve", model, query, "--json", "--steps").stdout)
    assert both["text"] == answer
    assert cli("solve", model, query, "--steps").stdout == f"{both['steps']}\n\n{answer}\n"
    assert not re.search(r"None|Fraction|\$\$\$|[a-z] [.,]|\\\$", both["steps"])


def test_json(cli):
    number = json.loads(cli("solve", SENSOR, "P(L=1 | F=1)", "--json").stdout)
    assert (number["exact"], number["decimal"], number["float"]) == ("905/1517", 0.5966, 905 / 1517)
    assert json.loads(cli("solve", SENSOR, "L _|_ R", "--json").stdout)["value"] is True


def test_the_tables_print_back(cli):
    assert "P(F=1 | L=1, R=0) = 9/10 = 0.9\n" in cli("solve", DATA / "sensor.bif", "tables").stdout
    assert "psi(x1=0, x2=0) = 2\n" in cli("solve", SQUARE, "tables", "--steps").stdout


def test_the_steps_follow_a_given_order(cli):
    text = cli("solve", SENSOR, "P(L=1 | S=1)", "--steps", "--order", "F, W, R").stdout
    assert re.findall(r"Sum out \$(\w)\$", text) == ["F", "W", "R"]
    assert_fails(cli("solve", SENSOR, "P(L=1 | S=1)", "--steps", "--order", "F"), "eliminate W, R")


def test_a_notice_goes_to_standard_error(cli):
    Path("die.toml").write_text('nodes.D = { states = ["a", "b", "c"], p = [0.333, 0.333, 0.333] }')
    result = cli("solve", "die.toml", "P(D=a)")
    assert result.stdout == "P(D=a) = 1/3 ≈ 0.3333\n"
    assert "D: rescaled 1 of 1 rows" in result.stderr


def test_names_stay_text_in_the_steps(cli):
    Path("odd.toml").write_text("nodes.'<b>$a_b' = { states = ['<5', '\\x&}'], p = [0.2, 0.8] }")
    steps = json.loads(cli("solve", "odd.toml", "P(<b>$a_b=<5)", "--steps", "--json").stdout)[
        "steps"
    ]
    assert r"{<}\text{b}{>}\$\text{a}\_\text{b}" in steps
    assert r"\backslash \text{x}\&" in steps


@pytest.mark.parametrize(
    ("model", "query", "message"),
    [
        (SENSOR, "P(l=1)", "there is no node 'l'; did you mean 'L'?"),
        (SENSOR, "P(L=yes)", "L has no state 'yes'; choose from 0, 1"),
        (SENSOR, "P(L=1 | F)", "'F' needs a state"),
        (SENSOR, "P(L=1 | L=1)", "L is both asked about and given"),
        (SENSOR, "P(L=1 | F=1, F=0)", "F is named twice"),
        (SENSOR, "P(L=1 | F=1 | R=1)", "second '|'"),
        (SENSOR, "P(L=1", "never closed"),
        (SENSOR, "P()", "say what the probability is of"),
        (SENSOR, "L _|_ R | L", "L is named twice"),
        (SENSOR, "L, R _|_ R", "R is named twice"),
        (SENSOR, "I(L; R | R)", "R is named twice"),
        (SENSOR, "L _|_ R | F=1", "leave the state out"),
        (SENSOR, "L _|_ | F", "at least one node"),
        (SENSOR, "paramters", "did you mean 'parameters'?"),
        (SQUARE, "parameters", "only a directed graph"),
        ("A->B", "P(A=1)", "a graph without tables"),
        ("A->B, B->A", "order", "cycle, A -> B -> A"),
        ("missing.bif", "Z", "missing.bif: No such file"),
        ("A-", "order", "need quotes in a shell"),
    ],
)
def test_a_bad_question_gets_one_message(cli, model, query, message):
    assert_fails(cli("solve", model, query), message)


def test_evidence_that_is_impossible_far_from_the_query():
    copies = {f"c{i}": ([f"c{i - 1}"], [0, 1]) for i in range(1, 9)}
    net = pgmquiz.BayesNet.binary({"Q": ([], [0.3]), "c0": ([], [0.2]), **copies})
    # The first world tried has c0=0, so only the full check can pass this evidence.
    assert pgmquiz.solve(net, "P(Q=1 | c4=1, c8=1)").value == Fraction(3, 10)
    with pytest.raises(ValueError, match="c4=1, c8=0 has probability 0"):
        pgmquiz.solve(net, "P(Q=1 | c4=1, c8=0)")


@pytest.mark.parametrize("question", ["Z", "P(x1=1)", "P(x1=1 | x2=1)", "MAP()", "MAP(x1)"])
@pytest.mark.parametrize("shape", ["grid", "complete"])
def test_a_wide_model_is_refused_before_any_table_is_built(shape, question, monkeypatch):
    grid = grid_graph(*((30, 30) if shape == "grid" else (1, 40)))
    edges = grid.edges if shape == "grid" else combinations(grid.nodes, 2)
    field = pgmquiz.RandomField(dict.fromkeys(grid.nodes, "01"), [(e, [2, 1, 1, 2]) for e in edges])
    monkeypatch.setattr("numpy.einsum", lambda *_: pytest.fail("a table was built"))
    with pytest.raises(TooLarge, match="too wide to solve exactly"):
        pgmquiz.solve(field, question)


def test_a_trace_is_built_only_when_it_is_read(monkeypatch):
    monkeypatch.setattr(elimination, "eliminate", lambda *_: "the trace")
    answer = pgmquiz.solve(pgmquiz.load_model(SQUARE), "Z", order="min-fill")
    assert "trace" not in vars(answer)
    assert answer.trace == "the trace"


def test_a_chain_of_5000_nodes_solves_and_prints(cli):
    sections = [
        f'[nodes.x{i}]\nparents = ["x{i - 1}"]\np = {{ 0 = 0.1, 1 = 0.8 }}'
        for i in range(5000, 1, -1)
    ]
    Path("chain.toml").write_text("\n".join([*sections, "[nodes.x1]\np = 0.5"]))
    answer = json.loads(cli("solve", "chain.toml", "P(x5000=1)", "--json", "--steps").stdout)
    top, bottom = (int(Decimal(digits)) for digits in answer["exact"].split("/"))
    assert Fraction(top, bottom) == Fraction(1, 3) + Fraction(1, 6) * Fraction(7, 10) ** 4999
    assert answer["text"].endswith("≈ 0.3333")
    assert "The next 4979 steps" in answer["steps"]
    for question in ("x1 _|_ x5000 | x2500", "parameters", "MAP(| x5000=1)", "cliques"):
        assert cli("solve", "chain.toml", question, "--steps").exit_code == 0
