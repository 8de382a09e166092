"""Mistakes in elimination and message passing."""

from pgmquiz.bank.mistakes import NamedMistake

ORDER_IRRELEVANT = NamedMistake(
    "order-irrelevant",
    "Every order gives the same probabilities, but not at the same cost.",
)
LOOPY_IS_EXACT = NamedMistake(
    "loopy-is-exact",
    "On a graph with a loop, messages count the same evidence more than once, so the beliefs "
    "need not be the marginals.",
)
FACTOR_LEFT_OUT = NamedMistake(
    "factor-left-out",
    "That leaves a factor out of the product. Multiply every factor that mentions the variable, "
    "including any that an earlier step made.",
    safe=True,
)
NORMALISE_MIDWAY = NamedMistake(
    "normalise-midway",
    "That has been rescaled to sum to $1$. It need not be a distribution, so leave it as it comes.",
)
TABLE_TRANSPOSED = NamedMistake(
    "table-transposed",
    "That reads a table with its two variables swapped. Each entry of the result adds over the "
    "variable that goes, at one value of the variable that stays.",
    safe=True,
)
IGNORE_FILL_IN = NamedMistake(
    "ignore-fill-in",
    "That looks only at the model's own factors. The factor made by an earlier step ties its "
    "variables together too.",
    safe=True,
)
COST_AFTER_SUMMING = NamedMistake(
    "cost-after-summing",
    "That counts the entries of each new factor. A step costs the entries of the product, before "
    "its variable is summed out.",
)
GREEDY_IS_BEST = NamedMistake(
    "greedy-is-best",
    "That comes from always taking the cheapest next step. A dearer step now can save more later.",
)
COUNT_MODEL_EDGES = NamedMistake(
    "count-model-edges",
    "That counts the links of the original graph. In a factor graph, each edge joins a factor to "
    "one of its variables.",
    safe=True,
)
FACTOR_PER_EDGE = NamedMistake(
    "factor-per-edge",
    "That gives each edge a factor. Here a whole maximal clique shares one.",
    safe=True,
)
ROOTS_WITHOUT_FACTORS = NamedMistake(
    "roots-without-factors",
    "That leaves out the nodes with no parents. Each of them has a table too, and so a factor.",
    safe=True,
)
FORGET_MARRIAGES = NamedMistake(
    "forget-marriages",
    "That only drops the directions. First join every two parents of a common child.",
    safe=True,
)
ACYCLIC_IS_TREE = NamedMistake(
    "acyclic-is-tree",
    "The arrows form no directed cycle, but a factor graph has no directions. Two routes between "
    "the same nodes make a loop.",
)
CLIQUE_IS_LOOP = NamedMistake(
    "clique-is-loop",
    "Variables that all share one factor form a star around its square, and not a loop.",
)
ADD_MESSAGES = NamedMistake(
    "add-messages",
    "That adds the messages that meet at a variable. Multiply them, entry by entry.",
    safe=True,
)
IGNORE_INCOMING = NamedMistake(
    "ignore-incoming",
    "That sums the factor by itself. First weight each entry by the messages from the factor's "
    "other variables.",
    safe=True,
)
ECHO_MESSAGE = NamedMistake(
    "echo-message",
    "That includes a message which came the other way along the same edge, and so counts it "
    "twice. A node passes on only what its other neighbours sent.",
    safe=True,
)
