from fractions import Fraction
from random import Random

import pytest
from support import DATA, ROOT, sensor

from pgmquiz import BayesNet, load_model, solve
from pgmquiz.solver.errors import ModelError, SolverError

SAMPLES = {
    "toml": (ROOT / "examples" / "sensor.toml").read_text(),
    "bif": (DATA / "sensor.bif").read_text(),
    "uai": (DATA / "sensor.uai").read_text(),
    "field.toml": (ROOT / "examples" / "square.toml").read_text(),
    "txt": "W -> L -> F <- R  # the two causes\nF -> S\n",
}


@pytest.fixture
def load(tmp_path):
    def from_text(suffix, text, encoding="utf-8"):
        (path := tmp_path / f"model.{suffix}").write_bytes(text.encode(encoding))
        return load_model(path)

    return from_text


@pytest.mark.parametrize("suffix", ["toml", "bif", "uai"])
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")],
)
def test_every_format_gives_the_sensor_exactly(load, suffix, encoding, newline):
    net = load(suffix, SAMPLES[suffix].replace("\n", newline), encoding)
    assert [factor.values for factor in net.factors] == [f.values for f in sensor().factors]
    assert not net.notices


def test_pasted_no_break_spaces(load):
    assert solve(load("toml", SAMPLES["toml"].replace(" ", "\xa0")), "parameters").value == 10


def test_a_field_in_toml_and_in_uai(load):
    assert solve(load("toml", SAMPLES["field.toml"]), "Z").value == 82
    field = load("uai", "MARKOV 3\n2 3 2\n1\n2 1 0\n6 1 2 3 4 5 6")
    assert solve(field, "Z").value == 42
    assert solve(field, "P(x0=1, x1=2)").value == Fraction(6, 21)


def test_named_states_fractions_and_rows_in_any_order(load):
    text = """
        [nodes."Jäger"]
        parents = ["Season", "Dog"]
        states = ["out", "in"]
        p."Dog=1, Season=wet" = { in = 0.75, out = "1/4" }
        p."wet, 0" = [0.1, 0.9]
        p."dry, 0" = ["1/6", "5/6"]
        p."dry,1" = [1, 0]
        [nodes.Season]
        states = ["dry", "wet"]
        p = { wet = "1/3", dry = "2/3" }
        [nodes.Dog]
        states = [1, 0]
        p = 0.2
    """
    net = load("toml", text, "cp1252")
    assert solve(net, "P(Jäger=out | Dog=1, Season=wet)").value == Fraction(1, 4)
    assert solve(net, "P(Jäger=out | Dog=0)").value == Fraction(1, 9) + Fraction(1, 30)
    assert solve(net, "P(Dog=1)").value == Fraction(1, 5)


def test_a_graph_without_tables_and_with_sharing(load):
    text = """
        nodes.G = { states = ["a", "b", "c"] }
        nodes.R2 = { parents = ["G"], same_as = "R1" }
        nodes.R1 = { parents = ["G"] }
    """
    assert solve(load("toml", text), "parameters").value == 2 + 3
    with_tables = text.replace('"c"] }', '"c"], p = [0.2, 0.3, 0.5] }')
    net = load("toml", with_tables.replace('["G"] }', '["G"], p = { a = 1, b = 0, c = 0.5 } }'))
    assert solve(net, "P(R1=1, R2=1)").value == Fraction("0.325")


@pytest.mark.parametrize(
    "text", ["A->C, B->C", "A → C ← B", "A-->C; C<-B;", "A—>C\nB->C, A->C", "A, B, A->C<-B"]
)
def test_edges_as_people_type_them(text):
    assert set(load_model(text).graph.edges) == {("A", "C"), ("B", "C")}


def test_undirected_edges_and_a_lone_node():
    graph = load_model("A--B – C, D").graph
    assert (graph.nodes, graph.edges) == (tuple("ABCD"), (("A", "B"), ("B", "C")))


@pytest.mark.parametrize(
    ("row", "rescaled"),
    [
        (["0.333"] * 3, True),
        (["0.167"] * 6, True),
        (["0.09027778", "0.9097222"], True),
        ([1 / 3] * 3, True),
        (["0.33"] * 3, False),
        (["0.3", "0.6"], False),
        (["0.999", "0.002"], False),
        (["1/3", "0.666"], False),
        ([0, 0], False),
    ],
)
def test_only_rounding_is_forgiven(row, rescaled):
    givens = {"A": list(map(str, range(len(row))))}, {}, {"A": [row]}
    if rescaled:
        net = BayesNet(*givens)
        assert (net.tables["A"].total, len(net.notices)) == (1, 1)
    else:
        with pytest.raises(ModelError, match="the row of A sums to"):
            BayesNet(*givens)


@pytest.mark.parametrize(
    ("sample", "old", "new", "message"),
    [
        ("toml", 'p."L=0, R=1" = 0.5\n', "", "nodes.F.p: the row for L=0, R=1 is missing"),
        ("toml", '"L=0, R=1"', '"R=0, L=0"', "the row for L=0, R=0 is given twice"),
        ("toml", '"L=0, R=1"', '"L=0, R=0"', "line 16.*repeats an earlier row"),
        ("toml", '"L=0, R=1"', '"L=0, R=2"', "R has no state '2'; choose from 0, 1"),
        ("toml", '["L", "R"]', '["L", "r"]', "nodes.F.parents: .* 'r'; did you mean 'R'"),
        ("toml", 'parents = ["W"]', 'parent = ["W"]', "nodes.L: .* did you mean 'parents'"),
        ("toml", 'parents = ["W"]', 'parents = ["S"]', "cycle, L -> F -> S -> L"),
        ("toml", "p = 0.1", "p = [0.8, 0.1]", "nodes.R.p: the row of R sums to 0.9, not 1"),
        ("toml", "p = 0.1", "p = [0.1]", "nodes.R.p: the row of R needs 2 numbers, not 1"),
        ("toml", "p = 0.1", "p = 10", "nodes.R.p: 10 is more than 1"),
        ("toml", "p = 0.1", "p = -0.1", "is negative"),
        ("toml", "p = 0.1", "p = nan", "not a number"),
        ("toml", "p = 0.1", "p = 1e-999999999", "exponent"),
        ("toml", "p = 0.1", "p = 1/6", "line 7.*quotes round fractions"),
        ("toml", "p = 0.1", "p = 0,1", "line 7.*decimal point"),
        ("toml", "p = 0.1", "", "nodes.R.p: the table is missing"),
        ("toml", '["W"]', "[“W”]", "curly quotes"),
        ("field.toml", '["x2", "x3"]', '["x2", "x5"]', "potential 2: there is no node 'x5'"),
        ("field.toml", ', "1, 1" = 2', "", "potential 1: the row for x1=1, x2=1 is missing"),
        ("bif", "  (1, 0) 0.1, 0.9;\n", "", "line 13, table of F: the row for L=1, R=0 is missing"),
        ("bif", "(1, 0)", "(1, 1)", "line 16: the row for L=1, R=1 is given twice"),
        ("bif", "(1, 0)", "(1, yes)", "line 16: R has no state 'yes'"),
        ("bif", "0.1, 0.9;", "0.1, 0.8;", "line 16: the row of F for L=1, R=0 sums to 0.9"),
        ("bif", "0.1, 0.9;", "0.1, O.9;", "line 16: 'O.9' is not a number"),
        ("bif", "( L | W )", "( L | w )", "line 12: there is no node 'w'; did you mean 'W'"),
        ("bif", "( L | W )", "( L | S )", "cycle"),
        ("bif", "probability ( W ) { table 0.5, 0.5; }", "", "W has no probability block"),
        ("bif", "[ 2 ]", "[ 3 ]", "line 5: W should list 3 different states"),
        ("bif", "0.01;\n}", "0.01", "cut short"),
        ("uai", "3 2 1 3", "3 2 1 7", "line 8: there is no node 7"),
        ("uai", "8 0.98", "6 0.98", "line 14: the table on x2, x1, x3 has 8 entries, not 6"),
        ("uai", "0.1 0.9 0.05", "0.1 0.7 0.05", "the row of x3 for x2=1, x1=0 sums to 0.8"),
        ("uai", "0.01 0.05 0.95", "0.01", "cut short"),
        ("uai", "BAYES", "BAYS", "line 1: expected 'BAYES' or 'MARKOV'"),
        ("txt", "F -> S", "F -> W", "cycle, W -> L -> F -> W"),
        ("txt", "F -> S", "F -- S", "use one kind"),
        ("txt", "F -> S", "F <-> S", "line 2: cannot read 'F <-> S'"),
        ("txt", "F -> S", "F -> S S -> T", "no spaces inside a name"),
    ],
)
def test_a_fault_is_named_with_its_place(load, sample, old, new, message):
    assert old in SAMPLES[sample]
    with pytest.raises(ModelError, match=rf"model\.{sample}: .*{message}"):
        load(sample, SAMPLES[sample].replace(old, new, 1))


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_mangled_file_loads_or_gets_a_message(load, sample):
    rng, refused = Random(sample), 0
    for _ in range(300):
        text = SAMPLES[sample]
        start = rng.randrange(len(text))
        patch = rng.choice(["", "", text[rng.randrange(len(text)) :][:6], *'0[]{}"=;(,'])
        try:
            load(sample, text[:start] + patch + text[start + rng.randint(0, 8) :])
        except SolverError:
            refused += 1
    assert refused > 50
