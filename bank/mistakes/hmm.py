"""Mistakes with hidden Markov models."""

from pgmquiz.bank.mistakes import NamedMistake

READING_AS_CAUSE = NamedMistake(
    "reading-as-cause",
    "That conditions each state on its reading. We reason from a reading to the state, but the "
    "arrow, and so the factor, runs from the state to the reading.",
)
READING_BLOCKS = NamedMistake(
    "reading-blocks",
    "A reading is only a noisy sign of its state. Observing it leaves the state unknown, so the "
    "path through that state stays open.",
)
ASSUME_PLAIN_HMM = NamedMistake(
    "assume-plain-hmm",
    "That would be right for an ordinary hidden Markov model. "
    "This graph has extra arrows, and they count.",
)
OMIT_START = NamedMistake(
    "omit-start",
    "That leaves out the distribution of the first state, which has no state before it and needs "
    "a table of its own.",
    safe=True,
)
FILTER_FOR_SMOOTH = NamedMistake(
    "filter-for-smooth",
    "That uses only the readings up to that time. Later readings are evidence about an earlier "
    "state too.",
    safe=True,
)
FROZEN_STATE = NamedMistake(
    "frozen-state",
    "That multiplies in the readings as if the state never changed. Between two readings, apply "
    "the transition table.",
    safe=True,
)
FILTERED_WINNERS = NamedMistake(
    "filtered-winners",
    "That takes the likeliest state at each time, given the readings so far. A later reading can "
    "change the best choice at an earlier time, so compare whole paths.",
)
