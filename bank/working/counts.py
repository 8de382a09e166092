"""Counting parameters, step by step."""

from fractions import Fraction

from pgmquiz.bank.formulas import Term, difference_of, product_of, sum_of
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.directed import (
    COUNT_ALL_CELLS,
    COUNT_PARENTS,
    MULTIPLY_TABLES,
    ONE_PER_ROW,
    TABLE_PER_EDGE,
)
from pgmquiz.bank.working import Working
from pgmquiz.solver.graphs.parameters import ParameterCount


def miscounts(states: int, parent_states: tuple[int, ...]) -> dict[NamedMistake, Term]:
    """The size of one table under each wrong procedure."""
    rows, free = parent_states or (1,), difference_of(states, 1)
    return {
        COUNT_ALL_CELLS: product_of([*rows, states]),
        COUNT_PARENTS: product_of([len(rows), free]),
        TABLE_PER_EDGE: product_of([sum_of(rows), free]),
        ONE_PER_ROW: product_of([*rows, 1]),
    }


def count_tables(working: Working, count: ParameterCount) -> Fraction:
    sizes = []
    for table in count.tables:
        sizes += working.calculate(
            "counts.table",
            [product_of([*(table.parent_states or (1,)), difference_of(table.states, 1)])],
            {
                m: [term]
                for m, term in miscounts(table.states, table.parent_states).items()
                if m != COUNT_PARENTS or table.parents[1:]
            },
            reason=("root", "one_parent", "parents")[min(len(table.parents), 2)],
            users=(table.node, *table.shared_with),
        )
    # Where no node has several parents, the tables alone offer too few ways to go wrong.
    is_tree = all(len(table.parents) < 2 for table in count.tables)
    wrong = {MULTIPLY_TABLES: [product_of(sizes)]} if is_tree else {}
    return working.calculate("counts.total", [sum_of(sizes)], wrong)[0]
