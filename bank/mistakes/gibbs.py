"""Mistakes in running a Gibbs sampler."""

from pgmquiz.bank.mistakes import NamedMistake

STALE_STATE = NamedMistake(
    "stale-state",
    "That conditions on the starting values. Each step must use the values that the steps before "
    "it have just drawn.",
)
TAKE_LIKELIER_VALUE = NamedMistake(
    "take-likelier-value",
    "That gives each variable its likelier value. A sampler lets the uniform number decide, so it "
    "sometimes takes the other.",
)
