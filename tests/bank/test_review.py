"""Claims whose verdicts and witnesses are known from elsewhere, or were worked by hand."""

from collections import Counter

import pytest
from support import agreement_field, keys, sensor, wrong

from pgmquiz.bank.family import Rejected
from pgmquiz.bank.review import concept_check
from pgmquiz.bank.review.independence_claims import Independent, Reversible, Shielded
from pgmquiz.bank.review.inference_claims import BeliefsExact, SameCost
from pgmquiz.bank.review.table_claims import Readable, ScalesZ, SurvivesScaling, Unaffected
from pgmquiz.bank.rng import Rng
from pgmquiz.generator.engine import issue
from pgmquiz.solver.models import BayesNet


def judged(model, *claims):
    exercise = issue("concept-check", concept_check.Scene(model, claims))
    return exercise, " ".join(keys(exercise).values())


def test_email_pair():
    rates = (["y"], ["1/6", "3/4"])
    net = BayesNet.binary({"y": ([], ["2/5"]), "x1": rates, "x3": rates})
    exercise, verdicts = judged(net, Independent("x1", "x3"), Independent("x1", "x3", ("y",)))
    assert verdicts == "no yes"
    assert r"p(x_1=1, x_3=1) \approx 0.2417" in exercise.solution
    assert r"p(x_1=1)\,p(x_3=1) = 0.16" in exercise.solution
    assert wrong(exercise, "claim-1") == {"conditional-implies-marginal": "yes"}
    assert exercise.grade({"claim-1": "False", "claim-2": "independent"}).score == 1


def test_rescale_and_read_a_chain():
    exercise, verdicts = judged(
        agreement_field(["12", "23"], same=3),
        ScalesZ((0, 1), 10, growth=100),
        ScalesZ((0, 1), 10, growth=1),
        SurvivesScaling(0, 10, "x3"),
        SurvivesScaling(0, 10, "x3", only="x1"),
        SurvivesScaling(0, 10, "x3", only="x1", given=("x2",)),
        Independent("x1", "x3", ("x2",)),
        Readable("x1", ("x2",)),
    )
    assert verdicts == "yes no yes no yes yes yes"
    assert "from $32$ to $3200$" in exercise.solution
    assert wrong(exercise, "claim-3") == {"scale-matters": "no"}


def test_sensor():
    exercise, verdicts = judged(
        sensor(),
        Independent("L", "R"),
        Independent("L", "R", ("S",)),
        Shielded("L", ("W", "F")),
        Shielded("L", ("W", "R", "F")),
        Reversible("W", "L"),
        Reversible("F", "S"),
        Unaffected("S", "F"),
        Unaffected("W", "F"),
        Readable("W", ("L",)),
        BeliefsExact(),
    )
    assert verdicts == "yes no no yes yes no yes no no yes"
    assert wrong(exercise, "claim-2") == {"ignore-descendants": "yes"}
    assert "p(F=1) = 0.1517" in exercise.solution
    assert r"p(W=1 \mid L=1) = 0.75" in exercise.solution


def test_a_diamond_misleads_sum_product_until_its_loop_is_cut():
    # B and C agree with probability 0.82, but the messages take them as independent coins.
    copy = (["A"], ["0.1", "0.9"])
    agree = (["B", "C"], ["0.9", "0.1", "0.1", "0.9"])
    exercise, verdicts = judged(
        BayesNet.binary(
            {"A": ([], ["0.5"]), "B": copy, "C": copy, "D": agree, "E": (["D"], ["0.2", "0.7"])}
        ),
        Independent("B", "C"),
        BeliefsExact(("A",)),
        SameCost(("A", "B")),
        SameCost(("B", "C")),
        BeliefsExact(),
    )
    assert verdicts == "no yes no yes no"
    assert "settled near $0.5$" in exercise.solution
    assert "p(D=1) = 0.756" in exercise.solution
    assert wrong(exercise, "claim-3") == {"order-irrelevant": "yes"}
    assert wrong(exercise, "claim-5") == {"loopy-is-exact": "yes"}


def test_a_claim_that_holds_only_by_coincidence_is_refused():
    with pytest.raises(Rejected, match="numbers must show"):
        judged(agreement_field(["12", "23"], same=1), Independent("x1", "x3"))


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_no_kind_of_claim_has_a_safe_verdict(level):
    seen = Counter()
    for seed in range(600):
        try:
            problem = concept_check.pose(concept_check.draw(Rng(seed), level))
        except Rejected:
            continue
        if not problem.missed_aims():
            seen.update((part.block, part.value) for part in problem.parts)
    for block, _ in seen:
        assert 0.3 < seen[block, True] / (seen[block, True] + seen[block, False]) < 0.7, seen


def test_a_forest_is_shown_to_have_no_loop():
    """Fixing F leaves W, L and R on four factors with six edges, and S on one factor."""
    exercise, verdicts = judged(sensor(), Independent("W", "L"), BeliefsExact(("F",)))
    assert verdicts == "no yes"
    assert "two edges fewer" in exercise.solution
    assert "$4 + 5 = 9$ nodes, counting circles and squares, and $7$ edges" in exercise.solution
