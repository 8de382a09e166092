"""Mistakes in finding a probability from a model's tables."""

from pgmquiz.bank.mistakes import NamedMistake

SKIP_NORMALISING = NamedMistake(
    "skip-normalising",
    "That is the joint probability of the event and the evidence. Divide it by the probability "
    "of the evidence.",
)
SUM_OVER_EVIDENCE = NamedMistake(
    "sum-over-evidence",
    "That is the probability with no evidence. Keep only the cases that agree with what is given.",
    safe=True,
)
DROP_PRIOR = NamedMistake(
    "drop-prior",
    "That leaves out the factor for a cause when the cause is absent. Every weight needs one "
    "factor for each variable, whatever its value.",
    safe=True,
)
REVERSE_CONDITIONAL = NamedMistake(
    "reverse-conditional",
    "That is the probability of the evidence given the cause. The question runs the other way.",
)
UNWEIGHTED_AVERAGE = NamedMistake(
    "unweighted-average",
    "That is the plain average of the rows. Weight each row by the probability of its condition.",
    safe=True,
)
REPORT_AS_EFFECT = NamedMistake(
    "report-as-effect",
    "That treats the effect itself as observed. Only a sign of it is, and the sign can mislead.",
    safe=True,
)
ENTRY_FOR_ZERO = NamedMistake(
    "entry-for-zero",
    "That copies each number straight from its table. The tables give the chance of a 1, so a "
    "variable that is 0 contributes 1 minus that number.",
    safe=True,
)
IGNORE_BASE_RATE = NamedMistake(
    "ignore-base-rate",
    "That treats the cause as no rarer than its absence. Weight each of the two by its "
    "probability before the observation.",
    safe=True,
)
COMPLEMENT_THE_EVIDENCE = NamedMistake(
    "complement-the-evidence",
    "That is 1 minus the belief after the opposite observation. Probabilities sum to 1 over the "
    "event, not over what is given.",
)
EQUALLY_LIKELY_CASES = NamedMistake(
    "equally-likely-cases",
    "That counts the cases as if they were equally likely. Add up their probabilities instead.",
    safe=True,
)
FORGET_EARLIER_EVIDENCE = NamedMistake(
    "forget-earlier-evidence",
    "That uses the latest observation alone. The earlier one still counts.",
    safe=True,
)
