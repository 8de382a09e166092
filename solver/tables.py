"""A network's conditional tables, from rows of numbers that are checked on the way."""

from collections.abc import Mapping, Sequence
from decimal import Context
from fractions import Fraction
from itertools import accumulate, chain, islice, product
from math import prod

import numpy as np

from pgmquiz.solver.errors import ModelError, RowError
from pgmquiz.solver.exact import Numeric, exact, over_one_denominator
from pgmquiz.solver.factor import Factor, Scope
from pgmquiz.solver.graphs.directed import Dag

Rows = Sequence[Sequence[Numeric]]
_States = Mapping[str, Sequence[str]]

# With more entries than this, reducing each table's denominator is repaid by shorter products.
_FEW_ENTRIES = 100


def conditional_tables(
    dag: Dag, states: _States, rows: Mapping[str, Rows], notices: list[str]
) -> dict[str, Factor]:
    """The tables, parents first. Rescaling a row that is within rounding of 1 adds a notice.

    All the numbers are converted in one pass, which is most of the cost of a small network.
    """
    written: list[Numeric] = []
    layout = [_laid_out((*dag.parents[node], node), states, rows, written) for node in dag.order]
    if not layout:
        return {}
    try:
        numerators, denominator = over_one_denominator(written)
    except ModelError as error:
        node = next(node for node in dag.order if not _is_numeric(rows[node]))
        raise ModelError(f"in the table of {node}, {error}") from None
    entries, negative = np.fromiter(numerators, object, len(written)), min(numerators) < 0
    running, is_large = [0, *accumulate(numerators)], len(written) > _FEW_ENTRIES
    tables, start = {}, 0
    for scope, shape, end in layout:
        table = Factor(scope, entries[start:end].reshape(shape), denominator)
        total, width = running[start], shape[-1]
        for after_row in running[start + width : end + 1 : width]:
            total += denominator
            if negative or after_row != total:
                table = _rescaled(table, states, notices)
                break
        tables[scope[-1]], start = table.in_lowest_terms() if is_large else table, end
    return tables


def _laid_out(
    scope: Scope, states: _States, rows: Mapping[str, Rows], written: list[Numeric]
) -> tuple[Scope, list[int], int]:
    """Add one table's numbers to those `written`. Gives its scope, its shape and where it ends."""
    shape = [len(states[name]) for name in scope]
    own, start, width = rows.get(scope[-1], ()), len(written), shape[-1]
    for row in own:
        if len(row) != width:
            fault = f"needs {width} numbers, not {len(row)}"
            raise _row_error(scope, states, (len(written) - start) // width, fault)
        written += row
    if len(own) * width != prod(shape):
        raise ModelError(f"the table of {scope[-1]} needs {prod(shape[:-1])} rows, not {len(own)}")
    return scope, shape, len(written)


def _is_numeric(rows: Rows) -> bool:
    try:
        return all(exact(value) is not None for value in chain(*rows))
    except ModelError:
        return False


def _rescaled(table: Factor, states: _States, notices: list[str]) -> Factor:
    values, width = table.values, table.table.shape[-1]
    rows = [values[start : start + width] for start in range(0, len(values), width)]
    for index, row in enumerate(rows):
        if min(row) < 0:
            raise _row_error(table.scope, states, index, "has a negative entry")
        if not _within_rounding(row):
            total = Context(10).divide(*sum(row, Fraction(0)).as_integer_ratio())
            fault = f'sums to {total}, not 1; correct it (fractions such as "1/3" are exact)'
            raise _row_error(table.scope, states, index, fault)
    notices.append(
        f"{table.scope[-1]}: rescaled {sum(sum(row) != 1 for row in rows)} of {len(rows)} rows, "
        "which summed to 1 only within rounding"
    )
    return Factor.of(table.scope, table.table.shape, [p / sum(row) for row in rows for p in row])


def _within_rounding(row: Sequence[Fraction]) -> bool:
    """Whether rounding each entry to three or more decimal places explains the row's sum."""
    error = abs(sum(row, Fraction(-1)))
    places = next((p for p in range(3, 7) if all(10**p % v.denominator == 0 for v in row)), None)
    if places is None:
        return error <= Fraction(len(row), 10**6)
    return error < Fraction(len(row), 2 * 10**places)


def _row_error(scope: Scope, states: _States, index: int, fault: str) -> ModelError:
    *parents, node = scope
    setting = next(islice(product(*[states[parent] for parent in parents]), index, None), None)
    if setting is None:
        return ModelError(f"the table of {node} has too many rows")
    return RowError(node, dict(zip(parents, setting, strict=True)), fault)
