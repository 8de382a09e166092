"""Variable elimination, step by step."""

from collections.abc import Sequence
from fractions import Fraction

from pgmquiz.bank.formulas import Term, product_of, ratio_of, sum_of
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.inference import FACTOR_LEFT_OUT
from pgmquiz.bank.mistakes.steps import ADD_FACTORS, SUM_BEFORE_PRODUCT
from pgmquiz.bank.mistakes.undirected import ADD_POTENTIALS, POTENTIAL_IS_PROBABILITY
from pgmquiz.bank.working import Working
from pgmquiz.solver.factor import Factor
from pgmquiz.solver.inference import elimination
from pgmquiz.solver.inference.elimination import Elimination
from pgmquiz.solver.inference.enumeration import Enumeration
from pgmquiz.solver.models import Event


def sum_out(working: Working, trace: Elimination) -> list[Fraction]:
    """The weight of each setting of the kept nodes."""
    model = trace.model
    found: dict[int | None, Factor] = {}

    def entries(terms: Sequence[elimination.Term], event: Event) -> list[Fraction]:
        return [found.get(term.step, term.factor).at(model.indexes(event)) for term in terms]

    for step in trace.steps:
        working.claim("sums.gather", step.inputs, trace=trace, step=step)
        right = step.result.factor
        settings = list(model.settings(right.scope))
        states = model.states[step.node]
        cells = [[entries(step.inputs, {**s, step.node: v}) for v in states] for s in settings]
        values = working.calculate(
            "sums.sum",
            [sum_of(list(map(product_of, rows))) for rows in cells],
            _wrong_sums(cells),
            step=step,
            settings=settings,
        )
        found[step.result.step] = Factor.of(right.scope, right.table.shape, values)
    settings = list(model.settings(trace.keep))
    left = [entries(trace.remaining, setting) for setting in settings]
    if len(trace.remaining) == 1:
        if trace.keep and not trace.given:
            working.claim("sums.marginal", None, trace=trace)
        return [own for [own] in left]
    wrong = {FACTOR_LEFT_OUT: [product_of(own[1:]) for own in left]}
    terms = list(map(product_of, left))
    return working.calculate("sums.collect", terms, wrong, trace=trace, settings=settings)


def _wrong_sums(cells: list[list[list[Fraction]]]) -> dict[NamedMistake, list[Term]]:
    """`cells` has, for each entry of the new factor and each state, one number from each input."""
    if len(cells[0][0]) == 1:
        return {}
    return {
        SUM_BEFORE_PRODUCT: [
            product_of([sum_of(column) for column in zip(*rows, strict=True)]) for rows in cells
        ],
        ADD_FACTORS: [sum_of([own for row in rows for own in row]) for rows in cells],
        FACTOR_LEFT_OUT: [sum_of([product_of(row[1:]) for row in rows]) for rows in cells],
    }


def normalise(working: Working, trace: Elimination, weights: list[Fraction]) -> list[Fraction]:
    """The distribution of the kept nodes, given the evidence."""
    return working.calculate(
        "sums.normalise",
        [ratio_of(weight, sum_of(weights)) for weight in weights],
        {SKIP_NORMALISING: [sum_of([weight]) for weight in weights]},
        given=trace.given,
        settings=list(trace.model.settings(trace.keep)),
    )


def weigh_world(working: Working, trace: Enumeration, z: Fraction) -> Fraction:
    """The probability of one whole configuration of a random field."""
    [row] = trace.matches
    added = {ADD_POTENTIALS: [sum_of(row.entries)]}
    [weight] = working.calculate("sums.weight", [product_of(row.entries)], added, world=row.world)
    undivided = {POTENTIAL_IS_PROBABILITY: [sum_of([weight])]}
    return working.calculate("sums.share", [ratio_of(weight, z)], undivided, world=row.world)[0]
