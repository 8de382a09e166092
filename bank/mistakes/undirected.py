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
LOOP_IS_CLIQUE = NamedMistake(
    "loop-is-clique",
    "That takes a loop of four nodes for a clique. In a clique every two nodes are joined, "
    "opposite corners included.",
)
ONLY_MAXIMAL_CLIQUES = NamedMistake(
    "only-maximal-cliques",
    "That takes only the maximal cliques. A clique that lies inside a larger one is still a "
    "clique.",
)
SINGLE_NODE_CLIQUES = NamedMistake(
    "single-node-cliques",
    "That includes single nodes. Some books do, but here a clique has at least two nodes.",
)
POTENTIAL_PER_EDGE = NamedMistake(
    "potential-per-edge",
    "That gives each edge a potential, which is only a special case. The general form has one "
    "potential on the whole of each maximal clique.",
    safe=True,
)
BLANKET_AS_SEPARATOR = NamedMistake(
    "blanket-as-separator",
    "Those are all the neighbours of one of the two nodes. They do separate the two, but a "
    "smaller set does too.",
)
ONE_PER_WEIGHT = NamedMistake(
    "one-per-weight",
    "That adds each different weight once. Every configuration adds its weight, even if another "
    "has the same one.",
    safe=True,
)
ONE_ALIGNED_STATE = NamedMistake(
    "one-aligned-state",
    "That counts one configuration. The spins can be all $+1$ or all $-1$.",
)
FIELD_SIGN = NamedMistake(
    "field-sign",
    "That has the sign of $h$ the wrong way round. Here a positive $h$ favours $+1$.",
)
SYMMETRY_WITH_FIELD = NamedMistake(
    "symmetry-with-field",
    "The two values are equally likely only without a field. With one, flipping every spin "
    "changes the weight.",
)
IGNORE_GIVEN_SPIN = NamedMistake(
    "ignore-given-spin",
    "That is the probability with nothing given. The spins are coupled, so keep only the "
    "configurations that agree with the given one.",
)
SWAP_MAP_KINDS = NamedMistake(
    "swap-map-kinds",
    "That swaps the two notions. An I-map claims nothing false, and a D-map misses nothing true.",
)
SKELETON_DECIDES = NamedMistake(
    "skeleton-decides",
    "That looks only at which pairs are joined. It also matters where arrows meet head to head.",
)
KINDS_ALWAYS_CONVERT = NamedMistake(
    "kinds-always-convert",
    "There is always an I-map of either kind, but it may need an extra link, which hides an "
    "independence.",
)
KINDS_NEVER_CONVERT = NamedMistake(
    "kinds-never-convert",
    "The two kinds of graph can agree. A directed graph in which every two parents of a node are "
    "joined makes the same claims without its arrowheads.",
)
