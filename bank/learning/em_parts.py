"""The parts of one iteration of EM on a mixture, for every family that asks for one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import count
from math import isclose
from typing import Any

from pgmquiz.bank.classification.bases import left_natural
from pgmquiz.bank.conventions import working_figures
from pgmquiz.bank.family import Problem, require
from pgmquiz.bank.formulas import ln, product_of, sum_of, vector_of
from pgmquiz.bank.learning.mixtures import Mixture, aims
from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import SKIP_SHARES
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.learning import (
    EM_IS_GLOBAL,
    HARD_ASSIGNMENT,
    IGNORE_REPEATS,
    NORMALISE_WHOLE_TABLE,
    SYMMETRIC_START,
    UNIT_WEIGHTS,
)
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.parts import Ask, Choice, Number, Probability, Vector
from pgmquiz.bank.reals import as_fraction, is_rational, normalised
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.updates import update_rates
from pgmquiz.grader.figures import Figure
from pgmquiz.grader.numerals import rounded_text
from pgmquiz.grader.reading.characters import MAX_LENGTH
from pgmquiz.solver.closed_forms import Real, sum_of_logs, total
from pgmquiz.solver.closed_forms import ln as exact_ln
from pgmquiz.solver.inference.enumeration import Row, weight_table
from pgmquiz.solver.learning.counting import Count, CountedRow, Fit, fit_weighted
from pgmquiz.solver.learning.em import EmStep, Expectation, em

MOST_TABLES = 4
_GREEK = ("alpha", "beta", "gamma", "delta", "epsilon", "eta", "kappa", "mu", "nu")

# How much a completion counts in a faulty M-step.
_MISCOUNTS: dict[NamedMistake, Callable[[Expectation, Row], Count]] = {
    UNIT_WEIGHTS: lambda e, _: e.count,
    HARD_ASSIGNMENT: lambda e, row: e.count * (row is max(e.table.rows, key=lambda r: r.weight)),
    IGNORE_REPEATS: lambda e, row: row.weight / e.table.total,
}


class _LongVector(Vector):
    """After a step on many rows, exact entries can be more than the grader will read."""

    def typed(self, value: Sequence[Real]) -> str:
        if len(exact := super().typed(value)) <= MAX_LENGTH:
            return exact
        return f"({', '.join(rounded_text(as_fraction(own), 45) for own in value)})"


def _fits(part: Ask[Any]) -> bool:
    values = (part.value, *part.mistakes.values(), *part.slips.values())
    return all(len(part.typed(own)) <= MAX_LENGTH for own in values)


def em_problem(mixture: Mixture, figure: Figure, **facts: Any) -> Problem:
    [step] = em(mixture.network, mixture.rows)
    require(not step.fit.undefined, "every class must get some weight")
    restarts = [_restart(mixture)] if mixture.restart else []  # first, as it rejects most draws
    weights, wrong = _weights(mixture, step), _miscounted(step)
    masses = _masses(mixture, weights)
    shares, rates = _shares(mixture, step, masses, wrong), _rates(mixture, step, masses, wrong)
    require(
        not mixture.names or all(map(_fits, (*weights, shares, rates))),
        "the exact answers must be short enough to mark; use fewer columns, classes or records",
    )
    again = [Expectation(e.count, weight_table(step.after, e.row)) for e in step.expectations]
    parts: list[Ask[Any]] = [
        *(*weights, shares, rates),
        _log_part("before", step.expectations, _once_each(step.expectations)),
        _log_part(
            "after", again, {}, log_base().from_natural(_followed_log(mixture, shares, rates))
        ),
        *restarts,
    ]
    return Problem(
        parts,
        identity=mixture.identity,
        facts={"step": step, "mixture": mixture, "again": again, **notation(mixture), **facts},
        figures={"graph": figure},
        aims=aims(mixture),
    )


def notation(mixture: Mixture) -> dict[str, Any]:
    """No letter that stands for a number is also a node's symbol."""
    spare = spare_letters((mixture.hidden, *mixture.children), "NM")
    return {
        "hidden": mixture.hidden,
        "letters": _letters(mixture),
        "log": log_base(),
        "figures": working_figures(),
        "size": spare["N"],
        "length": spare["M"],
    }


def _letters(mixture: Mixture) -> dict[str, str]:
    """The Greek letter of each table's rates, by the first child that uses it."""
    greek = ("theta", *_GREEK) if mixture.is_shared else _GREEK
    free = [own for own in greek if own not in (mixture.hidden, *mixture.children)]
    return dict(zip(mixture.children, free[: len(mixture.rates)], strict=False))


def _labels(letters: Iterable[str], mixture: Mixture) -> list[str]:
    """By which a student may name the entries, such as pi1."""
    is_numbered = all(map(str.isdecimal, mixture.classes))
    return [letter + own for letter in letters for own in mixture.classes if is_numbered]


def _weights(mixture: Mixture, step: EmStep) -> list[Vector]:
    """The E-step: a part for each class but the last, which takes what is left of each row."""
    tables = {i: e.table for i, e in enumerate(step.expectations, start=1) if e.table.free}
    joints = [[row.weight for row in table.rows] for table in tables.values()]
    unshared = [list(map(Fraction.__truediv__, own, mixture.shares, strict=True)) for own in joints]
    return [
        _LongVector(
            f"weights-{k + 1}",
            [normalised(own)[k] for own in joints],
            points=1 if k else 2,
            probability=True,
            slips={
                SKIP_NORMALISING: [own[k] for own in joints],
                SKIP_SHARES: [normalised(own)[k] for own in unshared],
            },
            labels=[f"q{number}" for number in tables],
            block="weights",
            facts={"numbers": list(tables), "k": label, "is_first": not k},
        )
        for k, label in enumerate(mixture.classes[:-1])
    ]


def _masses(mixture: Mixture, weights: Sequence[Vector]) -> list[tuple[Any, ...]]:
    """For each class, the cases that it gets from each pattern under the student's E-step."""
    rows, places = [], count()
    for _, cases, label in mixture.tally:
        own: list[Any] = [int(label == k) for k in mixture.classes]
        if not label:
            place = next(places)
            own = [part.entry(place) for part in weights]
            own.append(1 - sum(own))
        rows.append([cases * weight for weight in own])
    return list(zip(*rows, strict=True))


def _miscounted(step: EmStep) -> dict[NamedMistake, Fit]:
    net, fits = step.before, {}
    for mistake, weight in _MISCOUNTS.items():
        rows = [(row.world, weight(e, row)) for e in step.expectations for row in e.table.rows]
        fits[mistake] = fit_weighted(net.graph, net.states, rows, shared=net.shared)
    return {mistake: fit for mistake, fit in fits.items() if not fit.undefined}


def _shares(
    mixture: Mixture, step: EmStep, masses: Sequence[Any], wrong: Mapping[NamedMistake, Fit]
) -> Ask[Any]:
    def shares(fit: Fit) -> list[Fraction]:
        return list(map(fit.row(mixture.hidden).estimate, mixture.classes))

    follows: list[Any] = [sum(own) / len(step.rows) for own in masses]
    if len(follows) == 2:
        slips = {mistake: shares(fit)[0] for mistake, fit in wrong.items()}
        return Probability("shares", shares(step.fit)[0], slips=slips, follows=follows[0])
    return _LongVector(
        "shares",
        shares(step.fit),
        probability=True,
        slips={mistake: shares(fit) for mistake, fit in wrong.items()},
        follows=vector_of(follows),
        labels=_labels(["pi"], mixture),
    )


def _rates(
    mixture: Mixture, step: EmStep, masses: Sequence[Any], wrong: Mapping[NamedMistake, Fit]
) -> Vector:
    letters = _letters(mixture)

    def counted(fit: Fit) -> list[CountedRow]:
        return [row for node in letters for row in fit.tables[node].values()]

    def followed(table: int, own: Sequence[Any]) -> Any:
        seen = [mixture.governed(pattern, table) for pattern in mixture.tally]
        ones = sum(n * mass for s, mass in zip(seen, own, strict=True) if (n := s.count("1")))
        return ones / (len(seen[0]) * sum(own))

    slips = {mistake: [row.estimates[1] for row in counted(fit)] for mistake, fit in wrong.items()}
    values = len(step.rows) * len(mixture.governed(mixture.tally[0], 0))
    slips[NORMALISE_WHOLE_TABLE] = [
        row.estimates[1] * row.seen / values for row in counted(step.fit)
    ]
    return _LongVector(
        "rates",
        [row.estimates[1] for row in counted(step.fit)],
        points=2,
        probability=True,
        mistakes={UNIT_WEIGHTS: slips.pop(UNIT_WEIGHTS)},
        slips=slips,
        follows=vector_of([followed(table, own) for table in mixture.tables for own in masses]),
        labels=_labels(letters.values(), mixture),
    )


def _log_part(
    name: str, rows: Sequence[Expectation], slips: Mapping[NamedMistake, Any], follows: Any = None
) -> Number:
    base, natural = log_base(), total(e.count * exact_ln(e.table.total) for e in rows)
    # A logarithm for each row is the shorter key, unless they come to a rational number.
    terms = [(e.count, e.table.total) for e in rows]
    collected = natural if base.is_natural else sum_of_logs(terms, int(base.name))
    key = collected if is_rational(collected) else base.of(natural)
    return Number(name, key, slips={**slips, **left_natural(natural)}, follows=follows)


def _followed_log(mixture: Mixture, shares: Ask[Any], rates: Vector) -> Any:
    """The log-likelihood in terms of the student's M-step."""

    def joint(bits: str, k: int) -> Any:
        own = (rates.entry(mixture.table_of(j) * len(priors) + k) for j in range(len(bits)))
        chances: list[Any] = [r if bit == "1" else 1 - r for r, bit in zip(own, bits, strict=True)]
        return product_of([priors[k], *chances])

    classes = list(enumerate(mixture.classes))
    priors = [shares, 1 - shares] if len(classes) == 2 else [shares.entry(k) for k, _ in classes]
    return sum_of(
        [
            cases * ln(sum_of([joint(bits, k) for k, own in classes if label in (None, own)]))
            for bits, cases, label in mixture.tally
        ]
    )


def _once_each(rows: Sequence[Expectation]) -> dict[NamedMistake, Any]:
    return {IGNORE_REPEATS: log_base().of(total(exact_ln(e.table.total) for e in rows))}


def _restart(mixture: Mixture) -> Choice:
    [restart] = em(mixture.restarted.network, mixture.rows)
    old, new = (
        [tuple(net.tables[node].values[1::2]) for node in _letters(mixture)]
        for net in (restart.before, restart.after)
    )
    apart = any(len(set(own)) > 1 for own in new)
    require(apart == mixture.has_labels, "any recorded classes must break the symmetry")
    slips = {} if apart else {SYMMETRIC_START: "separate", EM_IS_GLOBAL: "best"}
    reached = mixture.restarted.update.after
    beaten = reached < mixture.update.after - 1e-9
    require(apart or beaten, "the restart must miss the best fit")
    return Choice(
        "restart",
        "separate" if apart else "stay" if new == old else "pool",
        options=mixture.outcomes,
        mistakes=slips,
        facts={"new_rates": new, "reached": reached / log_base().unit},
    )


def walk(mixture: Mixture, problem: Problem, working: Working) -> dict[str, object]:
    return {"rates": update_rates(working, problem.facts["step"], problem.facts["letters"])}


def recompute(mixture: Mixture) -> dict[str, object]:
    update = mixture.update
    weights = [q for q, own in zip(update.weights, mixture.tally, strict=True) if not own.label]
    keys: dict[str, object] = {
        **{f"weights-{k + 1}": [q[k] for q in weights] for k in range(len(mixture.classes))},
        "shares": update.shares[0] if len(update.shares) == 2 else update.shares,
        "rates": [rate for own in update.rates for rate in own],
        "before": update.before / log_base().unit,
        "after": update.after / log_base().unit,
    }
    if mixture.restart:
        again = mixture.restarted.update
        equal = all(isclose(min(own), max(own)) for own in again.rates)
        still = isclose(again.before, again.after)
        keys["restart"] = "separate" if not equal else "stay" if still else "pool"
    return keys
