"""Mistakes in finding mutual information."""

from pgmquiz.bank.mistakes import NamedMistake

IGNORE_THE_CLASS = NamedMistake(
    "ignore-the-class",
    "That is the information when the class is unknown. Work within one class at a time.",
)
INFORMATION_IN_NATS = NamedMistake(
    "information-in-nats",
    "That uses natural logarithms. Bits need logarithms to base 2.",
)
INFORMATION_IN_BITS = NamedMistake(
    "information-in-bits",
    "That uses logarithms to base 2, which give bits.",
)
UNWEIGHTED_LOGS = NamedMistake(
    "unweighted-logs",
    "That adds up the logarithms as they are. Weight each by the probability of its cell.",
    safe=True,
)
