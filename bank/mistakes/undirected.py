"""Mistakes with undirected graphs and their potentials."""

from pgmquiz.bank.mistakes import NamedMistake

POTENTIAL_IS_PROBABILITY = NamedMistake(
    "potential-is-probability",
    "That is the product of the potentials, which is only a weight. Divide it by $Z$.",
)
SUM_EACH_POTENTIAL = NamedMistake(
    "sum-each-potential",
    "That sums each potential by itself and multiplies the sums. The potentials share variables, "
    "so multiply first and sum afterwards.",
    safe=True,
)
ADD_POTENTIALS = NamedMistake(
    "add-potentials",
    "That adds the potentials of a configuration. Its weight is their product.",
    safe=True,
)
SCALE_MATTERS = NamedMistake(
    "scale-matters",
    "That keeps the old $Z$. Rescaling a potential rescales every weight, and so their sum too.",
)
UNDIRECTED_COPARENTS = NamedMistake(
    "undirected-coparents",
    "That adds the neighbours' neighbours. Co-parents belong to directed graphs; here the "
    "neighbours are enough.",
)
MAXIMAL_IS_LARGEST = NamedMistake(
    "maximal-is-largest",
    "That keeps only the biggest cliques. A clique is maximal if no node can be added to it, "
    "whatever its size.",
    safe=True,
)
