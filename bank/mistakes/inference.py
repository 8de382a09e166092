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
