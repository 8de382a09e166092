"""Mistakes within one step of a working."""

from pgmquiz.bank.mistakes import NamedMistake

UNCORRECTED = NamedMistake(
    "uncorrected",
    "That is the working's own result. Put the mistake right, and redo the steps after it.",
)
DROP_ROW = NamedMistake(
    "drop-row",
    "That leaves out one of the ways in which the event can happen.",
)
ODDS_FOR_PROBABILITY = NamedMistake(
    "odds-for-probability",
    "That adds only the cases in which the event fails. The evidence covers all of them.",
)
SUM_BEFORE_PRODUCT = NamedMistake(
    "sum-before-product",
    "That sums each factor by itself. Factors that share the variable are multiplied first.",
)
ADD_FACTORS = NamedMistake(
    "add-factors",
    "That adds the factors. They are multiplied, and only the values of the variable are summed.",
)
