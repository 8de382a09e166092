"""The catalogue of named mistakes. Each is a wrong procedure, which a family carries out.

The feedback here is true of every variant. A family's template can say more in a block named
`mistake_ID`, with underscores for hyphens.
"""

from typing import NamedTuple


class NamedMistake(NamedTuple):
    """It is `safe` if its feedback names a method, and gives no short cut to the key."""

    id: str
    feedback: str
    safe: bool = False


# Counting
COUNT_ALL_CELLS = NamedMistake(
    "count-all-cells",
    "That counts every cell. A distribution sums to 1, so its last entry is not free.",
)
COUNT_PARENTS = NamedMistake(
    "count-parents",
    "That gives a table one row for each parent. It needs one for each combination of the "
    "parents' values.",
    safe=True,
)
TABLE_PER_EDGE = NamedMistake(
    "table-per-edge",
    "That gives each arrow a table of its own. A node has one table, on all its parents at once.",
    safe=True,
)
ONE_PER_ROW = NamedMistake(
    "one-per-row",
    "That allows one free number in each row, which is enough only for a binary variable.",
)
MULTIPLY_FREE_COUNTS = NamedMistake(
    "multiply-free-counts",
    "That takes 1 off for each variable before multiplying. The whole table is one distribution, "
    "so only one of its entries is fixed by the rest.",
)

# Independence
OBSERVED_COLLIDER_BLOCKS = NamedMistake(
    "observed-collider-blocks",
    "Observing a node blocks a chain or a fork, but it opens a collider.",
)
UNOBSERVED_COLLIDER_OPEN = NamedMistake(
    "unobserved-collider-open",
    "A collider blocks its path unless it, or one of its descendants, is observed.",
)
IGNORE_DESCENDANTS = NamedMistake(
    "ignore-descendants",
    "A collider is also opened when one of its descendants is observed, on the path or off it.",
)
FIRST_BLOCKED_PATH = NamedMistake(
    "first-blocked-path",
    "One blocked path is not enough. Every path must be blocked, and here one is open.",
)
FOLLOW_ARROWS_ONLY = NamedMistake(
    "follow-arrows-only",
    "A path may run against the arrows. Two nodes with a common cause are linked through it.",
)
NO_ARROW_INDEPENDENT = NamedMistake(
    "no-arrow-independent",
    "Nodes need no arrow between them to be dependent. Influence passes along an unobserved chain.",
)
ANY_PATH_CONNECTS = NamedMistake(
    "any-path-connects",
    "A path carries nothing past a chain or fork node that is observed.",
)

# Enumeration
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

# Naive Bayes
DIVIDE_BY_N = NamedMistake(
    "divide-by-n",
    "That divides a feature's count by the number of all the cases. Divide by the number of cases "
    "in its class.",
)
SKIP_ABSENT = NamedMistake(
    "skip-absent",
    r"That leaves out the features that are 0. Each of them contributes a factor $1 - \theta$.",
    safe=True,
)
THETA_FOR_ABSENT = NamedMistake(
    "theta-for-absent",
    r"That uses $\theta$ for a feature that is 0. Its factor is $1 - \theta$.",
    safe=True,
)
SKIP_SHARES = NamedMistake(
    "skip-shares",
    r"That leaves out the class share $\pi$, which is a factor of every score.",
)

# Random fields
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
