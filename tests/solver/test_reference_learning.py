"""Known answers of learning, from standard course exercises."""

from fractions import Fraction as F

import pytest
import sympy
from support import arrows

from pgmquiz import BayesNet
from pgmquiz.solver.errors import TooLarge, Undefined
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.inference.hmm import hmm_graph, hmm_sharing
from pgmquiz.solver.learning.counting import beta_pseudo_counts, fit
from pgmquiz.solver.learning.em import coin_mixture, coin_rows, em
from pgmquiz.solver.learning.gaussian import GaussianClassifier, Normal, fit_gaussian
from pgmquiz.solver.learning.likelihood import likelihood
from pgmquiz.solver.learning.naive_bayes import classify, fit_naive_bayes

STATES = {"G": "dc", "A": "01", "R": "12345", "R1": "12345", "R2": "12345"}
ONE, TWO, FORK = Dag({"R": ()}), arrows("G>R"), arrows("G>R1 G>R2")
X = sympy.Symbol("x")
HALF = {"1": "1/2", "2": "1/2"}


def table(nodes, text):
    return [dict(zip(nodes.split(), row, strict=True)) for row in text.split()]


def row(fitted, node, **given):
    counted = fitted.row(node, given)
    return {s: str(counted.estimate(s)) for s in counted.counts if counted.estimate(s)}


def from_counts(*classes):
    """Rows in which each class has a size, then so many ones in each feature."""
    return [
        {"y": str(label), **{f"x{j}": "01"[i < n] for j, n in enumerate(ones, start=1)}}
        for label, (size, *ones) in enumerate(classes, start=1)
        for i in range(size)
    ]


def bernoulli(rows, **smoothing):
    states = dict.fromkeys(rows[0], "01") | {"y": sorted({own["y"] for own in rows})}
    return fit_naive_bayes(states, "y", rows, **smoothing)


def classified(fitted, bits):
    return classify(fitted.network, "y", {f"x{j}": bit for j, bit in enumerate(bits, start=1)})


def scores(result):
    return [str(score.value) for score in result.scores.values()]


EMAIL = from_counts((4, 3, 3, 3), (6, 1, 3, 1))


def test_email_fit():
    net = bernoulli(EMAIL).network
    assert round(float(likelihood(net, EMAIL).log), 4) == -23.0438
    rival = bernoulli(from_counts((4, 2, 3, 3), (6, 1, 3, 1))).network
    assert round(float(likelihood(rival, EMAIL).log), 4) == -23.5670


@pytest.mark.parametrize(
    ("classes", "bits", "joint", "posterior", "best"),
    [
        (((4, 3, 3, 3), (6, 1, 3, 1)), "101", ["9/160", "1/120"], "27/31", "1"),
        (((4, 3, 3, 3), (6, 1, 3, 1)), "010", ["3/160", "5/24"], "9/109", "2"),
        (((3, 2, 2), (5, 1, 1)), "10", ["1/12", "1/10"], "5/11", "2"),
        (((10, 8, 3), (10, 2, 6)), "11", ["3/25", "3/50"], "2/3", "1"),
        (((5, 4, 3, 1), (7, 1, 2, 5)), "110", ["4/25", "1/147"], "588/613", "1"),
        (((4, 3, 3, 2), (6, 1, 1, 3)), "01", ["3/40", "1/12"], "9/19", "2"),
    ],
    ids=["email 101", "email 010", "two-alarms", "given-rates", "three-alarms", "pipe"],
)
def test_classification(classes, bits, joint, posterior, best):
    result = classified(bernoulli(from_counts(*classes)), bits)
    assert (scores(result), str(result.posterior("1")), result.best) == (joint, posterior, (best,))


@pytest.mark.parametrize(
    ("first", "second", "posterior"),
    [
        (("4/5", "1/4", "1/5"), ("1/7", "2/7", "5/7"), "49/54"),
        (("4/5", "3/5", "4/5"), ("1/7", "2/7", "2/7"), "294/419"),
        (("4/5", "1/4", "4/5"), ("1/7", "2/7", "2/7"), "49/99"),
    ],
)
def test_three_alarms_with_planted_errors(first, second, posterior):
    rates = {f"x{j}": (["y"], pair) for j, pair in enumerate(zip(first, second, strict=True))}
    net = BayesNet.binary({"y": ([], ["7/12"]), **rates})
    assert classify(net, "y", dict(zip(rates, "110", strict=True))).posterior("0") == F(posterior)


def test_email_zero():
    rows = from_counts((4, 3, 3, 4), (6, 1, 3, 1))
    assert classified(bernoulli(rows), "110").posterior("1") == 0
    smoothed = bernoulli(rows, pseudo=beta_pseudo_counts(2, 2, mode=True))
    assert [row(smoothed, f"x{j}", y="1")["1"] for j in "123"] == ["2/3", "2/3", "5/6"]
    assert classified(smoothed, "110").posterior("1") == F(128, 371)
    assert classified(bernoulli(rows, pseudo=1, share_pseudo=1), "110").posterior("1") == F(
        320, 887
    )


def test_link_rate_and_drones():
    assert row(bernoulli(from_counts((10, 8), (30, 6))), "x1", y="1")["1"] == "4/5"
    drones = bernoulli(from_counts((10, 1), (6, 3), (4, 3)))
    assert drones.row("y").total == 20  # the Lagrange multiplier
    assert list(row(drones, "y").values()) == ["1/2", "3/10", "1/5"]
    assert [row(drones, "x1", y=label)["1"] for label in "123"] == ["1/10", "1/2", "3/4"]


def test_motors():
    cases = {"1": [(40, 2), (42, 3), (44, 3), (46, 4)], "2": [(48, 5), (50, 6), (52, 7), (54, 6)]}
    model = fit_gaussian(cases).classifier
    fitted = [(n.mean, n.variance) for own in model.normals.values() for n in own]
    assert fitted == [(43, 5), (3, F(1, 2)), (51, 5), (6, F(1, 2))]
    assert model.log_odds((46, 5), "2", "1").distances == (F(-8, 5), 3)
    assert model.posterior((46, 5), "2") == 1 / (1 + sympy.exp(sympy.Rational(-7, 5)))
    assert model.best((46, 5)) == ("2",)
    unbiased = fit_gaussian(cases, unbiased=True).classifier
    assert round(float(unbiased.posterior((46, 5), "2")), 5) == 0.74077


def test_two_widths():
    normals = {"1": [Normal(10, 4)], "2": [Normal(16, 1)]}
    model = GaussianClassifier(HALF, normals)
    assert [round(float(n.density(14)), 5) for [n] in normals.values()] == [0.02700, 0.05399]
    assert model.posterior([14], "2") == F(2, 3)
    assert round(float(model.posterior([13], "1")), 5) == 0.93595


def test_shared_variance():
    model = GaussianClassifier(HALF, {"1": [Normal(0, 1)], "2": [Normal(2, 1)]})
    assert model.log_odds([X], "2", "1").value == 2 * X - 2
    assert (model.posterior([1], "2"), model.best([1])) == (F(1, 2), ("1", "2"))


def test_sample_mixture():
    model = GaussianClassifier({"1": 0.3, "2": 0.7}, {"1": [Normal(0, 1)], "2": [Normal(4, 1)]})
    assert model.log_odds([X], "2", "1").value == 4 * X - 8 + sympy.log(7) - sympy.log(3)
    drawn, x = model.sample("0.3", ["-0.5"])
    assert (drawn.state, x) == ("2", [F(7, 2)])


def test_fit_one_and_fit_two():
    fitted = fit(ONE, STATES, table("R", "1 3 4 4 4 4 4 5 5 5"))
    assert row(fitted, "R") == {"1": "1/10", "3": "1/10", "4": "1/2", "5": "3/10"}
    fitted = fit(TWO, STATES, table("G R", "d4 d4 d5 c1 c5"))
    assert row(fitted, "G")["d"] == "3/5"
    assert row(fitted, "R", G="d") == {"4": "2/3", "5": "1/3"}
    assert row(fitted, "R", G="c") == {"1": "1/2", "5": "1/2"}


def test_fit_collider_and_mle_row():
    fitted = fit(arrows("G>R A>R"), STATES, table("G A R", "d03 d15 d01 c05 c14"))
    assert row(fitted, "G")["d"] == row(fitted, "A")["0"] == "3/5"
    rows = [row(fitted, "R", G=genre, A=award) for genre, award in ["d0", "d1", "c0", "c1"]]
    assert rows == [{"1": "1/2", "3": "1/2"}, {"5": "1"}, {"5": "1"}, {"4": "1"}]


def test_fit_fork_and_fit_shared():
    rows = table("G R1 R2", "d45 d44 d53 c12 c54")
    apart, shared = fit(FORK, STATES, rows), fit(FORK, STATES, rows, shared=[["R1", "R2"]])
    assert row(apart, "R1", G="d") == {"4": "2/3", "5": "1/3"}
    assert row(apart, "R1", G="c") == dict.fromkeys("15", "1/2")
    assert row(apart, "R2", G="d") == dict.fromkeys("345", "1/3")
    assert row(apart, "R2", G="c") == dict.fromkeys("24", "1/2")
    assert row(shared, "R2", G="d") == {"3": "1/6", "4": "1/2", "5": "1/3"}
    assert row(shared, "R1", G="c") == dict.fromkeys("1245", "1/4")
    assert [sum(len(f.tables[group[0]]) for group in f.groups) for f in (apart, shared)] == [5, 3]


def test_fit_hmm():
    graph, rows = hmm_graph(3), table("Z1 Z2 Z3 X1 X2 X3", "010010 000111")
    fitted = fit(graph, dict.fromkeys(graph.nodes, "01"), rows, shared=hmm_sharing(3))
    assert row(fitted, "Z1") == row(fitted, "Z3", Z2="1") == {"0": "1"}
    assert row(fitted, "Z2", Z1="0")["0"] == "2/3"
    assert [row(fitted, "X2", Z2=state)["1"] for state in "01"] == ["3/5", "1"]


@pytest.mark.parametrize(
    ("graph", "rows", "value"),
    [(ONE, table("R", "1 5 5"), F(4, 27)), (TWO, table("G R", "d4 d5 c5"), F(1, 27))],
)
def test_mle_one_and_mle_two(graph, rows, value):
    assert likelihood(fit(graph, STATES, rows).network, rows).value == value


@pytest.mark.parametrize(
    ("data", "pseudo", "four", "two"),
    [
        ("1 4", 0, "1/2", "0"),
        ("1 4", 1, "2/7", "1/7"),
        ("1 4", 20, "7/34", "10/51"),
        ("4 " * 1000, 20, "51/55", "1/55"),
    ],
    ids=["none", "one", "twenty", "outweighed"],
)
def test_laplace(data, pseudo, four, two):
    counted = fit(ONE, STATES, table("R", data), pseudo).row("R")
    assert (counted.estimate("4"), counted.estimate("2")) == (F(four), F(two))


def test_an_unseen_parent_value_is_undefined():
    fitted = fit(TWO, STATES, table("G R", "d4 d5"))
    assert [own.given for own in fitted.undefined] == [{"G": "c"}]
    assert row(fitted, "R", G="d") == {"4": "1/2", "5": "1/2"}
    with pytest.raises(Undefined, match=r"R is undefined \(0/0\), because no row has G=c"):
        _ = fitted.network


def ratings(data, iterations, one_given_d="3/5", places=None):
    own = [(F(one_given_d), 1 - F(one_given_d)), (1 - F(one_given_d), F(one_given_d))]
    states, rows = {"G": "dc", "R1": "12", "R2": "12"}, {"G": [[0.5, 0.5]], "R1": own, "R2": own}
    start = BayesNet(states, FORK.parents, rows, shared=[["R1", "R2"]])
    nodes = "G R1 R2" if data[0].isalpha() else "R1 R2"
    return em(start, table(nodes, data), iterations, places)


def learned(step):
    net = step.after
    return net.row("G", {})["d"], net.row("R1", {"G": "d"})["1"], net.row("R2", {"G": "c"})["2"]


def test_em_labelled():
    assert learned(ratings("d11 c22", 1)[0]) == (F(1, 2), 1, 1)


def test_em_clean():
    steps = ratings("11 22", 5)
    assert [e.completions[0][1] for e in steps[0].expectations] == [F(9, 13), F(4, 13)]
    exact = [F(9, 13), F(81, 97), F(6561, 6817)]
    assert list(map(learned, steps[:3])) == [(F(1, 2), p, p) for p in exact]
    assert [round(float(learned(step)[1]), 6) for step in steps[3:]] == [0.998480, 0.999998]
    logs = steps[0].likelihood_before.log, steps[0].likelihood_after.log
    assert [round(float(log), 5) for log in logs] == [-2.69415, -2.49667]
    assert ratings("11 22", 100, places=30)[-1].likelihood_after.log == -2 * sympy.log(2)


def test_em_mixed():
    data = "11 11 11 11 22 22 12 21"
    assert learned(ratings(data, 1)[0]) == (F(57, 104), F(85, 114), F(49, 94))
    tenth = learned(ratings(data, 10, places=30)[-1])
    assert [round(float(value), 5) for value in tenth] == [0.56922, 0.91240, 0.75476]
    with pytest.raises(TooLarge, match="at most 5 iterations can be exact; pass places"):
        ratings(data, 10)


def test_exact_em_stops_before_its_fractions_explode():
    start, rows = coin_mixture([0.5, 0.5], [0.4, 0.6], 10), coin_rows([5, 9, 8, 4, 7], 10)
    with pytest.raises(TooLarge, match="only 2 iterations can be exact"):
        em(start, rows, 5)
    exact, rounded = (em(start, rows, 2, places)[-1].after for places in (None, 30))
    gaps = map(F.__sub__, exact.tables["flip1"].values, rounded.tables["flip1"].values, strict=True)
    assert 0 < max(map(abs, gaps)) < F(1, 10**29)


def test_em_symmetric():
    last = ratings("11 22", 3, one_given_d="1/2")[-1]
    assert (learned(last), last.likelihood_after.log) == ((F(1, 2),) * 3, -4 * sympy.log(2))


def test_em_coins():
    steps = em(coin_mixture([0.5, 0.5], [0.4, 0.6], 1), coin_rows([1] * 124 + [0] * 76, 1), 2)
    for step in steps:
        heads = [step.after.row("flip1", {"coin": coin})["1"] for coin in "12"]
        assert [step.after.row("coin", {})["1"], *heads] == [F(119, 250), F(62, 119), F(93, 131)]
    truth = coin_mixture([0.3, 0.7], [0.2, 0.8], 1)
    assert likelihood(truth, coin_rows([1], 1)).value == F(31, 50)
