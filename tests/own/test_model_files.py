"""An instructor's model file: what it may hold, and what is said when it is wrong."""

import re
import shutil
from fractions import Fraction
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from own_models import MODELS, posed
from support import DATA, ROOT, assert_fails, keys, pgmpy

import pgmquiz
from pgmquiz.generator.own.model_file import read_material

FERRY = ROOT / "examples/course/models/ferry.toml"
TEST = """
    nodes.D = { p = 0.01 }
    nodes.T = { parents = ["D"], p = { 0 = 0.05, 1 = 0.9 } }
    question = { query = "D=1", given = "T=1" }
"""


def material(tmp_path, text):
    (tmp_path / "model.toml").write_text(text, "utf-8")
    return read_material(tmp_path / "model.toml")


def test_a_short_file_gives_a_hundred_variants_that_pgmpy_agrees_with():
    assert len(FERRY.read_text().splitlines()) < 40
    exercises = pgmquiz.generate("posterior", 100, model=FERRY, seed=1).exercises
    assert len({own.statement for own in exercises}) == 100
    parents = {"W": "", "E": "", "C": "WE", "F": "W", "L": "C"}
    for own in exercises[:20]:
        ones = {n: [float(p)] for n, p in re.findall(r"p\((\w)=1\) = ([\d.]+)", own.statement)}
        for node, rows in re.findall(r"p\((\w)=1 \\mid.*\n.*\n((?:\|.*\n?)+)", own.statement):
            ones[node] = list(map(float, re.findall(r"(?m)\$([\d.]+)\$ \|$", rows)))
        net = pgmpy("models").DiscreteBayesianNetwork([(a, b) for b in parents for a in parents[b]])
        for node, above in parents.items():
            table = [[1 - p for p in ones[node]], ones[node]]
            sizes, make = [2] * len(above) or None, pgmpy("factors.discrete").TabularCPD
            net.add_cpds(make(node, 2, table, list(above) or None, sizes))
        flag = int(re.search(r"F=(\d)", own.parts[-1].prompt)[1])
        engine = pgmpy("inference").VariableElimination(net)
        found = engine.query(["E"], {"L": 1, "F": flag}, show_progress=False)
        assert float(own.parts[-1].key) == pytest.approx(found.values[1])


@pytest.mark.parametrize(
    ("entry", "values"),
    [
        ('"0.1 to 0.25"', "0.1 0.15 0.2 0.25"),
        ('"0.01 to 0.03"', "0.01 0.02 0.03"),
        ('"1/3 to 2/3 by 1/6"', "1/3 1/2 2/3"),
        ('{ one_of = [0.5, "1/3", "0.1 to 0.15"] }', "0.5 1/3 0.1 0.15"),
        ('["rest", "0.8 to 0.9 by 0.1"]', "0.8 0.9"),
    ],
)
def test_what_an_entry_may_be(tmp_path, entry, values):
    [rows] = material(tmp_path, f"nodes.A.p = {entry}").outline.tables["A"]
    assert rows == [[1 - one, one] for one in map(Fraction, values.split())]


def test_no_draw_leaves_a_state_with_nothing(tmp_path):
    text = 'nodes.A = { states = [1, 2, 3], p = ["0.4 to 0.5 by .1", "0.4 to 0.5 by .1", "rest"] }'
    [rows] = material(tmp_path, text).outline.tables["A"]
    assert [[int(10 * p) for p in row] for row in rows] == [[4, 4, 2], [4, 5, 1], [5, 4, 1]]


def test_names_become_symbols_that_cannot_be_confused(tmp_path):
    text = 'nodes = ["Smoker", "Sick", "S", "Pollution", "x_1", "X1", "雨", "Day 2"]'
    assert list(material(tmp_path, text).symbols.values()) == [
        *("M", "I", "S", "O", "x_1", "X", "X2", "D2")
    ]
    text = 'nodes = ["Strike", "Slept", "Late"]'
    assert list(material(tmp_path, text).symbols.values()) == ["S", "E", "L"]


def test_another_file_supplies_the_network(tmp_path):
    shutil.copy(DATA / "sensor.bif", tmp_path)
    text = """
        model = "sensor.bif"
        nodes.L = { label = "the battery is low", symbol = "Low" }
        question = { query = "L=1", given = "F=1" }
    """
    exercise, _ = posed(tmp_path, "posterior", text)
    assert keys(exercise)["posterior"] == "905/1517"
    assert r"$\text{Low}$: the battery is low." in exercise.statement


@pytest.mark.parametrize("model", [DATA / "sensor.bif", DATA / "sensor.uai", "A->B, B->C"])
def test_other_formats_work_alone(cli, model):
    assert cli("generate", "posterior", "--model", model, "-n", 3).stdout.count("## Problem") == 3


@pytest.mark.parametrize("mode", ["bare", "worked", "explain", "find-error"])
def test_a_fixed_problem_is_issued_in_every_mode(tmp_path, mode):
    exercise, warnings = posed(tmp_path, "posterior", TEST, mode=mode)
    assert re.search(
        r"2/13|frac\{2\}\{13\}", exercise.statement + exercise.solution
    )  # 0.009 out of 0.0585
    assert warnings == []


def test_a_dull_fixed_problem_gets_a_warning_and_a_drawn_one_names_its_guard(cli):
    Path("m.toml").write_text(TEST.replace("1 = 0.9", "1 = 0.1"))
    done = cli("generate", "posterior", "--model", "m.toml", "--solutions")
    assert (done.exit_code, "2/101" in done.stdout) == (0, True)
    assert "issued as written, although the evidence must move the belief" in done.stderr
    assert_fails(cli("generate", "posterior", "--model", "m.toml", "-n", 2), "ran out", "after 1")
    Path("m.toml").write_text(TEST.replace("1 = 0.9", '1 = "0.1 to 0.2"'))
    failed = cli("generate", "posterior", "--model", "m.toml")
    assert_fails(failed, "m.toml", "must move the belief by 0.05, or", "every draw")


def test_impossible_evidence_is_refused(cli):
    Path("m.toml").write_text(TEST.replace("0 = 0.05, 1 = 0.9", "0 = 0, 1 = 0"))
    assert_fails(cli("generate", "posterior", "--model", "m.toml"), "m.toml", "probability 0")


def test_a_key_for_another_family_is_not_passed_over(tmp_path):
    _, [warning] = posed(tmp_path, "posterior", TEST.replace('"T=1"', '"T=1", order = "D, T"'))
    assert "posterior does not use the question's order" in warning


def test_a_topic_gives_the_families_that_can_use_the_model(cli):
    done = cli("generate", "conditioning", "denoising", "--model", "A->B")
    assert_fails(done, "denoising-energy", "takes no model")
    done = cli("generate", "conditioning", "--model", "A->B")
    assert (done.exit_code, "`posterior-" in done.stdout) == (0, True)
    assert "left out explaining-away" in done.stderr
    assert_fails(cli("generate", "posterior", "--model", "A--B"), "needs a directed graph")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("story =", "storey =", "the file: there is no key 'storey'; did you mean 'story'"),
        ('label = "the wind', 'lable = "the wind', "nodes.Wind: .* did you mean 'label'"),
        ('label = "the wind is strong"', "label = 3", "nodes.Wind.label: write it as text"),
        ('label = "the wind is strong"', 'symbol = "E x"', "nodes.Wind.symbol: use a letter"),
        ('label = "the wind is strong"', 'symbol = "Flag"', "symbol: another node is written"),
        ('"0.2 to 0.4"', "0.2 to 0.4", "line 6.*put quotes round"),
        ('"0.2 to 0.4"', '"0.2-0.4"', r'nodes.Wind.p: .* write "0.1 to 0.4"'),
        ('"0.2 to 0.4"', '"0.4 to 0.2"', "nodes.Wind.p: .* smaller number first"),
        ('"0.2 to 0.4"', '"20 to 40"', "nodes.Wind.p: 40 is more than 1"),
        ('"0.2 to 0.4"', '"0.2 to 0.4 by 0.15"', "a step that fits"),
        ('"0.2 to 0.4"', '"0 to 1 by 1e-9"', "more than 1,000 steps"),
        ('"0.2 to 0.4"', '["0.2 to 0.4", 0.7]', 'nodes.Wind.p: write "rest"'),
        ('"0.2 to 0.4"', "[0.2, 0.3, 0.4]", "nodes.Wind.p: .* needs 2 numbers"),
        ('p = "0.2 to 0.4"', 'states = [0, 1, 2]\np = ["0.6 to 0.9", 0.3, "rest"]', "0.7 leaves"),
        (".posterior]\nquery", "]\nevidence", "choose from query, given, second_query$"),
        ("one_of", "oneof", "nodes.Engine.p: 'oneof'.*one_of"),
        ("[0.1, 0.2]", "[]", "nodes.Engine.p: write { one_of"),
        ("query =", "qeury =", "question.posterior: .* did you mean 'query'"),
        (".posterior]\nquery", "]\nqeury", "question: .* did you mean 'query'"),
        (".posterior]", ".posterio]", "question: .* did you mean 'posterior'"),
        ("Engine=1", "Engin=1", "question.posterior.query: .* did you mean 'Engine'"),
        ("Engine=1", "Engine=yes", "query: Engine has no state 'yes'; choose from 0, 1"),
        ("Late=1, Flag", "Late=1, Late=0", "given: L is named twice"),
        ("Late=1, Flag", "Engine=1", "both the query and the evidence"),
        ("title =", 'model = "A->B"\ntitle =', "nodes: there is no node 'Wind'"),
        ("title =", "records = 3\ntitle =", "records: it goes with .* data"),
    ],
)
def test_a_fault_is_named_with_its_file_place_and_mend(cli, old, new, message):
    text = FERRY.read_text()
    assert old in text
    Path("mine.toml").write_text(text.replace(old, new, 1))
    done = cli("generate", "posterior", "--model", "mine.toml")
    assert_fails(done, "mine.toml")
    assert re.search(message, done.stderr)


def test_a_model_too_large_for_a_page_is_refused(cli):
    chain = "->".join(f"x{number}" for number in range(13))
    assert_fails(cli("generate", "posterior", "--model", chain), "13 nodes", "at most 12")
    star = ", ".join(f"x{number}->y" for number in range(8))
    assert_fails(cli("generate", "posterior", "--model", star), "512 entries")


def test_solve_reads_the_same_file_once_its_numbers_are_fixed(cli):
    assert_fails(cli("solve", MODELS / "ranges.toml", "Z"), "still to be drawn")
    assert cli("solve", ROOT / "examples/course/models/table.toml", "Z").stdout == "Z = 82\n"


HOSTILE = r"1. << 7*7 >> <% if %> {{ 7*7 }} <b>x</b> \input{a} $$y$$ \(z\) <fork> p(A) **c** #d"


@pytest.mark.parametrize("format", ["html", "moodle", "blackboard", "canvas-json", "tex", "pdf"])
def test_stories_and_labels_stay_text(tmp_path, format):
    text = f"story = '{HOSTILE}'\n{TEST}".replace("p = 0.01", f"p = 0.01, label = '{HOSTILE}'")
    (tmp_path / "m.toml").write_text(text)
    with pgmquiz.customised({"probability": "P", "junctions": "head-to-head"}):
        manifest = pgmquiz.generate("posterior", model=tmp_path / "m.toml")
    [path] = pgmquiz.export(manifest, tmp_path / "out", format, notify=len)
    if format == "pdf":
        import pypdfium2

        shown = pypdfium2.PdfDocument(path)[0].get_textpage().get_text_range()
        assert "".join(shown.split()).count("".join(HOSTILE.split())) == 2
    elif format == "tex":
        assert path.read_text().count(r"\textbackslash{}input\{a\} \$\$y\$\$") == 2
    else:
        markup = path.read_text("utf-8")
        markup = (
            "".join(ElementTree.parse(path).getroot().itertext()) if format == "moodle" else markup
        )
        markup = markup.replace("\\\\", "\\") if format == "canvas-json" else markup
        assert "<b>x" not in markup
        assert format == "html" or not re.search(r"\\\(z|\$\$y", markup)
        assert unescape(re.sub(r"</?span[^>]*>", "", markup)).count(HOSTILE) >= 2
