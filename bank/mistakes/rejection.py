"""Mistakes in rejection sampling."""

from pgmquiz.bank.mistakes import NamedMistake

REJECT_ON_QUERY = NamedMistake(
    "reject-on-query",
    "That also rejects the samples in which the event asked about fails. Only the evidence "
    "decides whether a sample is kept.",
    safe=True,
)
PART_OF_EVIDENCE = NamedMistake(
    "part-of-evidence",
    "That keeps a sample if any one observed variable agrees. All of them must agree.",
    safe=True,
)
DIVIDE_BY_ALL_SAMPLES = NamedMistake(
    "divide-by-all-samples",
    "That divides by the number of samples drawn, which estimates the joint probability. Divide "
    "by the number kept.",
)
KEEP_EVERY_SAMPLE = NamedMistake(
    "keep-every-sample",
    "That counts the rejected samples too, so it estimates the probability with no evidence.",
    safe=True,
)
FREQUENCY_AS_PROBABILITY = NamedMistake(
    "frequency-as-probability",
    "That is a share of these few samples, which is only an estimate. Work the probability out "
    "from the tables.",
)
MULTIPLY_BY_RATE = NamedMistake(
    "multiply-by-rate",
    "That multiplies by the acceptance rate. More samples must be drawn than are kept, so divide.",
)
