"""Whether a student may round a Gaussian fit on the way to its log-odds."""

from dataclasses import replace
from decimal import Decimal

from pgmquiz.bank.classification.columns import Columns
from pgmquiz.bank.conventions import conventions, working_figures
from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.parts import Number, Vector
from pgmquiz.bank.reals import as_fraction, rounded_to
from pgmquiz.grader.numerals import last_place
from pgmquiz.solver.learning.gaussian import LogOdds


def marked_fairly(
    columns: Columns, means: Vector, variances: Vector, odds: LogOdds, log_odds: Number
) -> tuple[list[Vector], bool]:
    """The estimates, and whether a student who rounds as the notice allows is safe.

    An instructor's data cannot be drawn again, so theirs may get a margin in place of figures.
    The notice then asks for fractions or plenty of figures in the working.
    """
    is_safe = _survives(means, variances, log_odds) and _adds_up(columns, odds, log_odds)
    if is_safe or not columns.is_own:
        return [means, variances], is_safe
    margin = f"{Decimal(1).scaleb(3 - working_figures()):f}%"  # 0.1% in place of three figures
    return [replace(own, tolerance=margin) for own in (means, variances)], True


def _survives(means: Vector, variances: Vector, log_odds: Number) -> bool:
    """Whether the estimates may be rounded, and working on from them stays within tolerance."""
    figures = working_figures()
    keys = {part.id: tuple(map(as_fraction, part.value)) for part in (means, variances)}
    # A whole key is matched exactly, however long it is.
    wholes = [own for key in keys.values() for own in key if own.denominator == 1]
    if any(rounded_to(own, figures - 1) != own for own in wholes):
        return False
    kept = {n: tuple(rounded_to(own, figures) for own in key) for n, key in keys.items()}
    if kept == keys:
        return True
    formulas = filter(None, (variances.followed(), log_odds.followed()))
    spreads, odds = (own.evaluate(kept) for own in formulas)
    pairs = [*zip(spreads, keys["variances"], strict=True), (odds, as_fraction(log_odds.value))]
    # Rounding the answer itself can use up the other half of the tolerance.
    return all(2 * abs(found - key) <= last_place(key, figures - 1) for found, key in pairs)


def _adds_up(columns: Columns, odds: LogOdds, log_odds: Number) -> bool:
    """Whether the terms of the log-odds may be rounded, though large ones can nearly cancel."""
    base, figures, key = log_base(), working_figures(), as_fraction(log_odds.value)
    if not columns.is_own and base.is_natural and conventions().variance == "n":
        return True  # the distances are short decimals
    terms = (as_fraction(base.of(own)) for own in (odds.shares, *odds.widths, *odds.distances))
    total = sum(rounded_to(own, figures) for own in terms)
    return 2 * abs(total - key) <= last_place(key, figures - 1)
