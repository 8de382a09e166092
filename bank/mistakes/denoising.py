"""Mistakes in denoising an image."""

from pgmquiz.bank.mistakes import NamedMistake

# Not safe: it is diagnosed only where a pixel has changed, and so tells that it has.
STALE_NEIGHBOURS = NamedMistake(
    "stale-neighbours",
    "That takes the neighbours from the image before the sweep. A pixel's new value counts at "
    "once.",
)
CLIMB_ENERGY = NamedMistake(
    "climb-energy",
    "That prefers the higher energy. A lower energy means a more probable image.",
)
MAJORITY_ONLY = NamedMistake(
    "majority-only",
    "That listens to the neighbours alone. The pixel's own reading has a say too.",
)
LOCAL_IS_GLOBAL = NamedMistake(
    "local-is-global",
    "Sweeps stop when no single pixel can lower the energy. Changing several at once may still "
    "lower it.",
)
PAIRS_TWICE = NamedMistake(
    "pairs-twice",
    "That counts each pair of neighbours from both ends. Each pair counts once.",
)
BIAS_SIGN = NamedMistake(
    "bias-sign",
    "That gives the term in $h$ the wrong sign. In this energy a positive $h$ favours black.",
)
IDLE_SWEEP_UNCOUNTED = NamedMistake(
    "idle-sweep-uncounted",
    "That leaves out the last sweep. It changes nothing, but it is needed to find that out.",
)
VOTE_IS_GAP = NamedMistake(
    "vote-is-gap",
    "That takes the vote for the gap between the two energies. From $-1$ to $+1$ is a step of "
    "$2$, so the gap is twice the vote.",
)
VALUE_FOR_READING = NamedMistake(
    "value-for-reading",
    "That uses the pixel's current value in place of its reading. The reading never changes.",
)
