"""Mistakes in elimination and message passing."""

from pgmquiz.bank.mistakes import NamedMistake

ORDER_IRRELEVANT = NamedMistake(
    "order-irrelevant",
    "Every order gives the same probabilities, but not at the same cost.",
)
LOOPY_IS_EXACT = NamedMistake(
    "loopy-is-exact",
    "On a graph with a loop, messages count the same evidence more than once, so the beliefs "
    "need not be the marginals.",
)
FACTOR_LEFT_OUT = NamedMistake(
    "factor-left-out",
    "That leaves a factor out of the product. Multiply every factor that mentions the variable, "
    "including any that an earlier step made.",
    safe=True,
)
NORMALISE_MIDWAY = NamedMistake(
    "normalise-midway",
    "That has been rescaled to sum to $1$. It need not be a distribution, so leave it as it comes.",
)
TABLE_TRANSPOSED = NamedMistake(
    "table-transposed",
    "That reads a table with its two variables swapped. Hold the variable that stays fixed, and "
    "add over the other.",
    safe=True,
)
