"""Mistakes in finding a most probable assignment."""

from pgmquiz.bank.mistakes import NamedMistake

MARGINAL_WINNERS = NamedMistake(
    "marginal-winners",
    "That gives each variable its own more probable value. Those values need not be the most "
    "probable together, so compare whole assignments.",
)
GREEDY_ASSIGNMENT = NamedMistake(
    "greedy-assignment",
    "That takes the likelier value from each table in turn, parents first. It never weighs the "
    "later factors, the evidence among them.",
    safe=True,
)
MAXIMISE_FOR_SUM = NamedMistake(
    "maximise-for-sum",
    "That is part of the best full assignment. A variable that is not asked about must be summed "
    "out, not maximised over.",
)
