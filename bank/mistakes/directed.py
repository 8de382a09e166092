"""Mistakes in building, counting and sampling a Bayesian network."""

from pgmquiz.bank.mistakes import NamedMistake

COUNT_ALL_CELLS = NamedMistake(
    "count-all-cells",
    "That counts every cell. A distribution sums to 1, so its last entry is not free.",
)
COUNT_PARENTS = NamedMistake(
    "count-parents",
    "That gives a table one row for each parent. It needs one for each combination of the "
    "parents' values.",
    safe=True,
)
TABLE_PER_EDGE = NamedMistake(
    "table-per-edge",
    "That gives each arrow a table of its own. A node has one table, on all its parents at once.",
    safe=True,
)
ONE_PER_ROW = NamedMistake(
    "one-per-row",
    "That allows one free number in each row, which is enough only for a binary variable.",
)
MULTIPLY_FREE_COUNTS = NamedMistake(
    "multiply-free-counts",
    "That takes 1 off for each variable before multiplying. The whole table is one distribution, "
    "so only one of its entries is fixed by the rest.",
)
PRODUCT_OF_MARGINALS = NamedMistake(
    "product-of-marginals",
    "That multiplies the variables' own probabilities, as if they were independent. Each factor "
    "must be conditioned on its parents.",
    safe=True,
)
ACCEPT_CYCLE = NamedMistake(
    "accept-cycle",
    "The arrows form a directed cycle, so the product of the tables need not be a distribution.",
)
CHILD_FIRST = NamedMistake(
    "child-first",
    "That draws a node from a row that its parents did not select. Draw the parents first, and "
    "use their values.",
    safe=True,
)
