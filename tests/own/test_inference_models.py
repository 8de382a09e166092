"""Inference, sampling and review problems on an instructor's model."""

import re
from fractions import Fraction

import pytest
from own_models import DIRECTED, UNDIRECTED, check_family, posed
from support import ROOT, keys, wrong

import pgmquiz
from pgmquiz.bank.catalogue import LEVELS
from pgmquiz.bank.conventions import IN_FORCE, Conventions
from pgmquiz.bank.own.letters import spare_letter, spare_letters
from pgmquiz.generator.blemishes import texts
from pgmquiz.generator.contract import faults
from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.markup import parse

ON_NETWORKS = (
    *("variable-elimination", "map-inference", "blanket-conditional", "ancestral-sampling"),
    *("rejection-sampling", "gibbs-step", "concept-check"),
)
SENSOR = (ROOT / "examples/sensor.toml").read_text()
# Koller and Friedman's student network.
STUDENT = """
[nodes]
D = { states = ["easy", "hard"], p = [0.6, 0.4] }
I = { states = ["low", "high"], p = [0.7, 0.3] }
S = { parents = ["I"], p = { low = 0.05, high = 0.8 } }
L = { states = ["weak", "strong"], parents = ["G"], p = { A = [0.1, 0.9], B = [0.4, 0.6], C = [0.99, 0.01] } }
[nodes.G]
states = ["A", "B", "C"]
parents = ["I", "D"]
p."low, easy" = [0.3, 0.4, 0.3]
p."low, hard" = [0.05, 0.25, 0.7]
p."high, easy" = [0.9, 0.08, 0.02]
p."high, hard" = [0.5, 0.3, 0.2]
"""  # noqa: E501
# Russell and Norvig's umbrella world.
UMBRELLA = """
[nodes]
X1 = { states = ["rain", "dry"], p = [0.5, 0.5] }
X2 = { states = ["rain", "dry"], parents = ["X1"], p = { rain = [0.7, 0.3], dry = [0.3, 0.7] } }
E1 = { states = ["yes", "no"], parents = ["X1"], p = { rain = [0.9, 0.1], dry = [0.2, 0.8] } }
"""


def asked(folder, family, model, question, **options):
    exercise, _ = posed(folder, family, f"{model}\n[question]\n{question}", **options)
    assert [own for own in faults([exercise]) if not own.startswith("no mistake")] == []
    return exercise


def verdict(exercise, part, typed):
    return exercise.grade({part: typed}).parts[part].verdict


@pytest.mark.parametrize("family", ON_NETWORKS)
@pytest.mark.parametrize("model", DIRECTED)
def test_any_network(family, model):
    """The levels take turns, so that each family and each model meets them all."""
    level = LEVELS[(ON_NETWORKS.index(family) + list(DIRECTED).index(model)) % 3]
    check_family(family, DIRECTED[model], level, count=2)


@pytest.mark.parametrize(("model", "level"), list(zip(UNDIRECTED, LEVELS[::-1] * 2, strict=False)))
def test_claims_about_any_field(model, level):
    check_family("concept-check", UNDIRECTED[model], level, count=2)


@pytest.mark.parametrize(
    ("model", "level"),
    [("H1->H2, H1->X1", "easy"), ("z1->z2->z3, z1->x1, z2->x2, z3->x3", "hard")],
)
def test_any_start_of_a_chain(model, level):
    check_family("hmm-inference", model, level, count=2)


@pytest.mark.parametrize("model", ["ranges", "pair", "chain", "collider"])
def test_another_network_is_no_chain(model):
    check_family("hmm-inference", DIRECTED[model], "easy", "start of a hidden Markov model")


def test_elimination_over_three_states(tmp_path):
    question = 'query = "L=strong"\ngiven = ""\norder = "D, I, G"'
    found = keys(asked(tmp_path, "variable-elimination", STUDENT, question))
    # p(G) = 0.7 * (0.2, 0.34, 0.46) + 0.3 * (0.74, 0.168, 0.092)
    assert (found["factor-2"], found["factor-3"]) == (
        "(0.362, 0.2884, 0.3496)",
        "(0.497664, 0.502336)",
    )


def test_an_order_may_name_a_node_that_sums_to_one(tmp_path):
    question = 'query = "I=high"\ngiven = "G=C"\norder = "L, S, D"'
    found = keys(asked(tmp_path, "variable-elimination", STUDENT, question))
    assert (found["factor-1"], found["factor-2"]) == ("(1)", "(1, 1)")
    assert Fraction(found["posterior"]) == Fraction("0.0276") / Fraction("0.3496")


def test_a_marginal_may_be_a_product_of_what_is_left(tmp_path):
    question = 'query = "I=high"\ngiven = ""\norder = "S"'
    found = keys(asked(tmp_path, "variable-elimination", STUDENT, question))
    assert found == {"factor-1": "(1, 1)", "marginal": "(0.7, 0.3)"}


def test_named_states_are_typed_as_printed(tmp_path):
    question = 'given = "G=C, L=weak"\nmaximise_over = "D"'
    exercise = asked(tmp_path, "map-inference", STUDENT, question)
    # The best row weighs 0.4 * 0.7 * 0.7 * 0.95, out of 0.3496.
    assert Fraction(keys(exercise)["best-chance"]) == Fraction(1862, 3496)
    for typed in ("hard, low, 0", "(Hard, Low, 0)", "S=0, I=low, D=hard"):
        assert verdict(exercise, "best", typed) == "correct"
    assert verdict(exercise, "best", "hard, low, 1") == "incorrect"
    assert verdict(exercise, "partial", "hard") == "correct"
    assert r"(\text{hard}, \text{low}, 0)" in exercise.hints[3]


def test_a_fixed_problem_without_the_lesson_is_issued_with_a_warning(tmp_path):
    text = STUDENT + '[question]\ngiven = "G=C, L=weak"'
    exercise, warnings = posed(tmp_path, "map-inference", text)
    assert any("marginal-winners" in own for own in warnings)
    assert "are also best together" in exercise.solution


def test_drawn_evidence_leaves_something_to_maximise(tmp_path):
    model = """
        nodes.A.p = 0.4
        nodes.B = { parents = ["A"], p = { 0 = 0, 1 = 1 } }
        nodes.C = { parents = ["B"], p = { 0 = 0, 1 = 0.8 } }
    """
    # C=1, B=0 or A=0 would settle the rest. C=0 leaves 0.6 against 0.08, and B=1 or A=1 leaves C.
    found = (posed(tmp_path, "map-inference", model, seed=seed)[0] for seed in range(6))
    assert {keys(own)["best-chance"] for own in found} <= {"15/17", "4/5"}


def test_maxima_are_not_named_after_a_node():
    exercise = pgmquiz.generate("map-inference", model="mu->A->B", seed=0).exercises[0]
    assert "m_{1}" in exercise.solution
    assert r"\mu_" not in exercise.solution


def test_evidence_that_cannot_matter_is_warned_of(tmp_path):
    text = STUDENT + '[question]\nquery = "D=hard"\ngiven = "I=low"'
    assert any("bear on the query" in own for own in posed(tmp_path, "rejection-sampling", text)[1])


def test_a_conditional_with_three_states(tmp_path):
    question = 'query = "G=B"\ngiven = "D=easy, I=low, L=strong"\ncorrection = "D=hard"'
    found = keys(asked(tmp_path, "blanket-conditional", STUDENT, question))
    assert (found["weights"], found["conditional"]) == ("(0.27, 0.24, 0.003)", "80/171")
    assert Fraction(found["revised"]) == Fraction(150, 45 + 150 + 7)


def test_the_sample_of_the_sensor(tmp_path):
    question = "uniforms = [0.62, 0.07, 0.30, 0.41, 0.97]"
    found = keys(asked(tmp_path, "ancestral-sampling", SENSOR, question))
    assert (found["sample"], Fraction(found["chance"])) == ("(0, 1, 0, 1, 0)", Fraction(19, 16000))


def test_uniforms_go_in_the_order_of_the_file(tmp_path):
    question = "uniforms = [0.6, 0.2, 0.04, 0.5, 0.29]"
    exercise = asked(tmp_path, "ancestral-sampling", STUDENT, question)
    assert "includes its lower end" in exercise.statement
    assert verdict(exercise, "sample", "hard, low, 1, strong, B") == "correct"
    assert Fraction(keys(exercise)["chance"]) == Fraction("0.0021")  # .4 * .7 * .05 * .6 * .25


def test_a_sweep_over_named_states(tmp_path):
    question = """
        given = "I=low, S=0, L=strong"
        start = "D=hard, G=C"
        order = "G, D"
        uniforms = [0.1, 0.5]
    """
    exercise = asked(tmp_path, "gibbs-step", STUDENT, question)
    # G has the weights 0.045, 0.15 and 0.007, and becomes A. D then has 0.18 and 0.02.
    assert (keys(exercise)["step-1"], keys(exercise)["step-2"]) == ("45/202", "9/10")
    assert wrong(exercise, "step-2")["stale-state"] == "9/23"
    assert verdict(exercise, "state", "A, easy") == "correct"


def test_listed_samples_are_counted(tmp_path):
    model = 'nodes.A.p = 0.4\nnodes.B = { parents = ["A"], p = { 0 = 0.2, 1 = 0.7 } }'
    samples = '["A=1, B=1", "A=0, B=1", "A=1, B=0", "B=1, A=1", "A=0, B=0"]'
    question = f'query = "A=1"\ngiven = "B=1"\nsamples = {samples}'
    found = keys(asked(tmp_path, "rejection-sampling", model, question))
    assert [found[own] for own in ("kept", "estimate", "rate", "limit")] == [
        *("3", "2/3", "0.4", "7/10")
    ]


def test_rare_evidence_is_asked_as_written(tmp_path):
    text = STUDENT + '[question]\nquery = "D=hard"\ngiven = "G=C, L=strong"'
    exercise, warnings = posed(tmp_path, "rejection-sampling", text)
    assert keys(exercise)["rate"] == "0.003496"
    assert any("probability of 0.1" in own for own in warnings)


def test_written_claims_are_among_those_asked(tmp_path):
    exercise = asked(tmp_path, "concept-check", STUDENT, 'claims = ["D _|_ S", "D _|_ S | L"]')
    found = {part.prompt: part.answer for part in exercise.parts}
    assert found["$D$ and $S$ are independent when nothing is observed."] == "yes"
    assert found["$D$ and $S$ are independent given $L$."] == "no"


def test_the_constant_of_a_field_is_not_named_after_a_node():
    exercise = pgmquiz.generate("concept-check", model="X--Y--Z--W", seed=0).exercises[0]
    assert "a constant $C$" in exercise.statement


def test_spare_letters_avoid_the_nodes_and_each_other():
    assert spare_letters(["U", "K", "V_t", "N1"], "UVW") == {"U": "R", "V": "T", "W": "W"}
    assert spare_letter("urs", ["u", "r1", "s_t"]) == "k"


def test_the_umbrella_world(tmp_path):
    question = 'readings = "yes, yes"\nhidden_state = "rain"\nsmooth_at = 1'
    exercise = asked(tmp_path, "hmm-inference", UMBRELLA, question)
    found = keys(exercise)
    assert found["forward"] == "(0.3105, 0.041)"
    assert found["filtered"] == found["smoothed"] == "621/703"  # 0.883 in the book
    assert verdict(exercise, "path", "X2=rain, X1=rain") == "correct"
    assert r"p(X_1 = \text{rain} \mid e)" in exercise.parts[3].prompt
    assert not any("Z" in text for text in texts(exercise))


THIRD_DAY = UMBRELLA + (
    'X3 = { states = ["rain", "dry"], parents = ["X2"], p = { rain = [1, 0], dry = [0, 1] } }'
)


@pytest.mark.parametrize(
    ("family", "model", "question", "why"),
    [
        ("variable-elimination", STUDENT, 'query = "L=weak"\ngiven = ""\norder = "G"', "name D, I"),
        ("map-inference", STUDENT, 'given = ""', "at most 36 assignments"),
        ("blanket-conditional", STUDENT, 'query = "G=A"\ngiven = "L=weak"', "also name D, I"),
        ("ancestral-sampling", STUDENT, "uniforms = [0.1]", "one uniform number for each node"),
        ("ancestral-sampling", STUDENT, "uniforms = [1]", "below 1"),
        ("rejection-sampling", STUDENT, 'samples = ["D=easy", "D=hard"]', "every node"),
        ("gibbs-step", STUDENT, 'given = "S=1"\norder = "G"', "the evidence or the order"),
        ("concept-check", STUDENT, 'claims = ["D _|_ S, I"]', "one node on each side"),
        ("hmm-inference", UMBRELLA, 'readings = "yes, ye"', "no reading 'ye'"),
        ("hmm-inference", UMBRELLA, 'readings = "yes, no"\nsmooth_at = 2', "smooth_at"),
        ("hmm-inference", THIRD_DAY, 'readings = "yes, no"', "must repeat the tables"),
    ],
    ids=lambda value: value if len(value) < 25 and "\n" not in value else "",
)
def test_a_question_that_cannot_be_set_is_refused(tmp_path, family, model, question, why):
    with pytest.raises(GeneratorError, match=why):
        posed(tmp_path, family, f"{model}\n[question]\n{question}")


def test_signs_in_states_are_not_taken_for_markup(tmp_path):
    model = UMBRELLA.replace('"rain", "dry"', '"<5", ">5"')
    model = model.replace("rain =", '"<5" =').replace("dry =", '">5" =')
    exercise, _ = posed(
        tmp_path, "ancestral-sampling", model + "[question]\nuniforms=[0.1,0.8,0.1]"
    )
    assert r"X_2={<}\text{5} \mid X_1)$ | $p(X_2={>}\text{5}" in exercise.statement
    for typed in ("<5, >5, yes", "X1=<5, X2=>5, E1=yes"):
        assert verdict(exercise, "sample", typed) == "correct"


@pytest.mark.parametrize("family", ["ancestral-sampling", "hmm-inference"])
def test_a_state_that_is_a_sign_is_not_printed_as_a_bullet(tmp_path, family):
    model = UMBRELLA.replace('"rain", "dry"', '"+", "-"')
    exercise, _ = posed(tmp_path, family, model.replace("rain =", '"+" =').replace("dry =", "- ="))
    options = [own for part in exercise.parts for own in getattr(part, "options", ())]
    assert {block.kind for own in options for block in parse(own.text)} == {"paragraph"}


@pytest.mark.parametrize("family", ["concept-check", "hmm-structure"])
def test_junctions_may_be_named_by_their_arrows(family):
    token = IN_FORCE.set(Conventions(junctions="head-to-head"))
    try:
        exercises = pgmquiz.generate(family, 8, level="hard", seed=0).exercises
    finally:
        IN_FORCE.reset(token)
    plans = [own.solution.split("**(a)**")[0] for own in exercises]
    rules = [own.hints[1] for own in exercises if family == "concept-check"]
    text = " ".join(plans + rules)
    assert "head-to-head node" in text
    assert not re.search("collider|fork|a chain", text)


def test_an_lms_is_not_told_to_type_a_state_s_name():
    manifest = pgmquiz.generate("map-inference", seed=1, model=DIRECTED["named"])
    assert "by its name" in pgmquiz.render(manifest)
    assert "by its name" not in pgmquiz.render(manifest, "moodle", notify=len)


def test_states_that_look_like_python_keep_the_contract(tmp_path):
    (model := tmp_path / "chain.toml").write_text(
        """
        nodes.H1 = { states = ["True", "False"] }
        nodes.H2 = { states = ["True", "False"], parents = ["H1"] }
        nodes.X1 = { states = ["None", "Mild"], parents = ["H1"] }
        """
    )
    check_family("hmm-inference", model, "easy", count=2)
