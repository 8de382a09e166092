"""Known answers of inference and denoising, from standard course exercises."""

import json
from fractions import Fraction as F

import pytest
import sympy
from support import DATA, agreement_field, sensor

from pgmquiz import BayesNet, RandomField, load_model, solve
from pgmquiz.solver.denoising import Denoiser, image
from pgmquiz.solver.errors import show_event
from pgmquiz.solver.graphs.separation import separation
from pgmquiz.solver.graphs.undirected import grid_graph
from pgmquiz.solver.inference.blanket import blanket_conditional
from pgmquiz.solver.inference.dependence import is_independent, mutual_information
from pgmquiz.solver.inference.elimination import partition_function, probability
from pgmquiz.solver.inference.enumeration import enumerate_posterior, weight_table
from pgmquiz.solver.inference.ising import Ising
from pgmquiz.solver.inference.propagation import sum_product
from pgmquiz.solver.inference.sampling import ancestral_sample

CASES = {
    case["id"]: case
    for case in map(json.loads, (DATA / "reference-problems.jsonl").read_text().splitlines())
}


def model_of(name):
    given = CASES[name]["model"]
    if "edges" in given:
        return load_model(", ".join(map("->".join, given["edges"])))
    if "factors" in given:
        return RandomField(
            given["variables"], [(f["scope"], f["values"]) for f in given["factors"]]
        )
    parents, rows = ({n: t[key] for n, t in given["cpts"].items()} for key in ("parents", "rows"))
    return BayesNet(given["variables"], parents, rows)


@pytest.mark.parametrize("name", CASES)
def test_stored_cases_by_both_algorithms(name):
    model = model_of(name)
    for query in CASES[name]["queries"]:
        if "separated" in query:
            sides = query["a"], query["b"], query["given"]
            text = "{} _|_ {} | {}".format(*map(", ".join, sides))
            assert solve(model, text).value is query["separated"]
            assert separation(model.graph, *sides).value is query["separated"]
        elif "quantity" in query:
            assert solve(model, "Z").value == weight_table(model).total == F(query["exact"])
        else:
            events = query["target"], query["evidence"]
            text = "P({} | {})".format(*map(show_event, events))
            assert solve(model, text).value == F(query["exact"])
            assert enumerate_posterior(model, *events).value == F(query["exact"])


def test_sample_sensor():
    sample = ancestral_sample(sensor(), ["0.62", "0.07", "0.30", "0.41", "0.97"])
    assert (*sample.value.items(), sample.probability) == (*zip("WRLFS", "01010"), F(19, 16000))  # noqa: B905


def test_sample_greenhouse_branches():
    branches = zip("abcde", ["0.5", "0.7", "0.5", "0.8", "0.95"], strict=True)
    net = BayesNet.binary({node: ([], [chance]) for node, chance in branches})
    assert ancestral_sample(net, [0] * 5).probability == F(133, 1000)


def test_sensor_joint_against_the_product_of_marginals():
    joint = probability(sensor(), dict.fromkeys("LFS", "1"))
    apart = sympy.prod(probability(sensor(), {node: "1"}) for node in "LFS")
    assert (round(float(apart), 6), round(float(joint / apart), 2)) == (0.002315, 37.14)


def test_thermometers_and_collider_proof():
    assert is_independent(model_of("thermometers"), "a", "b", "c")
    assert not is_independent(model_of("thermometers"), "a", "b")
    assert is_independent(model_of("lamp"), ["C1"], ["C2"])
    assert not is_independent(model_of("lamp"), ["C1"], ["C2"], ["Lamp"])


def test_a_confirmed_cause_can_strengthen_the_other():
    fair = ([], ["1/2"])
    net = BayesNet.binary({"a": fair, "b": fair, "c": (["a", "b"], [0.1, 0.1, 0.1, 0.9])})
    assert solve(net, "P(a=1 | c=1)").value == F(5, 6)
    assert solve(net, "P(a=1 | c=1, b=1)").value == F(9, 10)


@pytest.mark.parametrize(
    ("node", "given", "either", "chance"),
    [
        ("L", {"W": "1", "R": "0", "F": "1"}, "S", F(135, 152)),
        ("F", {"L": "0", "R": "1", "S": "0"}, "W", F(5, 104)),
        ("F", {"L": "0", "R": "1", "S": "1"}, "W", F(95, 96)),
    ],
)
def test_mb_battery_and_mb_packet(node, given, either, chance):
    for state in "01":
        assert blanket_conditional(sensor(), node, given | {either: state}).value["1"] == chance


def test_email_pair():
    net = model_of("email")
    assert round(float(solve(net, "I(x1; x3)").value), 5) == 0.08403
    assert round(float(mutual_information(net, ["x1"], ["x3"], base=None)), 5) == 0.05825
    assert solve(net, "I(x1; x3 | y)").value == 0


def test_rescale():
    field = agreement_field(["12", "23"], same=3).rescaled({0: 10, 1: 10})
    assert partition_function(field) == 3200
    assert solve(field, "P(x1=1, x2=1, x3=1)").value == F(9, 32)


def test_ising():
    ising, e = Ising(grid_graph(2, 2)), sympy.E
    z = ising.partition_function().value
    assert z == 2 * e**4 + 12 + 2 * e**-4
    assert round(float(z), 5) == 121.23293
    aligned = 2 * ising.probability(dict.fromkeys(ising.graph.nodes, 1)).value
    assert round(float(aligned), 6) == 0.900715
    assert ising.probability({"x1": 1}).value == sympy.Rational(1, 2)
    # Wrapping the grid round doubles each edge.
    assert round(float(Ising(ising.graph, beta=2).partition_function().value), 3) == 5973.917


def test_bp_chain():
    passed = sum_product(model_of("bp-chain"))
    assert passed.messages[0, "X2"].values == passed.messages[1, "X2"].values == [6, 6]
    assert (passed.total, passed.marginal("X2")) == (72, {"0": F(1, 2), "1": F(1, 2)})


def test_pixel_edge():
    vote = Denoiser("WBW/BBB").vote("WBW/BBB", (1, 2))
    assert (sorted(vote.neighbours), vote.value, vote.new) == ([-1, 1, 1], F(-1, 2), -1)


def test_pixel_inner():
    vote = Denoiser("WWW/WBW/WBW").vote("WWW/WBW/WBW", (2, 2))
    assert (vote.value, vote.new, vote.energy_change) == (F(1, 2), 1, -1)


def test_image_2x2():
    denoiser = Denoiser("WW/WB")
    assert [denoiser.energy(x).value for x in ("WW/WB", "WW/WW")] == [-6, -7]
    assert denoiser.lowest_energy() == (image("WW/WW"),)
    assert denoiser.odds("WW/WW", "WW/WB") == sympy.E
    assert denoiser.vote("WW/WB", (2, 2)).value == F(1, 2)


def test_image_4x4():
    denoiser = Denoiser("BBWW/WBWW/BBBW/BBWW")
    first, idle = denoiser.sweeps()
    assert denoiser.energy(denoiser.reading).value == -30
    assert [(f.vote.pixel, f.energy) for f in first.frames] == [((2, 1), -33), ((3, 3), -34)]
    assert first.frames[0].image == image("BBWW/BBWW/BBBW/BBWW")
    assert (idle.changes, idle.after) == ((), image("BBWW " * 4))


def test_image_5x5():
    denoiser = Denoiser("WBWWB/BBWBW/BBBWW/BBWWW/BBWWW")
    sweeps = denoiser.sweeps()
    assert denoiser.energy(denoiser.reading).value == F("-47.5")
    assert [sweep.energy for sweep in sweeps] == [F("-51.5"), F("-55.5"), F("-55.5")]
    assert [sweep.after[1][2] for sweep in sweeps] == [-1, 1, 1]
