"""Mistakes in estimating tables from data."""

from pgmquiz.bank.mistakes import NamedMistake

NORMALISE_WHOLE_TABLE = NamedMistake(
    "normalise-whole-table",
    "That makes the whole table sum to $1$. Each row is a distribution of its own, so divide by "
    "that row's total.",
    safe=True,
)
PARENTS_ONE_AT_A_TIME = NamedMistake(
    "parents-one-at-a-time",
    "That counts the child against one parent alone. Each row of its table fixes all the "
    "parents at once.",
    safe=True,
)
IGNORE_SHARING = NamedMistake(
    "ignore-sharing",
    "That counts one node alone. Every node that shares the table adds to its counts.",
    safe=True,
)
ZERO_FOR_UNSEEN = NamedMistake(
    "zero-for-unseen",
    "That gives no pseudo-count to the values that never occur. Every possible value gets one.",
    safe=True,
)
UNIT_WEIGHTS = NamedMistake(
    "unit-weights",
    "That counts each completed case once. A completion counts only as much as its posterior "
    "weight.",
    safe=True,
)
SYMMETRIC_START = NamedMistake(
    "symmetric-start",
    "With equal rates, every case is divided in the same proportions, so the new rates are equal "
    "too. Nothing ever pulls them apart.",
)
EM_IS_GLOBAL = NamedMistake(
    "em-is-global",
    "EM never lowers the likelihood, but where it stops depends on where it starts, and need "
    "not be the best fit.",
)
HARD_ASSIGNMENT = NamedMistake(
    "hard-assignment",
    "That gives each case wholly to its likeliest completion. EM splits a case among all its "
    "completions, in proportion to their posterior weights.",
    safe=True,
)
IGNORE_REPEATS = NamedMistake(
    "ignore-repeats",
    "That uses each distinct case only once. A case counts as many times as it occurs.",
    safe=True,
)
ONE_PSEUDO_COUNT = NamedMistake(
    "one-pseudo-count",
    r"That adds $\lambda$ to the total only once. Every possible value gets it, so the total "
    r"grows by $\lambda$ for each of them.",
    safe=True,
)
UNSMOOTHED_PARENT = NamedMistake(
    "unsmoothed-parent",
    "That leaves the table of a parent unsmoothed. Here every table gets the pseudo-counts.",
    safe=True,
)
JOIN_SEQUENCES = NamedMistake(
    "join-sequences",
    "That counts a transition from the end of one sequence to the start of the next. The "
    "sequences are separate cases.",
    safe=True,
)
START_FROM_EVERY_STEP = NamedMistake(
    "start-from-every-step",
    "That counts the states at every step. Only the first state of a sequence is drawn from the "
    "start table.",
    safe=True,
)
