"""Fitting and using naive Bayes on binary features, step by step."""

from collections.abc import Sequence
from fractions import Fraction

from pgmquiz.bank.formulas import Operand, Term, difference_of, product_of, ratio_of, sum_of
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import (
    DIVIDE_BY_N,
    SKIP_ABSENT,
    SKIP_SHARES,
    THETA_FOR_ABSENT,
)
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.working import Working
from pgmquiz.solver.learning.counting import Fit
from pgmquiz.solver.learning.naive_bayes import Classification


def fit_and_classify(working: Working, fit: Fit, trace: Classification, asked: str) -> Fraction:
    classes, labels = fit.row(trace.node), list(trace.scores)
    counted = [ratio_of(classes.counts[label], classes.seen) for label in labels]
    shares = working.calculate("scores.shares", counted, labels=labels)
    rates = {}
    for label in labels:
        rows = [fit.row(feature, {trace.node: label}) for feature in trace.features]
        rates[label] = working.calculate(
            "scores.rates",
            [ratio_of(row.counts["1"], row.seen) for row in rows],
            {DIVIDE_BY_N: [ratio_of(row.counts["1"], classes.seen) for row in rows]},
            label=label,
        )
    scores = {}
    for label, share in zip(labels, shares, strict=True):
        right, wrong = _score(share, rates[label], list(trace.features.values()))
        [scores[label]] = working.calculate("scores.score", [right], wrong, label=label)
    [total] = working.calculate("scores.total", [sum_of(list(scores.values()))])
    part, undivided = ratio_of(scores[asked], total), {SKIP_NORMALISING: [sum_of([scores[asked]])]}
    return working.calculate("scores.posterior", [part], undivided, label=asked)[0]


def _score(
    share: Fraction, rates: Sequence[Fraction], bits: Sequence[str]
) -> tuple[Term, dict[NamedMistake, list[Term]]]:
    pairs = list(zip(rates, bits, strict=True))
    factors: list[Operand] = [r if bit == "1" else difference_of(1, r) for r, bit in pairs]
    return product_of([share, *factors]), {
        SKIP_ABSENT: [product_of([share, *(rate for rate, bit in pairs if bit == "1")])],
        THETA_FOR_ABSENT: [product_of([share, *rates])],
        SKIP_SHARES: [product_of(factors)],
    }
