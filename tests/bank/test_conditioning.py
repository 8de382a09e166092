"""The families on conditioning, and the exam question, pose problems with known answers."""

import re
from collections import Counter
from fractions import Fraction
from math import log2

import pytest
from support import SENSOR_STORY, arrows, keys, sensor, variants, wrong

from pgmquiz.bank.conditioning import (
    bayes_rule,
    independence_check,
    mutual_information,
    posterior,
    three_nodes,
)
from pgmquiz.bank.conditioning.feature_pairs import class_network
from pgmquiz.bank.review import exam_question
from pgmquiz.bank.separation.d_separation import Claim
from pgmquiz.bank.stories import classes, detectors, gates
from pgmquiz.bank.stories.two_causes import Happening, TwoCauses
from pgmquiz.generator.engine import issue
from pgmquiz.solver.models import BayesNet

LEVELS = ["easy", "medium", "hard"]
SERVER_STORY = TwoCauses(
    "Why did the server stop?",
    "A server can stop because of a power glitch or because of an update.",
    cause=Happening("G", "the power had a glitch"),
    rival=Happening("U", "an update ran", "no update ran"),
    effect=Happening("P", "the server has stopped"),
    risk=Happening("T", "there was a thunderstorm"),
    sign=Happening("K", "a ticket was raised"),
    second_sign=Happening("M", "the monitor is red"),
)
SERVER_TABLES = {
    "G": ([], ["0.1"]),
    "U": ([], ["0.1"]),
    "P": (["G", "U"], ["0.001", "0.3", "0.05", "0.95"]),
}


def test_posterior_in_the_sensor():
    exercise = issue("posterior", posterior.Scene(sensor(), {"L": "1"}, {"F": "1"}))
    assert keys(exercise) == {
        "row": "0.02025",  # 0.5 * 0.9 * 0.05 * 0.9
        "joint": "0.0905",
        "evidence": "0.1517",
        "posterior": "905/1517",
    }
    assert Fraction(wrong(exercise, "posterior")["sum-over-evidence"]) == Fraction("0.1")
    assert Fraction(wrong(exercise, "posterior")["skip-normalising"]) == Fraction("0.0905")
    assert wrong(exercise, "row") == {"drop-prior": "0.045", "entry-for-zero": "0.00225"}


@pytest.mark.parametrize(
    ("given", "expected"), [({}, "1400/4181"), ({"U": "0"}, "50/59"), ({"U": "1"}, "19/73")]
)
def test_posterior_in_the_server(given, expected):
    scene = posterior.Scene(BayesNet.binary(SERVER_TABLES), {"G": "1"}, {"P": "1", **given})
    assert keys(issue("posterior", scene))["posterior"] == expected


def test_fire():
    story = detectors.STORIES[0]._replace(
        condition=Happening("F", "there is a fire"),
        outcome=Happening("A", "the alarm rings", "the alarm is silent"),
    )
    net = BayesNet.binary({"F": ([], ["0.01"]), "A": (["F"], ["0.05", "0.9"])})
    exercise = issue("bayes-rule", bayes_rule.Scene(story, net, "F"))
    # With no alarm: 0.001 / (0.001 + 0.9405).
    assert list(keys(exercise).values()) == ["0.009", "0.0585", "2/13", "2/1883"]
    assert wrong(exercise, "posterior")["reverse-conditional"] == "9/10"
    assert wrong(exercise, "posterior")["ignore-base-rate"] == "18/19"


@pytest.mark.filterwarnings("ignore:bayes-rule")
def test_lamp():
    coins = tuple(
        Happening(f"C{n}", f"coin {n} shows heads", f"coin {n} shows tails") for n in "12"
    )
    lamp = Happening("L", "the lamp is lit")
    story = gates.Gate("A lamp", "Either head lights the lamp.", coins, lamp, any, (50, 50))
    scene = bayes_rule.Scene(story, bayes_rule.gate_network(story, ["1/2", "1/2"]), "C2", "C1")
    assert list(keys(issue("bayes-rule", scene)).values()) == ["0.5", "0.75", "2/3", "1/2", "1"]


def test_sensor_chain():
    # The radio is summed out of the last table: 0.9 * 0.02 + 0.1 * 0.5, and 0.9 * 0.9 + 0.1 * 0.95.
    net = BayesNet.binary(
        {"W": ([], ["0.5"]), "L": (["W"], ["0.05", "0.15"]), "F": (["L"], ["0.068", "0.905"])}
    )
    scene = three_nodes.Scene(SENSOR_STORY, net, "W", "L", "F", uses_independence=True)
    exercise = issue("three-nodes", scene)
    assert list(keys(exercise).values()) == ["A", "no", "yes", "0.1517", "0.19355", "0.905"]
    assert wrong(exercise, "after")["no-arrow-independent"] == "0.1517"


def test_server_collider():
    scene = three_nodes.Scene(SERVER_STORY, BayesNet.binary(SERVER_TABLES), "U", "P", "G")
    exercise = issue("three-nodes", scene)
    assert list(keys(exercise).values()) == ["C", "yes", "no", "1400/4181", "19/73"]
    assert exercise.grade({"shape": "v-structure"}).parts["shape"].verdict == "correct"


def test_thermometers():
    reading = ["c"], ["0.2", "0.9"]
    net = BayesNet.binary({"c": ([], ["0.5"]), "a": reading, "b": reading})
    exercise = issue("independence-check", independence_check.Scene(net, "a", "b", "c"))
    assert list(keys(exercise).values()) == [
        *("0.425", "(0.55, 0.55)", "no", "(0.04, 0.81)", "yes", "B")
    ]
    assert wrong(exercise, "joint") == {"conditional-implies-marginal": "0.3025"}


def test_two_routes_that_cancel():
    # p(Y=1 | X=0) = 0.8 * 0.3 + 0.2 * 0.8 = 0.4, and p(Y=1 | X=1) = 0.2 * 0.8 + 0.8 * 0.3 too.
    tables = {"Z": ([], ["0.5"]), "X": (["Z"], ["0.2", "0.8"])}
    net = BayesNet.binary({**tables, "Y": (["Z", "X"], ["0.3", "0.8", "0.8", "0.3"])})
    exercise = issue("independence-check", independence_check.Scene(net))
    assert [keys(exercise)[part] for part in ("marginal", "conditional", "graph")] == [
        *("yes", "no", "D")
    ]
    assert wrong(exercise, "marginal") == {"unblocked-means-dependent": "no"}


@pytest.mark.parametrize("level", LEVELS)
def test_independence_verdicts_are_balanced(level):
    exercises = variants("independence-check", level, 200).exercises
    holds = Counter(part for e in exercises for part, key in keys(e).items() if key == "yes")
    assert 80 <= holds["marginal"] <= 120
    assert 80 <= holds["conditional"] <= 120
    caught = [m.id for e in exercises for part in e.parts for m in part.mistakes]
    assert level == "easy" or caught.count("unblocked-means-dependent") >= 40


def test_one_joint_table_is_one_problem_whatever_network_gave_it():
    noisy = ["0.2", "0.8"]
    fork = {"Z": ([], ["0.5"]), "X": (["Z"], noisy), "Y": (["Z"], noisy)}
    chain = {"Z": (["X"], noisy), "X": ([], ["0.5"]), "Y": (["Z"], noisy)}
    for shown, count in ((False, 1), (True, 2)):
        nets = map(BayesNet.binary, (fork, chain))
        scenes = [independence_check.Scene(net, shows_network=shown) for net in nets]
        assert len({independence_check.pose(scene).identity for scene in scenes}) == count


def test_renaming_the_inputs_of_a_gate_makes_no_new_problem():
    story = gates.STORIES[0]
    first, second, third = (own.node for own in story.inputs)
    scenes = [
        bayes_rule.Scene(story, bayes_rule.gate_network(story, chances), *named)
        for chances, named in (
            (["0.1", "0.2", "0.3"], (first, second)),
            (["0.3", "0.2", "0.1"], (third, second)),
            (["0.3", "0.2", "0.1"], (first, second)),
        )
    ]
    one, renamed, other = (bayes_rule.pose(scene).identity for scene in scenes)
    assert one == renamed != other


def test_email_pair():
    story, rates = classes.STORIES[0], [Fraction(3, 4), Fraction(1, 6)]
    net = class_network([Fraction(2, 5), Fraction(3, 5)], [rates, rates])
    scene = mutual_information.Scene(story, story.features[:2], net, story.classes[:2], True)
    exercise = issue("mutual-information", scene)
    found = {part.id: part.key for part in exercise.parts}
    assert keys(exercise)["joint"] == "53/120, 19/120; 19/120, 29/120"
    assert keys(exercise)["marginals"] == "(0.4, 0.4)"
    assert float(found["information"]) == pytest.approx(0.08403, abs=5e-6)
    assert found["conditional"] == 0
    assert wrong(exercise, "joint")["features-independent"] == "0.36, 0.24; 0.24, 0.16"
    assert wrong(exercise, "information")["features-independent"] == "0"
    nats = float(wrong(exercise, "information")["information-in-nats"])
    assert nats == pytest.approx(0.05825, abs=5e-6)


@pytest.mark.parametrize("level", LEVELS)
def test_four_figures_of_working_are_enough_for_the_information(level):
    def kept(value):
        return float(f"{float(value):.4g}")

    for exercise in variants("mutual-information", level).exercises:
        rows = exercise.parts[0].key
        total = sum(
            kept(cell * kept(log2(kept(cell / kept(sum(row) * sum(column))))))
            for row in rows
            for cell, column in zip(row, zip(*rows, strict=True), strict=True)
        )
        result = exercise.grade({"information": f"{total:#.3g}"}).parts["information"]
        assert result.verdict == "correct"


@pytest.mark.parametrize("level", LEVELS)
def test_five_figures_are_enough_by_way_of_entropies(level):
    def entropy(chances):
        return float(f"{-sum(float(f'{own * log2(own):.5g}') for own in chances):.5g}")

    for exercise in variants("mutual-information", level).exercises:
        rows = exercise.parts[0].key
        apart = entropy(map(sum, rows)) + entropy(map(sum, zip(*rows, strict=True)))
        typed = f"{apart - entropy([*rows[0], *rows[1]]):#.3g}"
        assert exercise.grade({"information": typed}).parts["information"].verdict == "correct"


@pytest.mark.parametrize("level", LEVELS)
def test_the_exam_prints_no_factor_of_the_product(level):
    for exercise in variants("exam-question", level).exercises:
        assert "p(" not in exercise.statement


def test_server_exam():
    claims = [Claim(("G",), ("U",)), Claim(("G",), ("U",), ("M",)), Claim(("K",), ("M",), ("P",))]
    dag, net = arrows("G>P U>P P>K P>M"), BayesNet.binary(SERVER_TABLES)
    exercise = issue(
        "exam-question", exam_question.Scene(SERVER_STORY, dag, net, claims, "U", rules_out=True)
    )
    product, *others = keys(exercise).values()
    assert set(re.findall(r"\((.*?)\)", product)) == {"G", "U", "P | G, U", "K | P", "M | P"}
    assert others == ["10", "yes", "no", "yes", "{G, P}", "0.04181", "1400/4181", "19/73", "50/59"]
    assert "32 - 1 = 31" in exercise.solution
